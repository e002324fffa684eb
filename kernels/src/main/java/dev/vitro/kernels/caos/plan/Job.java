package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.graph.Dataflow;
import java.util.ArrayList;
import java.util.List;

/**
 * What a schedule is sought for: one representation of the largest block, on one kind of device.
 *
 * @param stepReach how far a change spreads in a time step, along each axis
 * @param stepsBetweenStops that snapshots and {@code until} leave; {@link Cadence#RARE} if they hardly interrupt
 */
record Job(
        Dataflow dataflow,
        DeviceInfo device,
        Preference preference,
        List<Integer> block,
        Representation representation,
        Workload work,
        List<Integer> stepReach,
        boolean isObservedOften,
        int stepsBetweenStops) {

    static Job of(
            Dataflow dataflow,
            DeviceInfo device,
            Preference preference,
            List<Integer> block,
            Representation representation,
            Circuits circuits) {
        boolean isGpu = preference.style().orElse(device.kind()) == DeviceInfo.Kind.GPU;
        Workload work = Workload.of(dataflow, representation, circuits, isGpu ? 1 : Plan.vectorBytes(device));
        Pass wholeStep = new Pass(0, dataflow.behaviours());
        List<Integer> stepReach = new ArrayList<>();
        for (int axis = 0; axis < block.size(); axis++) {
            stepReach.add(wholeStep.reach(axis));
        }
        boolean isObservedOften = false;
        int stepsBetweenStops = Cadence.RARE;
        for (Observer observer : dataflow.setup().program().observers()) {
            int gap = Cadence.gap(dataflow.setup(), observer);
            if (observer instanceof Observer.Series) {
                isObservedOften |= gap < Cadence.RARE;
            } else {
                stepsBetweenStops = Math.min(stepsBetweenStops, gap);
            }
        }
        return new Job(
                dataflow,
                device,
                preference,
                block,
                representation,
                work,
                stepReach,
                isObservedOften,
                stepsBetweenStops);
    }

    DeviceInfo.Kind style() {
        return preference.style().orElse(device.kind());
    }

    boolean isGpu() {
        return style() == DeviceInfo.Kind.GPU;
    }

    /** The cells at each side of a tile that a launch reads beyond it. */
    int margin(Schedule schedule, int axis) {
        return schedule.isFused() ? schedule.margin(axis, schedule.steps() * stepReach.get(axis)) : 0;
    }
}
