package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Section;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The scratch memory in which a CPU's work item keeps the time steps between the first and the last of a launch. Each
 * plane that a section writes has two rings of slices, for even and odd steps; a slice is the tile, with its margins,
 * at one position of the last axis.
 */
public final class Rings {
    private final Pass pass;
    private final Schedule schedule;
    private final List<Integer> before = new ArrayList<>();
    private final List<Long> pitches = new ArrayList<>(List.of(1L));
    private final List<Map<Integer, Long>> offsets = new ArrayList<>();
    private long bytes = 1024;

    Rings(Pass pass, Schedule schedule, List<Plane> planes, Shape shape, List<Integer> boundary) {
        this.pass = pass;
        this.schedule = schedule;
        int last = schedule.tiling().tile().size() - 1;
        for (int axis = 0; axis < last; axis++) {
            int margin = schedule.tiling().margin(axis, schedule.steps() * pass.reach(axis));
            long length;
            if (axis == 0) {
                before.add((int)
                        Layout.roundUp(schedule.representation().elements(margin + boundary.get(0)), Layout.LANES));
                // An odd number of vectors spreads the slices over the cache's sets.
                length = Layout.roundUp(writtenAlongRow(shape, margin, boundary.get(0)), Layout.LANES) | Layout.LANES;
            } else {
                before.add(margin);
                length = schedule.tiling().tile().get(axis)
                        + 2L * margin
                        + schedule.tiling().rows(axis);
            }
            pitches.add(pitches.get(axis) * length);
        }
        for (Section section : pass.sections()) {
            Map<Integer, Long> own = new HashMap<>();
            for (Plane plane : planes) {
                if (section.fields().contains(plane.field())) {
                    own.put(plane.number(), bytes);
                    bytes += 2 * elements() * plane.element().bytes();
                }
            }
            offsets.add(own);
        }
        bytes = Layout.roundUp(bytes + 1024, 128);
    }

    /**
     * The most elements that a tile's stages write along a row. Rows lie no farther apart than this, since a gap throws
     * the processor's prefetcher off. Reads may stray into the next row, but only for cells whose results are unused.
     */
    private long writtenAlongRow(Shape shape, int margin, int boundary) {
        Representation representation = schedule.representation();
        boolean isAligned = representation == Representation.ARRAYS;
        long side = isAligned ? Layout.roundUp(margin, Layout.LANES) : representation.elements(margin);
        long swept = representation.elements(schedule.tiling().tile().get(0)) + 2 * side;
        if (!shape.isCyclic(0)) {
            swept = Math.min(swept, representation.elements(shape.extent(0)));
        }
        return (isAligned ? Layout.roundUp(swept, Layout.LANES) : swept + Layout.LANES - 1)
                + (shape.isCyclic(0) ? 0 : 2L * representation.elements(boundary));
    }

    /** The slices of a ring: those that are live at once, rounded up to a power of two where they are single rows. */
    public int slices() {
        int last = schedule.tiling().tile().size() - 1;
        int widest = 0;
        for (Section section : pass.sections()) {
            widest = Math.max(widest, section.flow().reach(last));
        }
        return slices(
                last,
                schedule.steps() * pass.reach(last)
                        + widest
                        - pass.sections().get(0).flow().reach(last),
                schedule.tiling().rows(last));
    }

    static int slices(int lastAxis, int span, int rows) {
        return lastAxis == 1 ? Integer.highestOneBit(2 * (span + rows) - 1) : span + rows;
    }

    /** The elements of one ring. */
    public long elements() {
        return slices() * pitch(schedule.tiling().tile().size() - 1) + 2L * before(0) + 5 * Layout.LANES;
    }

    /** The elements that lie before the tile along an axis other than the last. */
    public int before(int axis) {
        return before.get(axis);
    }

    public long pitch(int axis) {
        return pitches.get(axis);
    }

    /** The byte at which the two rings for what a section writes to a plane start. */
    public long offset(int section, Plane plane) {
        return offsets.get(section).get(plane.number());
    }

    /** For each work item. */
    public long bytes() {
        return bytes;
    }
}
