package dev.vitro.runtime.gamma.device.policy;

import dev.vitro.kernels.gamma.Layout;
import dev.vitro.kernels.gamma.LocalBlock;
import dev.vitro.kernels.gamma.Schedule;
import java.util.List;

/** Sizes the launches of one local pass. They start small, and grow for as long as the terms react readily. */
public final class LocalSizing {
    /**
     * What one block did in a launch.
     *
     * @param read how many places of its share it got through
     * @param taken how many terms it took from them
     */
    public record BlockReport(int read, int taken, int probes, long reactions, boolean full) {}

    private final LocalBlock block;
    private final Schedule schedule;
    private final Thresholds.Local thresholds;
    private int share;
    private int largestShare = 1 << 24;
    private int probes;
    private boolean paying = true;

    LocalSizing(LocalBlock block, Schedule schedule, Thresholds.Local thresholds) {
        this.block = block;
        this.schedule = schedule;
        this.thresholds = thresholds;
        share = Math.min(thresholds.firstShare(), 1 << schedule.blockBits());
        probes = Math.min(schedule.sliceProbes(), 256 * share);
    }

    /** The places of the source that each block gets in the next launch, if so many are left. */
    public int share(long left) {
        boolean reactsAlone = block.roles().stream()
                .anyMatch(role -> role.steps().size() - block.shared(role).size() == 1);
        long even = Math.max(reactsAlone ? 1 : thresholds.leastShare(), (left - 1) / schedule.blocks() + 1);
        return (int) Math.min(Math.min(share, even), (1 << 28) / schedule.blocks());
    }

    /** What each block may spend in the next launch. */
    public int probes() {
        return probes;
    }

    /** Whether the last launch was worth its cost. */
    public boolean isPaying() {
        return paying;
    }

    /**
     * Sizes the next launch so that each block just gets through its share.
     *
     * @param allowed the reactions that each block was allowed
     * @param terms those in the store, and those that are still to be read
     */
    public void observe(List<BlockReport> reports, int allowed, double terms) {
        long reactions = 0;
        long taken = 0;
        long spent = 0;
        probes = (int) Math.min(schedule.sliceProbes(), (long) probes * thresholds.growth());
        double nextShare = (double) share * thresholds.growth();
        for (BlockReport report : reports) {
            reactions += report.reactions;
            taken += report.taken;
            spent += report.probes;
            double used = Math.max((double) report.reactions / allowed, (double) report.probes / probes);
            nextShare = Math.min(nextShare, 0.75 * report.read / used);
            if (report.full) {
                largestShare = Math.min(largestShare, report.read - report.read / 8);
            }
        }
        share = (int) Math.max(1, Math.min(nextShare, largestShare));
        // In the whole store, nested scans may take the square of its size for each term.
        boolean nested = block.nestsScans();
        double mostEach = thresholds.probesPerTerm() + (nested ? terms * terms / Layout.TILE : 0);
        paying = (nested ? thresholds.termsPerNestedReaction() : thresholds.termsPerReaction()) * reactions >= taken
                && spent <= mostEach * (taken + reactions) + 2L * share * reports.size();
    }
}
