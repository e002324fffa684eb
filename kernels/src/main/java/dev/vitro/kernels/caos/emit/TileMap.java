package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.caos.plan.Plan;
import java.util.List;

/**
 * Where the parts of {@link Variables#TILE_MAP} lie, in ints; {@code quiet.cl} says what they hold. A line is the tiles
 * that differ only along the first axis.
 */
public record TileMap(int rank, long columns, long lines) {
    public static final int BOXES_LISTED = 0;
    public static final int WORK = 1;
    public static final int STIRRED = 2;
    public static final int EDGES = 4;
    /** The {@link #WORK} of a launch that leaves nothing out. */
    public static final int ALL_WORK = 1 << 20;

    /** With more boxes than one for so many tiles, little would be left out. */
    private static final int TILES_PER_BOX = 4;

    private static final int LEAST_BOXES = 16;

    /** For a plan that has quiet tiles. */
    public static TileMap of(Plan plan) {
        List<Integer> tile = plan.quietTiles().orElseThrow().tile();
        long lines = 1;
        for (int axis = 1; axis < tile.size(); axis++) {
            lines *= (plan.shape().extent(axis) - 1) / tile.get(axis) + 1;
        }
        return new TileMap(tile.size(), (plan.shape().extent(0) - 1) / tile.get(0) + 1, lines);
    }

    public long tiles() {
        return columns * lines;
    }

    public long bytes() {
        return Integer.BYTES * (firstBox() + 2 * rank * mostBoxes());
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

    long mostBoxes() {
        return LEAST_BOXES + tiles() / TILES_PER_BOX;
    }
}
