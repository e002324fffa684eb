package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Section;
import java.util.List;
import java.util.Optional;

/**
 * How the behaviours of cells are computed. Each kind has a static {@code candidates}, which gives only those that are
 * legal for a problem; its cost; and the steps that it becomes.
 */
public sealed interface Schedule permits Sweep, Lockstep, DirectTiles, Schedule.Fused {
    /** Does something for each kind of schedule. */
    interface Visitor<R> {
        R sweep(Sweep schedule);

        R wavefront(Wavefront schedule);

        R lockstep(Lockstep schedule);

        R directTiles(DirectTiles schedule);

        R fusedTiles(FusedTiles schedule);
    }

    /** A tile goes through several sections and time steps on its own, recomputing the margin that it needs. */
    sealed interface Fused extends Schedule permits Wavefront, FusedTiles {
        /** Whether so many time steps can be fused at all. A margin may wrap around the grid only once. */
        static boolean isLegal(ScheduleProblem problem, int steps) {
            Shape shape = problem.dataflow().shape();
            boolean legal = problem.isFusable() && steps <= problem.mostSteps();
            for (int axis = 0; axis < shape.rank(); axis++) {
                legal &= !shape.isCyclic(axis) || (long) steps * problem.reach().get(axis) <= shape.extent(axis);
            }
            return legal;
        }

        /** Whether a section may be recomputed in a halo, where a word that straddles the wrap has no one position. */
        static boolean canRecompute(Section section, Representation representation, boolean straddles) {
            Flow flow = section.flow();
            boolean needsWordPosition = flow.uses(Op.Draw.class)
                    || representation == Representation.PLANES
                            && flow.nodes().stream()
                                    .anyMatch(
                                            node -> node.op() instanceof Op.Position position && position.axis() == 0);
            // A computed read needs the rows at even distances, which rings and registers do not keep.
            return !flow.uses(Op.LinkedCall.class) && !flow.uses(Op.Gather.class) && !(straddles && needsWordPosition);
        }

        @Override
        default int fusedSteps() {
            return steps();
        }

        @Override
        default List<Step.Launch> launches(CellSections sections) {
            return Step.Launch.each(sections.fused());
        }

        @Override
        default boolean canReduce() {
            return true;
        }
    }

    <R> R accept(Visitor<R> visitor);

    Tiling tiling();

    Threading threading();

    /** The estimated nanoseconds of a time step on a box of these extents, without its launches. */
    double work(ScheduleProblem problem, Tiling tiling, List<Integer> box);

    /** The most time steps that one launch makes. */
    default int steps() {
        return 1;
    }

    /** The time steps whose reach a tile's margins must cover. */
    default int fusedSteps() {
        return 0;
    }

    /** The launches of a time step, in order. */
    default List<Step.Launch> launches(CellSections sections) {
        return Step.Launch.each(sections.single());
    }

    /** What makes a launch and fills the halos of what it writes. */
    default List<Step> lower(Step.Launch launch, Optional<Step.Exchange> exchange, Overlap overlap) {
        if (exchange.isEmpty()) {
            return List.of(launch);
        }
        return overlap.axes().isEmpty()
                ? List.of(launch, exchange.get())
                : List.of(new Step.Overlapped(launch, exchange.get()));
    }

    /** How often a launch of so many time steps alternates between the two copies of a plane. */
    default int rounds(int steps) {
        return 1;
    }

    /** Whether its launch makes the global sections too. */
    default boolean runsGlobals(Dataflow dataflow) {
        return false;
    }

    /** Whether a launch can compute observers' reductions on its way. */
    default boolean canReduce() {
        return false;
    }

    /** The cells along an axis that a tile includes only for the sake of others, which read this far. */
    default int discarded(int axis, int reach) {
        return 0;
    }

    /** The scratch memory of one group. */
    default long scratchBytes(Plan plan) {
        return 0;
    }

    /** The work items of a group, in every kernel. */
    default int groupSize() {
        return threading() == Threading.CPU
                ? 1
                : tiling().threadPitch(tiling().tile().size());
    }

    default Representation representation() {
        return tiling().representation();
    }

    /** In the form that {@code --schedule} takes. */
    default String option(String steps) {
        return representation() + "," + threading() + "," + steps + ",rows=" + tiling().rows()
                + (tiling().columns() > 1 ? ",columns=" + tiling().columns() : "");
    }
}
