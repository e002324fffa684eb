package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.QuietTiles;

/**
 * Where the parts of a block's {@link Variables#TILE_MAP} lie, in ints; {@code quiet.cl} says what they hold.
 *
 * @param bands the lists of awake tiles: one for each of a CPU's cores, or one that a GPU's groups share
 */
public record TileMap(long tiles, int bands, long patches, int keptTotals) {
    /** The rows that a sample compares. */
    public static final int SAMPLES = 1024;

    /** As {@link Variables#KEPT_AT}: no totals have been kept. */
    public static final int VOID = -1;

    /** The ints from one band's tally to the next, so that each has a cache line, and the place of its rows there. */
    public static final int TALLY = 16;

    public static final int SWEPT_ROWS = 1;

    /** Tallies are kept for the present time step, the next, and the last. */
    static final int TURNS = 3;

    /** Those of {@code lockstep.cl}, for each band. */
    private static final int COUNTERS = 64;

    /** With more than one in so many tiles awake, it costs little to look at all of them. */
    private static final int TILES_PER_ENTRY = 4;

    /** For a plan that has quiet tiles. */
    public static TileMap of(Plan plan) {
        QuietTiles quiet = plan.quietTiles().orElseThrow();
        return new TileMap(
                quiet.tiles().count(),
                (int) Math.min(
                        plan.schedule().threading().grain(plan.groups(), 1),
                        quiet.tiles().lines()),
                quiet.totals().patches().count(),
                quiet.totals().count());
    }

    public long bytes() {
        return Integer.BYTES * firstTotal() + 2L * Long.BYTES * patches * keptTotals;
    }

    /** The counters come before it. */
    public long firstTally() {
        return (long) COUNTERS * bands;
    }

    /** The tallies of a time step. */
    public long firstTally(int timestep) {
        return firstTally() + (long) TALLY * bands * (timestep % TURNS);
    }

    long firstRows() {
        return firstTally() + (long) TALLY * bands * TURNS;
    }

    public long firstList() {
        return firstRows() + 2 * tiles;
    }

    /** Of each list. */
    long capacity() {
        return tiles / TILES_PER_ENTRY / bands + 1;
    }

    long firstStamp() {
        return firstList() + 2 * bands * capacity();
    }

    /** Totals are longs. */
    long firstTotal() {
        return Layout.roundUp(firstStamp() + patches, 2);
    }
}
