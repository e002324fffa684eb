package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Unrest;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The observers whose totals are kept for each patch of {@link QuietTiles}, and are reduced again only where cells have
 * stirred since. They read just the cell itself, and come to the same in any order.
 *
 * @param patch the cells along each axis: a few tiles side by side, so that the totals take little memory
 */
public record KeptTotals(List<Measure> measures, List<Integer> patch) {
    private static final int MOST_TOTALS = 16;
    private static final int TILES_PER_TOTAL = 4;
    /** Sums of bytes over so many cells fit 32 bits. */
    private static final long MOST_CELLS = 1 << 23;

    static KeptTotals of(Plan plan, List<Integer> tile) {
        long cells = tile.stream().mapToLong(side -> side).reduce(1, Math::multiplyExact);
        long most = Math.min(MOST_TOTALS, MOST_CELLS / cells / TILES_PER_TOTAL);
        List<Measure> measures = new ArrayList<>();
        int totals = 0;
        for (Measure measure : plan.measures()) {
            if (canKeep(measure, tile.size()) && totals + measure.folds().size() <= most) {
                measures.add(measure);
                totals += measure.folds().size();
            }
        }
        List<Integer> patch = new ArrayList<>(tile);
        patch.set(0, tile.get(0) * TILES_PER_TOTAL * Math.max(1, totals));
        return new KeptTotals(measures, patch);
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
