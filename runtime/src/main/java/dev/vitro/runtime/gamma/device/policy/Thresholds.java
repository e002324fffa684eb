package dev.vitro.runtime.gamma.device.policy;

/** Every constant of the {@link SchedulingPolicy}. Those that depend on the device are in its {@code Schedule}. */
record Thresholds(Slices slices, Rounds rounds, Local local, Strides strides, Sorts sorts, Sharing sharing) {
    static final Thresholds DEFAULT = new Thresholds(
            new Slices(1024, 4, 8, 4),
            new Rounds(8, 64, 2, 128),
            new Local(16, 4, 32, 32, 1024, 8, 24, 2, 8),
            new Strides(0.8, 4, 2, 4),
            new Sorts(128, 16, 16, 4, 4),
            new Sharing(64, 128, 6));

    /**
     * @param mostStepsApart a slice runs at least this often, which makes the run fair
     * @param overdraw a search that has begun may take this many times the probes of its slice
     * @param queueTurnsPerTerm after so many turns of the queue in a row, the backlog gets every other one
     * @param delegationRatio a driver delegates only to a table this many times larger than its own
     */
    record Slices(int mostStepsApart, int overdraw, int queueTurnsPerTerm, int delegationRatio) {}

    /**
     * @param driveCost what a round on a CPU adds to each drive, in probes
     * @param reactionCost and to each reaction
     * @param drivesPerReaction with fewer, a round on a CPU loses too many claims
     * @param mostQueued rounds between two waits on a GPU
     */
    record Rounds(int driveCost, int reactionCost, int drivesPerReaction, int mostQueued) {}

    /**
     * @param fewestDrivers for a pass over a table
     * @param termsPerDriver a table with more is mostly at rest
     * @param blocksToRepayBuild how many blocks the drivers must fill, if all their rules read other tables
     * @param leastShare fewer terms in a block seldom find partners
     * @param firstShare of each block, in the launch that tries a pass out
     * @param growth of the share and the probes, from one launch to the next
     * @param probesPerTerm a block that takes more for each term and reaction does no better than the whole store
     * @param termsPerReaction a pass goes on while it takes no more
     * @param termsPerNestedReaction the same if it spares nested scans
     */
    record Local(
            int fewestDrivers,
            int termsPerDriver,
            int blocksToRepayBuild,
            int leastShare,
            int firstShare,
            int growth,
            int probesPerTerm,
            int termsPerReaction,
            int termsPerNestedReaction) {}

    /**
     * @param shrink from one stride to the next
     * @param fewestRounds the table must have the rows to fill so many of the smallest rounds
     * @param termsPerReaction a cycle begins once searches have fired the rule for one term in so many
     * @param rowsPerReaction and another follows if it fired for one row in so many
     */
    record Strides(double shrink, int fewestRounds, int termsPerReaction, int rowsPerReaction) {}

    /**
     * @param longSearch the probes of a drive that count towards a sort
     * @param fewestRounds the table must have the rows to fill so many of the smallest rounds
     * @param probesPerRow what the first sort is taken to cost
     * @param improvementsPerRow the same for the first ordering of a ranked table's backlog
     * @param growth of those costs with each sort, as sorting may not help
     */
    record Sorts(int longSearch, int fewestRounds, int probesPerRow, int improvementsPerRow, int growth) {}

    /**
     * @param longSearch shorter searches are not much dearer than passing their results between devices
     * @param probesPerCopy what copying a term costs each core
     * @param drivesPerReaction a driver that has a match searches twice, so at most one in so many should
     */
    record Sharing(int longSearch, int probesPerCopy, int drivesPerReaction) {}
}
