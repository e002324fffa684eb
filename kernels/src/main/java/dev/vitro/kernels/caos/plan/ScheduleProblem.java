package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What a schedule is sought for: one representation of the largest block, on one kind of device.
 *
 * @param stepReach how far a change spreads in a time step, along each axis
 * @param stepsBetweenStops that snapshots and {@code until} leave; {@link Cadence#RARE} if they hardly interrupt
 * @param looksAhead whether steps are made before it is known that no {@code until} has held, and undone if one has
 * @param fusable the observers that can be measured inside fused steps
 */
record ScheduleProblem(
        Dataflow dataflow,
        DeviceInfo device,
        Preference preference,
        List<Integer> block,
        Representation representation,
        StepCost work,
        List<Integer> stepReach,
        boolean isObservedOften,
        int stepsBetweenStops,
        boolean looksAhead,
        List<Measure> fusable) {
    /** Undoing steps takes a copy of the grid, which is not made of a state that has more bytes than this. */
    private static final long LARGEST_COPY = 512 << 20;

    static ScheduleProblem of(
            Dataflow dataflow,
            DeviceInfo device,
            Preference preference,
            List<Integer> block,
            Representation representation,
            Circuits circuits) {
        boolean isGpu = preference.style().orElse(device.kind()) == DeviceInfo.Kind.GPU;
        StepCost work = StepCost.of(dataflow, representation, circuits, isGpu ? 1 : Plan.vectorBytes(device));
        Pass wholeStep = new Pass(0, dataflow.behaviours());
        List<Integer> stepReach = new ArrayList<>();
        for (int axis = 0; axis < block.size(); axis++) {
            stepReach.add(wholeStep.reach(axis));
        }
        boolean isObservedOften = false;
        int stepsBetweenStops = Cadence.RARE;
        boolean looksAhead = looksAhead(dataflow, device, representation);
        List<Measure> fusable = dataflow.measures().stream()
                .filter(measure -> isFusable(measure, dataflow, looksAhead))
                .filter(measure -> representation == Representation.ARRAYS
                        || circuits.of(measure.flow()).isPresent())
                .toList();
        for (Observer observer : dataflow.setup().program().observers()) {
            int gap = Cadence.gap(dataflow.setup(), observer);
            if (observer instanceof Observer.Series
                    || fusable.stream().anyMatch(measure -> measure.observer() == observer)) {
                isObservedOften |= gap < Cadence.RARE;
            } else {
                stepsBetweenStops = Math.min(stepsBetweenStops, gap);
            }
        }
        return new ScheduleProblem(
                dataflow,
                device,
                preference,
                block,
                representation,
                work,
                stepReach,
                isObservedOften,
                stepsBetweenStops,
                looksAhead,
                fusable);
    }

    private static boolean looksAhead(Dataflow dataflow, DeviceInfo device, Representation representation) {
        double bytes = Plane.of(dataflow, representation).stream()
                        .mapToDouble(plane -> plane.element().bytes())
                        .sum()
                / representation.cellsPerElement();
        for (int extent : dataflow.shape().extents()) {
            bytes *= extent;
        }
        return !dataflow.hasAgents()
                && dataflow.setup().program().observers().stream().anyMatch(Observer.Until.class::isInstance)
                && bytes <= Math.min(LARGEST_COPY, device.memory() / 16);
    }

    /** Between batches an {@code until} is measured on its own, and must come to the very same totals there. */
    private static boolean isFusable(Measure measure, Dataflow dataflow, boolean looksAhead) {
        Flow flow = measure.flow();
        return (measure.observer() instanceof Observer.Series
                        || looksAhead && measure.folds().stream().noneMatch(Fold::rounds))
                && Cadence.gap(dataflow.setup(), measure.observer()) < Cadence.RARE
                && !measure.folds().isEmpty()
                && flow.checks().isEmpty()
                && !flow.uses(Op.LinkedCall.class)
                && IntStream.range(0, dataflow.shape().rank()).allMatch(axis -> flow.reach(axis) == 0);
    }

    DeviceInfo.Kind style() {
        return preference.style().orElse(device.kind());
    }

    int rowAxis() {
        return dataflow.rowAxis();
    }

    Schedule schedule(int steps, boolean lockstep, int rows, List<Integer> tile) {
        return new Schedule(representation, style(), steps, lockstep, rows, rowAxis(), tile);
    }

    boolean isGpu() {
        return style() == DeviceInfo.Kind.GPU;
    }

    /** The cells at each side of a tile that a launch reads beyond it. */
    int margin(Schedule schedule, int axis) {
        return schedule.isFused() ? schedule.margin(axis, schedule.steps() * stepReach.get(axis)) : 0;
    }
}
