package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Shape;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A grid cut into a Cartesian arrangement of blocks, as even as whole cells allow. */
public record Partition(Shape shape, List<Integer> parts) {
    public static final int MOST_BLOCKS = 1 << 16;

    /** The split into {@code count} blocks with the least halo, if the grid has the cells for one. */
    public static Optional<Partition> into(int count, Shape shape, List<Integer> reach) {
        List<List<Integer>> splits = new ArrayList<>();
        factorise(count, shape, new ArrayList<>(), splits);
        return splits.stream()
                .map(parts -> new Partition(shape, parts))
                .min(Comparator.comparingDouble(each -> each.halo(reach)));
    }

    private static void factorise(int count, Shape shape, List<Integer> chosen, List<List<Integer>> splits) {
        if (chosen.size() == shape.rank()) {
            if (count == 1) {
                splits.add(List.copyOf(chosen));
            }
            return;
        }
        for (int parts = 1; parts <= Math.min(count, shape.extent(chosen.size())); parts++) {
            if (count % parts == 0) {
                chosen.add(parts);
                factorise(count / parts, shape, chosen, splits);
                chosen.remove(chosen.size() - 1);
            }
        }
    }

    /** As a share of the grid. A cut across rows costs more, as its cells do not lie together. */
    private double halo(List<Integer> reach) {
        double share = 0;
        for (int axis = 0; axis < shape.rank(); axis++) {
            share += (parts.get(axis) - 1) * (reach.get(axis) + 0.01) * (axis == 0 ? 4 : 1) / shape.extent(axis);
        }
        return share;
    }

    public int count() {
        return parts.stream().reduce(1, Math::multiplyExact);
    }

    /** Blocks are numbered with the first axis fastest. */
    public Box block(int number) {
        Box box = Box.whole(shape.extents());
        for (int axis = 0; axis < shape.rank(); axis++) {
            int part = part(number, axis);
            box = box.along(axis, cut(axis, part), cut(axis, part + 1) - cut(axis, part));
        }
        return box;
    }

    /** The extents of the largest block. */
    public List<Integer> largest() {
        return IntStream.range(0, shape.rank())
                .mapToObj(axis -> (shape.extent(axis) - 1) / parts.get(axis) + 1)
                .toList();
    }

    /** The same, with the blocks' longest side cut in two; none if they are single cells. */
    public Optional<Partition> finer() {
        List<Integer> block = largest();
        int axis = block.lastIndexOf(Collections.max(block));
        List<Integer> more = new ArrayList<>(parts);
        more.set(axis, 2 * parts.get(axis));
        return more.get(axis) > shape.extent(axis) ? Optional.empty() : Optional.of(new Partition(shape, more));
    }

    /** The block, in line with another along an axis, that holds a position; beyond an edge, the block at that edge. */
    public int holder(int inLineWith, int axis, int position) {
        long inside = Math.max(0, Math.min(position, shape.extent(axis) - 1));
        int part = (int) (((inside + 1) * parts.get(axis) - 1) / shape.extent(axis));
        return inLineWith + (part - part(inLineWith, axis)) * stride(axis);
    }

    private int part(int block, int axis) {
        return block / stride(axis) % parts.get(axis);
    }

    private int stride(int axis) {
        return parts.subList(0, axis).stream().reduce(1, Math::multiplyExact);
    }

    private int cut(int axis, int part) {
        return (int) ((long) shape.extent(axis) * part / parts.get(axis));
    }
}
