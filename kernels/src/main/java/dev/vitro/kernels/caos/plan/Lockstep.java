package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.graph.Dataflow;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A CPU's threads make many time steps in one launch, each on a band of the grid. After each section they fill the
 * cyclic halos and wait for each other. It suits a grid on which a launch costs more than a time step. Global
 * sections are phases of the same launch, unless there are agents.
 */
public record Lockstep(Tiling tiling, int steps) implements Schedule {
    private static final int MOST_STEPS = 1024;
    private static final int MOST_BANDS = 16;

    /** Nanoseconds. */
    private static final double LONGEST_LAUNCH = 1e7;

    /** The wait after a section, as the instructions that a core could have run meanwhile. */
    private static final double BARRIER = 5500;

    /** Threads can wait for each other on a real CPU only, and wrap the grid only if it is one block. */
    static Optional<Schedule> candidate(ScheduleProblem problem) {
        Target target = problem.target();
        List<Integer> block = problem.block();
        if (target.threading() != Threading.CPU
                || !target.isNative()
                || !block.equals(problem.dataflow().shape().extents())
                || problem.sections().runs().isEmpty()
                        && problem.sections().withGlobals().isEmpty()
                || block.get(0) > CpuTiler.LONGEST_ROW) {
            return Optional.empty();
        }
        CpuTiler tiler = new CpuTiler(problem);
        int last = block.size() - 1;
        int rows = tiler.rows();
        if (last == problem.rowAxis() && problem.dataflow().shape().isCyclic(last)) {
            // Rows past the last would overrun the halo that the first band fills.
            rows = Math.min(rows, Integer.lowestOneBit(block.get(last)));
        }
        List<Integer> tile = new ArrayList<>(block);
        tile.set(0, (int) Layout.roundUp(block.get(0), tiler.unit(0, rows)));
        Tiling tiling = problem.tiling(rows, tile);
        double alone = problem.nanoseconds(new Lockstep(tiling, MOST_STEPS));
        double worthwhile =
                problem.preference().lockstep() ? MOST_BANDS : alone / target.arithmeticTime(2 * BARRIER, 1);
        int bands = (int) Math.max(1, Math.min(Math.min(target.device().computeUnits(), MOST_BANDS), worthwhile));
        tile.set(last, (int) Layout.roundUp((block.get(last) - 1) / bands + 1, tiler.unit(last, rows)));
        int most = Math.min(
                problem.dataflow().interacts() ? 1 : MOST_STEPS,
                problem.observation().isFrequent() ? Preference.MOST_STEPS : MOST_STEPS);
        return Optional.of(new Lockstep(
                tiling.withTile(tile), (int) Math.max(1, Math.min(LONGEST_LAUNCH * bands / alone, most))));
    }

    @Override
    public double work(ScheduleProblem problem, Tiling tiling, List<Integer> box) {
        CpuTiler tiler = new CpuTiler(problem);
        // With fewer rows together than suit the rule, more of the rows around them are read and summed again.
        double around = 2.0 * problem.reach().get(problem.rowAxis());
        double rework = Math.sqrt((1 + around / tiling.rows()) / (1 + around / problem.bestRows()));
        int last = box.size() - 1;
        int barriers = box.get(last) > tiling.tile().get(last)
                ? problem.sections().single().size()
                : 0;
        return tiler.work(tiling, 0, box, rework, CpuTiler.ROW_START)
                + problem.target().arithmeticTime(barriers * BARRIER, 1);
    }

    @Override
    public List<Step.Launch> launches(CellSections sections) {
        List<Step.Launch> launches = new ArrayList<>();
        for (Pass run : sections.withGlobals().map(List::of).orElse(sections.runs())) {
            launches.add(new Step.Launch(run.split()));
        }
        return launches;
    }

    @Override
    public List<Step> lower(Step.Launch launch, Optional<Step.Exchange> exchange, Overlap overlap) {
        return List.of(new Step.ClearScratch(), launch);
    }

    @Override
    public int rounds(int made) {
        return made;
    }

    /** A launch is told in 64 bits at which of its time steps to reduce. */
    @Override
    public boolean canReduce() {
        return steps <= Preference.MOST_STEPS;
    }

    @Override
    public boolean runsGlobals(Dataflow dataflow) {
        return dataflow.changesGlobals() && !dataflow.interacts();
    }

    @Override
    public long scratchBytes(Plan plan) {
        return LockstepScratch.of(plan).bytesPerGroup();
    }

    @Override
    public <R> R accept(Visitor<R> visitor) {
        return visitor.lockstep(this);
    }

    @Override
    public Threading threading() {
        return Threading.CPU;
    }

    @Override
    public String toString() {
        return option("lockstep");
    }
}
