package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Unrest;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The observers whose totals are kept for each patch of {@link QuietTiles}, and are reduced again only where cells have
 * stirred since. They read just the cell itself, and come to the same in any order.
 *
 * @param patches each of several whole tiles, so that the totals take little memory
 */
public record KeptTotals(List<Measure> measures, TileGrid patches) {
    private static final int MOST_TOTALS = 16;
    private static final int TILES_PER_TOTAL = 4;
    /** Each reduction looks at every patch. */
    private static final int MOST_PATCHES = 1 << 13;
    /** Sums of bytes over so many cells fit 32 bits. */
    private static final long MOST_CELLS = 1 << 23;

    static KeptTotals of(Plan plan, TileGrid tiles) {
        long most = Math.min(MOST_TOTALS, MOST_CELLS / tiles.cellsEach() / TILES_PER_TOTAL / 2);
        List<Measure> measures = new ArrayList<>();
        int totals = 0;
        for (Measure measure : plan.measures()) {
            if (canKeep(measure, plan.shape().rank())
                    && totals + measure.folds().size() <= most) {
                measures.add(measure);
                totals += measure.folds().size();
            }
        }
        long fewEnough = Math.min(MOST_PATCHES, tiles.count() / TILES_PER_TOTAL / Math.max(1, totals));
        TileGrid patches = tiles;
        while (patches.count() > Math.max(1, fewEnough) && 2 * patches.cellsEach() <= MOST_CELLS) {
            List<Integer> sides = new ArrayList<>(patches.sides());
            int axis = patches.counts().indexOf(Collections.max(patches.counts()));
            sides.set(axis, 2 * sides.get(axis));
            patches = TileGrid.of(plan, sides);
        }
        return new KeptTotals(measures, patches);
    }

    private static boolean canKeep(Measure measure, int rank) {
        return !(measure.observer() instanceof Observer.Feedback)
                && !measure.folds().isEmpty()
                && measure.folds().stream().noneMatch(Fold::rounds)
                && Unrest.isRepeatable(measure.flow())
                && IntStream.range(0, rank).allMatch(axis -> measure.flow().reach(axis) == 0);
    }

    public boolean keeps(Measure measure) {
        return measures.stream().anyMatch(kept -> kept == measure);
    }

    /** The totals of each patch. */
    public int count() {
        return measures.stream().mapToInt(kept -> kept.folds().size()).sum();
    }

    /** Those that come before a kept observer's. */
    public int before(Measure measure) {
        return measures.stream()
                .takeWhile(kept -> kept != measure)
                .mapToInt(kept -> kept.folds().size())
                .sum();
    }
}
