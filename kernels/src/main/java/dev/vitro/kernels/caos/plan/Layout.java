package dev.vitro.kernels.caos.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Where the planes of a block lie in its one buffer. A plane is the block with halos and a little slack around it, so
 * that whole vectors and groups of rows may overrun; one that behaviours write has two copies. All blocks of a grid
 * have the same layout, made for the largest, and rows are aligned with the whole grid's positions.
 */
public final class Layout {
    /** The most elements that a vector has. */
    public static final int LANES = 16;

    /** Between planes: room for reads that overrun, and an offset that keeps planes out of each other's cache sets. */
    private static final int GUARD = 4096 + 320;

    private final Representation representation;
    private final List<Plane> planes;
    private final Map<Integer, List<Plane>> byField = new HashMap<>();
    private final List<Pass> passes;
    private final List<Integer> before = new ArrayList<>();
    private final List<Long> pitches = new ArrayList<>(List.of(1L));
    private final List<Long> offsets = new ArrayList<>(List.of((long) GUARD));

    /** Throws {@link ArithmeticException} if the size does not fit a {@code long}. */
    Layout(Plan plan, List<Plane> planes) {
        Schedule schedule = plan.schedule();
        this.planes = planes;
        representation = schedule.representation();
        passes = plan.passes();
        List<Integer> block = plan.partition().largest();
        for (int axis = 0; axis < block.size(); axis++) {
            int halo = plan.halo(axis, schedule.steps());
            long length;
            if (axis == 0) {
                int side = (int) roundUp(halo, alignment());
                before.add(side);
                int misalignment = plan.partition().parts().get(0) > 1 ? alignment() - 1 : 0;
                long inner = representation.elements(block.get(0) + misalignment);
                int vector = representation == Representation.PLANES ? plan.words() : LANES;
                length = roundUp(inner, vector) + 2L * representation.elements(side);
            } else {
                before.add(halo + schedule.tiling().rows(axis) - 1);
                length = block.get(axis) + 2L * before.get(axis);
            }
            pitches.add(Math.multiplyExact(pitches.get(axis), length));
        }
        for (Plane plane : planes) {
            byField.computeIfAbsent(plane.field(), field -> new ArrayList<>()).add(plane);
            offsets.add(Math.addExact(
                    offsets.get(plane.number()),
                    Math.multiplyExact(size(plane), writers(plane, Integer.MAX_VALUE) > 0 ? 2 : 1)));
        }
    }

    public static long roundUp(long value, long multiple) {
        return Math.floorDiv(value + multiple - 1, multiple) * multiple;
    }

    public List<Plane> planes() {
        return planes;
    }

    public List<Plane> planesOf(int field) {
        return byField.getOrDefault(field, List.of());
    }

    /** The last of a field's planes: of a count in two, the one that changes. */
    public Plane busiestPlaneOf(int field) {
        List<Plane> own = planesOf(field);
        return own.get(own.size() - 1);
    }

    /** Kernels start along the first axis at a multiple of this many cells. */
    public int alignment() {
        return Math.max(LANES, representation.cellsPerElement());
    }

    /** The position of the first stored cell, for a block that starts at {@code start}. */
    public int origin(int axis, int start) {
        return (axis == 0 ? start & -alignment() : start) - before.get(axis);
    }

    /** The elements from one position to the next along an axis; past the last axis, all of a plane's. */
    public long pitch(int axis) {
        return pitches.get(axis);
    }

    /** The same in cells, which is the pitch of a bin that stays an array among bit planes. */
    public long cellPitch(int axis) {
        return axis == 0 ? 1 : Math.multiplyExact(pitch(axis), representation.cellsPerElement());
    }

    /** The cells from one position to that at an offset from it. */
    public long distance(List<Integer> offset) {
        long distance = 0;
        for (int axis = 0; axis < offset.size(); axis++) {
            distance += offset.get(axis) * cellPitch(axis);
        }
        return distance;
    }

    /** The pitch in bits. */
    public long sliceBits(Plane plane, int axis) {
        return cellPitch(axis)
                * (plane.element().bytes() * Byte.SIZE >> plane.representation().shift());
    }

    /** The bytes of one copy of a plane. */
    public long bytes(Plane plane) {
        return Math.multiplyExact(
                cellPitch(before.size()) >> plane.representation().shift(),
                plane.element().bytes());
    }

    public long bytes() {
        return offsets.get(planes.size());
    }

    /**
     * The byte at which the copy of a plane starts that holds its values after some rounds of all the passes, and
     * those of so many behaviours more. Only the rounds' parity matters.
     */
    public long offset(Plane plane, int rounds, int sectionsDone) {
        int copy = (rounds * writers(plane, Integer.MAX_VALUE) + writers(plane, sectionsDone)) % 2;
        return offsets.get(plane.number()) + copy * size(plane);
    }

    /** The byte at which the other copy starts; the same if there is one. */
    public long otherOffset(Plane plane, long offset) {
        return offsets.get(plane.number()) + offsets.get(plane.number() + 1) - size(plane) - offset;
    }

    private long size(Plane plane) {
        return roundUp(bytes(plane), 128) + roundUp(GUARD, 128);
    }

    private int writers(Plane plane, int sectionsDone) {
        int writers = 0;
        for (Pass pass : passes) {
            writers += pass.first() < sectionsDone && pass.writes(plane.field()) ? 1 : 0;
        }
        return writers;
    }
}
