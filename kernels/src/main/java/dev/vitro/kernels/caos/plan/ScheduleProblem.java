package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Dataflow;
import java.util.List;

/**
 * What a schedule is sought for: one representation of the largest block, on one target.
 *
 * @param reach how far a change spreads in a time step of a fused pass, along each axis
 * @param isFusable whether there are sections, and all of them may be recomputed in a halo
 * @param bestRows for a CPU to update together
 */
record ScheduleProblem(
        Dataflow dataflow,
        Target target,
        Preference preference,
        List<Integer> block,
        Representation representation,
        CellSections sections,
        List<Integer> reach,
        boolean isFusable,
        int bestRows,
        CellCost cost,
        ObserverDemands observation) {
    static ScheduleProblem of(
            Dataflow dataflow,
            Target target,
            Preference preference,
            List<Integer> block,
            Representation representation,
            Circuits circuits) {
        Shape shape = dataflow.shape();
        CellSections sections = CellSections.of(dataflow);
        List<Integer> reach = sections.reach(shape.rank());
        boolean straddles = shape.isCyclic(0) && reach.get(0) > 0 && shape.extent(0) % Integer.SIZE != 0;
        boolean isFusable = !sections.single().isEmpty();
        for (Pass pass : sections.single()) {
            isFusable &= Schedule.Fused.canRecompute(pass.sections().get(0), representation, straddles);
        }
        int rowAxis = dataflow.rowAxis();
        return new ScheduleProblem(
                dataflow,
                target,
                preference,
                block,
                representation,
                sections,
                reach,
                isFusable,
                CpuTiler.bestRows(sections, rowAxis, reach.get(rowAxis), block.get(rowAxis)),
                CellCost.of(dataflow, representation, circuits, target),
                ObserverDemands.of(dataflow, target.device(), representation, circuits));
    }

    Tiler tiler() {
        return target.threading() == Threading.CPU ? new CpuTiler(this) : new GpuTiler(this);
    }

    int rowAxis() {
        return dataflow.rowAxis();
    }

    Tiling tiling(int rows, List<Integer> tile) {
        return new Tiling(representation, rows, 1, rowAxis(), tile);
    }

    /** The most time steps that can be fused. Agents and global sections act between one and the next. */
    int mostSteps() {
        return dataflow.interacts() || dataflow.changesGlobals() ? 1 : Integer.MAX_VALUE;
    }

    /** The cells at each side of a tile that so many fused time steps read beyond it. */
    int margin(Tiling tiling, int fusedSteps, int axis) {
        return tiling.margin(axis, fusedSteps * reach.get(axis));
    }

    /** Each reduction takes two, and a section's own code one. */
    private int globalLaunches() {
        return dataflow.behaviours().stream()
                .flatMap(section -> section.global().stream())
                .mapToInt(update -> 2 * update.reductions().size() + 1)
                .sum();
    }

    /** The estimate of a whole time step. An exchange between blocks waits for the host about as long as a launch takes. */
    double nanoseconds(Schedule schedule) {
        int cutAxes = 0;
        for (int axis = 0; axis < block.size(); axis++) {
            cutAxes += block.get(axis) < dataflow.shape().extent(axis) ? 1 : 0;
        }
        double launches = (1.0 + cutAxes) * schedule.launches(sections).size() / observation.stepsOf(schedule);
        launches += schedule.runsGlobals(dataflow) ? 0 : globalLaunches();
        return schedule.work(this, schedule.tiling(), block)
                + launches * target.speeds().launch();
    }
}
