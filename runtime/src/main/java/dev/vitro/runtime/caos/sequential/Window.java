package dev.vitro.runtime.caos.sequential;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.plan.TurnPlan;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The part of the grid in which a block's sequential section runs: the block and a margin, whose turns are taken again
 * in each window that has them. Beyond a static edge it has the boundary cells that turns may see.
 *
 * @param box which may lie across the ends of a cyclic axis
 * @param depth the margin, in reaches of the footprint
 */
record Window(TurnPlan plan, Box block, Box box, int depth) {
    /** So many actors' records and lists fit the cache of a core. */
    private static final int TILE_ACTORS = 1 << 14;

    /** A tile that is thinner than so many reaches is mostly rim. */
    private static final int THINNEST_TILE = 24;

    /** Cells that lie in a block, and where they start in a window, counted from its origin. */
    record Piece(Box inGrid, List<Integer> inWindow) {}

    static Window around(TurnPlan plan, Box block, int depth) {
        Shape shape = plan.plan().shape();
        Box box = block;
        for (int axis = 0; axis < shape.rank(); axis++) {
            int extent = shape.extent(axis);
            long from = block.start(axis) - margin(plan, axis, depth);
            long to = block.end(axis) + margin(plan, axis, depth);
            if (!shape.isCyclic(axis)) {
                from = from <= 0 ? -plan.sight(axis) : from;
                to = to >= extent ? extent + plan.sight(axis) : to;
            } else if (to - from >= extent) {
                from = 0;
                to = extent;
            }
            box = box.along(axis, (int) from, (int) (to - from));
        }
        return new Window(plan, block, box, depth);
    }

    private static long margin(TurnPlan plan, int axis, int depth) {
        long extent = plan.plan().shape().extent(axis);
        return plan.footprint().isEmpty()
                ? extent
                : Math.min(extent, plan.sight(axis) + (long) depth * plan.reach(axis));
    }

    /** Whether it is the whole grid, so that every turn can be taken in it. */
    boolean isWhole() {
        return IntStream.range(0, box.rank()).noneMatch(axis -> isCut(axis, false) || isCut(axis, true));
    }

    /** Whether there are cells beyond one of its ends. */
    private boolean isCut(int axis, boolean upper) {
        int extent = shape().extent(axis);
        return shape().isCyclic(axis)
                ? box.extent(axis) < extent
                : upper ? box.end(axis) < extent : box.start(axis) > 0;
    }

    boolean hasBoundary() {
        return IntStream.range(0, box.rank())
                .anyMatch(axis ->
                        !shape().isCyclic(axis) && (box.start(axis) < 0 || box.end(axis) > shape().extent(axis)));
    }

    /** What it has of a block, and of the boundary cells that the block stores. */
    List<Piece> piecesOf(Box other) {
        List<Piece> pieces = List.of(new Piece(other, List.of()));
        for (int axis = 0; axis < box.rank(); axis++) {
            int extent = shape().extent(axis);
            int boundary = shape().isCyclic(axis) ? 0 : plan.plan().boundary(axis);
            long start = other.start(axis) == 0 ? -boundary : other.start(axis);
            long end = other.end(axis) + (other.end(axis) == extent ? boundary : 0);
            List<Piece> longer = new ArrayList<>();
            for (long shift : shape().isCyclic(axis) ? new long[] {-extent, 0, extent} : new long[1]) {
                long from = Math.max(start + shift, box.start(axis));
                long to = Math.min(end + shift, box.end(axis));
                for (Piece piece : from < to ? pieces : List.<Piece>of()) {
                    List<Integer> inWindow = new ArrayList<>(piece.inWindow);
                    inWindow.add((int) (from - box.start(axis)));
                    longer.add(new Piece(piece.inGrid.along(axis, (int) (from - shift), (int) (to - from)), inWindow));
                }
            }
            pieces = longer;
        }
        return pieces;
    }

    /** The block, without boundary cells. */
    Piece own() {
        return new Piece(block, byAxis(axis -> block.start(axis) - box.start(axis)));
    }

    /** The size of the tiles in which so many cores take the turns of so many actors. */
    List<Integer> tile(long actors, int cores) {
        double tiles = Math.max(2.0 * cores, (double) Long.highestOneBit(actors) / TILE_ACTORS);
        int[] parts = new int[box.rank()];
        Arrays.fill(parts, 1);
        while (Arrays.stream(parts).asDoubleStream().reduce(1, (a, b) -> a * b) < tiles) {
            Optional<Integer> widest = IntStream.range(0, parts.length)
                    .filter(axis ->
                            box.extent(axis) / grown(parts[axis]) >= Math.max(1, THINNEST_TILE * plan.reach(axis)))
                    .boxed()
                    .max(Comparator.comparingDouble(
                            axis -> box.extent(axis) / (parts[axis] * (plan.reach(axis) + 0.1))));
            if (widest.isEmpty()) {
                break;
            }
            parts[widest.get()] = grown(parts[widest.get()]);
        }
        return byAxis(axis -> (box.extent(axis) - 1) / parts[axis] + 1);
    }

    private static int grown(int parts) {
        return parts + 1 + parts / 16;
    }

    /** The ints of a {@code vitro_region}, and then those of its footprint. */
    List<Integer> description(List<Integer> tile) {
        List<Integer> own = own().inWindow;
        IntUnaryOperator ownEnd = axis -> own.get(axis) + block.extent(axis);
        IntUnaryOperator shared =
                axis -> block.extent(axis) == shape().extent(axis) ? 0 : (int) margin(plan, axis, depth);
        IntUnaryOperator rim = axis -> Math.max(2 * plan.reach(axis), plan.sight(axis));
        List<Integer> ints = new ArrayList<>();
        Stream.<IntUnaryOperator>of(
                        shape()::extent,
                        this::period,
                        axis -> shape().isCyclic(axis) ? Math.floorMod(box.start(axis), period(axis)) : box.start(axis),
                        box::extent,
                        axis -> (int) pitch(axis),
                        plan::reach,
                        tile::get,
                        own::get,
                        ownEnd,
                        axis -> own.get(axis) + Math.min(shared.applyAsInt(axis), block.extent(axis)),
                        axis -> ownEnd.applyAsInt(axis) - shared.applyAsInt(axis),
                        axis -> isCut(axis, false) ? own.get(axis) - plan.reach(axis) : 0,
                        axis -> isCut(axis, true) ? ownEnd.applyAsInt(axis) + plan.reach(axis) : box.extent(axis),
                        axis -> isCut(axis, false) ? rim.applyAsInt(axis) : 0,
                        axis -> box.extent(axis) - (isCut(axis, true) ? rim.applyAsInt(axis) : 0))
                .forEach(member -> ints.addAll(byAxis(member)));
        List<List<Integer>> footprint = plan.footprint().orElse(List.of());
        ints.addAll(List.of((int) box.cells(), footprint.size()));
        for (List<Integer> offset : footprint) {
            ints.addAll(byAxis(axis -> shape().isCyclic(axis) ? offset.get(axis) % period(axis) : offset.get(axis)));
            ints.add((int) index(offset));
        }
        return ints;
    }

    /** The cells from one position to the next along an axis. */
    long pitch(int axis) {
        return box.firstAxes(axis).cells();
    }

    long index(List<Integer> point) {
        return IntStream.range(0, box.rank())
                .mapToLong(axis -> point.get(axis) * pitch(axis))
                .sum();
    }

    private int period(int axis) {
        return shape().isCyclic(axis) ? shape().extent(axis) : 0;
    }

    private List<Integer> byAxis(IntUnaryOperator value) {
        return IntStream.range(0, box.rank()).map(value).boxed().toList();
    }

    private Shape shape() {
        return plan.plan().shape();
    }
}
