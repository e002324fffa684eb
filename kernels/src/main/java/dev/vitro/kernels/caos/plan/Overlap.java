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

    /** The cells that one launch covers, and its tile if that is not the schedule's. */
    public record Part(Box box, Optional<List<Integer>> tile) {}

    private final Plan plan;
    private final ScheduleProblem job;
    private final List<Integer> axes;

    private Overlap(Plan plan, ScheduleProblem job, List<Integer> axes) {
        this.plan = plan;
        this.job = job;
        this.axes = axes;
    }

    /** Overlaps the cut axes for which that is asked for, or is estimated to save more than the bands cost. */
    static Overlap of(Plan plan, ScheduleProblem job) {
        Overlap none = new Overlap(plan, job, List.of());
        List<Integer> axes = new ArrayList<>();
        for (int axis = 0; axis < job.block().size(); axis++) {
            if (plan.partition().parts().get(axis) > 1 && none.depth(axis) > 0) {
                Optional<Boolean> asked = job.preference().overlap();
                if (asked.isPresent() ? asked.get() : none.pays(axis)) {
                    axes.add(axis);
                }
            }
        }
        return new Overlap(plan, job, axes);
    }

    /** The same with whole blocks, for a run whose halos never leave one queue. */
    public Overlap none() {
        return new Overlap(plan, job, List.of());
    }

    public List<Integer> axes() {
        return axes;
    }

    /** A block's bands, and then its interior in a share for each of the axes. One that is too thin is all bands. */
    public List<List<Part>> stages(Box block) {
        if (axes.isEmpty()) {
            return List.of(List.of(new Part(block, Optional.empty())));
        }
        List<Part> bands = new ArrayList<>();
        Box rest = block;
        for (int axis : axes) {
            boolean cyclic = plan.shape().isCyclic(axis);
            int from = rest.start(axis);
            int to = rest.end(axis);
            int low = cyclic || from > 0 ? cutAtOrBefore(rest, axis, from + depth(axis) + unit(axis) - 1) : from;
            int high = cyclic || to < plan.shape().extent(axis) ? cutAtOrBefore(rest, axis, to - depth(axis)) : to;
            if (low >= high) {
                List<List<Part>> stages = new ArrayList<>(Collections.nCopies(axes.size() + 1, List.of()));
                stages.set(0, parts(block, 0, block.start(0), block.end(0)));
                return stages;
            }
            bands.addAll(parts(rest, axis, from, low));
            bands.addAll(parts(rest, axis, high, to));
            rest = rest.along(axis, low, high - low);
        }
        List<List<Part>> stages = new ArrayList<>(List.of(bands));
        int last = rest.rank() - 1;
        for (int left = axes.size(), from = rest.start(last); left > 0; left--) {
            int to = left == 1 ? rest.end(last) : cutAtOrBefore(rest, last, from + (rest.end(last) - from) / left);
            stages.add(parts(rest, last, from, to));
            from = to;
        }
        return stages;
    }

    private int depth(int axis) {
        return plan.halo(axis, plan.schedule().steps());
    }

    /** A CPU's launch overruns unless it ends with a whole vector and group of rows. A GPU's would leave threads idle. */
    private int unit(int axis) {
        return job.isGpu()
                ? plan.tile(axis, plan.schedule().steps())
                : new CpuTiling(job).unit(axis, plan.schedule().rows());
    }

    private int cutAtOrBefore(Box box, int axis, int position) {
        int first = axis == 0 ? box.start(0) & -plan.tileAlignment() : box.start(axis);
        return position - Math.floorMod(position - first, unit(axis));
    }

    /** A stretch of a box along an axis, unless that is empty. */
    private List<Part> parts(Box box, int axis, int from, int to) {
        Box part = box.along(axis, from, to - from);
        return from == to ? List.of() : List.of(new Part(part, tile(part)));
    }

    private Optional<List<Integer>> tile(Box part) {
        int first = part.start(0) & -plan.tileAlignment();
        return job.isGpu()
                ? Optional.empty()
                : Optional.of(new CpuTiling(job)
                        .refitted(
                                plan.schedule(),
                                part.along(0, first, part.end(0) - first).extents()));
    }

    private boolean pays(int axis) {
        Box block = Box.whole(job.block());
        int band = (int) Layout.roundUp(depth(axis), unit(axis));
        if (block.extent(axis) <= 2 * band) {
            return false;
        }
        double launch = new CostModel(job).launch();
        double whole = nanoseconds(block);
        double interior = nanoseconds(block.along(axis, 0, block.extent(axis) - 2 * band));
        double bands = 2 * (launch + nanoseconds(block.along(axis, 0, band)));
        double bytes =
                2.0 * block.along(axis, 0, depth(axis)).cells() * job.work().bytesWritten();
        return bands + Math.max(interior, launch + bytes * BYTE) < whole * (1 + JITTER) + launch + bytes * BYTE;
    }

    private double nanoseconds(Box part) {
        Schedule schedule = plan.schedule();
        return Math.max(1, schedule.steps())
                * new CostModel(job).work(tile(part).map(schedule::withTile).orElse(schedule), part.extents());
    }
}
