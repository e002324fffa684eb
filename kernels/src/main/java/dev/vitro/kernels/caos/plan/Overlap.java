package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.Box;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/**
 * How a block's launch is taken apart so that its halos travel while it computes. The bands along its cut faces come
 * first, as the neighbours wait for them. The halos of each of {@code axes} then travel during a share of the interior.
 */
public final class Overlap {
    /** Nanoseconds that a byte of a halo is taken to spend in copies and on the network. */
    private static final double BYTE = 1;

    /** The share of a launch that is otherwise spent waiting for a neighbour which has fallen behind. */
    private static final double JITTER = 0.01;

    /** The cells that one launch covers, and its tile. */
    public record Part(Box box, List<Integer> tile) {}

    private final Plan plan;
    private final Schedule schedule;
    private final ScheduleProblem problem;
    private final List<Integer> axes = new ArrayList<>();

    /** Overlaps the cut axes for which that is asked for, or is estimated to save more than the bands cost. */
    Overlap(Plan plan, ScheduleProblem problem) {
        this.plan = plan;
        this.problem = problem;
        schedule = plan.schedule();
        Optional<Boolean> asked = problem.preference().overlap();
        for (int axis = 0; axis < problem.block().size(); axis++) {
            if (plan.partition().parts().get(axis) > 1
                    && depth(axis) > 0
                    && !plan.launches().isEmpty()
                    && (asked.isPresent() ? asked.get() : pays(axis))) {
                axes.add(axis);
            }
        }
    }

    public List<Integer> axes() {
        return axes;
    }

    /** A block's bands, and then its interior in a share for each of the axes. One that is too thin is all bands. */
    public List<List<Part>> split(Box block) {
        List<Part> bands = new ArrayList<>();
        Box rest = block;
        for (int axis : axes) {
            boolean cyclic = plan.shape().isCyclic(axis);
            int from = rest.start(axis);
            int to = rest.end(axis);
            int low = cyclic || from > 0 ? cutAtOrBefore(rest, axis, from + depth(axis) + unit(axis) - 1) : from;
            int high = cyclic || to < plan.shape().extent(axis) ? cutAtOrBefore(rest, axis, to - depth(axis)) : to;
            if (low >= high) {
                List<List<Part>> shares = new ArrayList<>(Collections.nCopies(axes.size() + 1, List.of()));
                shares.set(0, parts(block, 0, block.start(0), block.end(0)));
                return shares;
            }
            bands.addAll(parts(rest, axis, from, low));
            bands.addAll(parts(rest, axis, high, to));
            rest = rest.along(axis, low, high - low);
        }
        List<List<Part>> shares = new ArrayList<>(List.of(bands));
        int last = rest.rank() - 1;
        for (int left = axes.size(), from = rest.start(last); left > 0; left--) {
            int to = left == 1 ? rest.end(last) : cutAtOrBefore(rest, last, from + (rest.end(last) - from) / left);
            shares.add(parts(rest, last, from, to));
            from = to;
        }
        return shares;
    }

    private int depth(int axis) {
        return plan.halo(axis, schedule.steps());
    }

    private int unit(int axis) {
        return problem.tiler().unit(schedule, axis);
    }

    private int cutAtOrBefore(Box box, int axis, int position) {
        int first = axis == 0 ? box.start(0) & -plan.tileAlignment() : box.start(axis);
        return position - Math.floorMod(position - first, unit(axis));
    }

    /** What a box has between two positions along an axis, unless that is empty. */
    private List<Part> parts(Box box, int axis, int from, int to) {
        Box part = box.along(axis, from, to - from);
        return from == to ? List.of() : List.of(new Part(part, tile(part)));
    }

    private List<Integer> tile(Box part) {
        int first = part.start(0) & -plan.tileAlignment();
        return problem.tiler()
                .refitted(
                        schedule.tiling(),
                        part.along(0, first, part.end(0) - first).extents());
    }

    private boolean pays(int axis) {
        Box block = Box.whole(problem.block());
        int band = (int) Layout.roundUp(depth(axis), unit(axis));
        if (block.extent(axis) <= 2 * band) {
            return false;
        }
        double launch = problem.target().speeds().launch();
        double whole = nanoseconds(block);
        double interior = nanoseconds(block.along(axis, 0, block.extent(axis) - 2 * band));
        double bands = 2 * (launch + nanoseconds(block.along(axis, 0, band)));
        double bytes =
                2.0 * block.along(axis, 0, depth(axis)).cells() * problem.cost().bytesWritten();
        return bands + Math.max(interior, launch + bytes * BYTE) < whole * (1 + JITTER) + launch + bytes * BYTE;
    }

    private double nanoseconds(Box part) {
        return schedule.steps() * schedule.work(problem, schedule.tiling().withTile(tile(part)), part.extents());
    }
}
