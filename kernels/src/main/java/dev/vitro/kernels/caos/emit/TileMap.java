package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.QuietTiles;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Scalar;
import java.util.List;

/**
 * Where the parts of {@link Variables#TILE_MAP} lie, in ints; {@code quiet.cl} says what they hold. A line is the tiles
 * that differ only along the first axis.
 */
public record TileMap(int rank, long columns, long lines, long patchesAcross, int keptTotals) {
    public static final int BOXES_LISTED = 0;
    public static final int WORK = 1;
    public static final int STIRRED = 2;
    public static final int EDGES = 4;
    /** The {@link #WORK} of a launch that leaves nothing out. */
    public static final int ALL_WORK = 1 << 20;
    /** As {@link Variables#KEPT_AT}: every patch is reduced, and its totals are kept. */
    public static final int VOID = -1;
    /** The same, for a launch that keeps nothing and may have any tiles. */
    public static final int UNKEPT = -2;

    /** With more boxes than one for so many tiles, little would be left out. */
    private static final int TILES_PER_BOX = 4;

    private static final int LEAST_BOXES = 16;

    /** For a plan that has quiet tiles. */
    public static TileMap of(Plan plan) {
        QuietTiles quiet = plan.quietTiles().orElseThrow();
        List<Integer> tile = quiet.tile();
        long lines = 1;
        for (int axis = 1; axis < tile.size(); axis++) {
            lines *= (plan.shape().extent(axis) - 1) / tile.get(axis) + 1;
        }
        int last = plan.shape().extent(0) - 1;
        return new TileMap(
                tile.size(),
                last / tile.get(0) + 1,
                lines,
                last / quiet.totals().patch().get(0) + 1,
                quiet.totals().count());
    }

    public long tiles() {
        return columns * lines;
    }

    public long bytes() {
        return Integer.BYTES * (firstTotal() + 2 * patchesAcross * lines * keptTotals);
    }

    long firstLine() {
        return EDGES + rank;
    }

    long firstTile() {
        return firstLine() + lines;
    }

    long firstBox() {
        return firstTile() + tiles() * (rank - 1);
    }

    long firstStamp() {
        return firstBox() + 2 * rank * mostBoxes();
    }

    /** Totals are longs. */
    long firstTotal() {
        return Layout.roundUp(firstStamp() + patchesAcross * lines, 2);
    }

    /** The number of the patch that holds a position along the first axis, in the line of the present box. */
    static CExpr patch(Plan plan, CExpr x) {
        List<Integer> patch = plan.quietTiles().orElseThrow().totals().patch();
        CExpr number = C.of(0L);
        for (int axis = patch.size() - 1; axis >= 0; axis--) {
            int side = patch.get(axis);
            number = number.times((plan.shape().extent(axis) - 1) / side + 1)
                    .plus((axis == 0 ? x : Variables.axis(axis).lo)
                            .dividedBy(side)
                            .to(Scalar.LONG));
        }
        return number;
    }

    long mostBoxes() {
        return LEAST_BOXES + tiles() / TILES_PER_BOX;
    }
}
