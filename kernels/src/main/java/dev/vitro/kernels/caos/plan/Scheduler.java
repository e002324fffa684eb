package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Op;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Chooses, among the schedules that give the right results, the one of the least estimated time. */
record Scheduler(ScheduleProblem job) {
    private static final List<Integer> STEP_COUNTS = List.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 15, 16, 24, 28, 32, 60);

    /** Nanoseconds; Ctrl-C waits for a launch, and a desktop GPU's watchdog ends a longer one. */
    private static final double LONGEST_FUSED_LAUNCH = 1.5e9;

    /** A schedule, and its estimated nanoseconds for a time step. */
    record Estimate(ScheduleProblem job, Schedule schedule, double nanoseconds) {}

    /** The best estimate; where the user asks for more steps than can be fused, the one with the most that can. */
    Estimate best() {
        Dataflow dataflow = job.dataflow();
        OptionalInt asked = job.preference().steps();
        boolean isFusable = !dataflow.hasAgents()
                && !dataflow.behaviours().isEmpty()
                && dataflow.behaviours().stream().allMatch(section -> canRunInHalo(section.flow()));
        List<Integer> counts = asked.isPresent()
                ? IntStream.rangeClosed(0, asked.getAsInt()).boxed().toList()
                : STEP_COUNTS.stream()
                        .filter(steps -> steps <= job.stepsBetweenStops())
                        .toList();
        Estimate best = null;
        for (int steps : counts) {
            for (Schedule schedule : canFuse(steps, isFusable) ? candidates(steps) : List.<Schedule>of()) {
                Estimate estimate = estimate(schedule);
                boolean isBetter = best == null || estimate.nanoseconds < best.nanoseconds;
                boolean isShort = steps <= 1 || steps * estimate.nanoseconds <= LONGEST_FUSED_LAUNCH;
                if (asked.isPresent() ? isBetter || steps > best.schedule.steps() : isBetter && isShort) {
                    best = estimate;
                }
            }
        }
        Optional<Estimate> together = new CpuTiling(job).lockstep().map(this::estimate);
        return together.isPresent() && (job.preference().lockstep() || together.get().nanoseconds < best.nanoseconds)
                ? together.get()
                : best;
    }

    private List<Schedule> candidates(int steps) {
        return job.isGpu() ? new GpuTiling(job).candidates(steps) : new CpuTiling(job).candidates(steps);
    }

    private Estimate estimate(Schedule schedule) {
        return new Estimate(job, schedule, new CostModel(job).nanoseconds(schedule));
    }

    /** Fused steps recompute cells of the halo, where a word that straddles the wrap has no one position. */
    private boolean canRunInHalo(Flow flow) {
        Shape shape = job.dataflow().shape();
        boolean straddles = shape.isCyclic(0) && job.stepReach().get(0) > 0 && shape.extent(0) % Integer.SIZE != 0;
        boolean needsWordPosition = flow.uses(Op.Draw.class)
                || job.representation() == Representation.PLANES
                        && flow.nodes().stream().anyMatch(node -> node.op().equals(new Op.Position(0, false)));
        return !flow.uses(Op.LinkedCall.class) && !(straddles && needsWordPosition);
    }

    private boolean canFuse(int steps, boolean isFusable) {
        boolean wrapsOnce = true;
        for (int axis = 0; axis < job.block().size(); axis++) {
            wrapsOnce &= !job.dataflow().shape().isCyclic(axis)
                    || (long) steps * job.stepReach().get(axis)
                            <= job.dataflow().shape().extent(axis);
        }
        return steps == 0 || isFusable && wrapsOnce;
    }
}
