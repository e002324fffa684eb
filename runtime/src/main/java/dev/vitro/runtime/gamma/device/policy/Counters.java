package dev.vitro.runtime.gamma.device.policy;

import java.util.List;
import java.util.function.ToLongFunction;

/**
 * All that the policy sees of the store.
 *
 * @param fired the firings so far, by reaction
 */
public record Counters(List<TableCounts> tables, long[] fired) {
    /**
     * @param rows live or dead
     * @param backlog at most so many rows are waiting to drive
     * @param summarised the rows that the summaries cover
     */
    public record TableCounts(int rows, int live, int queued, int backlog, int summarised) {
        long drivers() {
            return (long) queued + backlog;
        }

        long liveDrivers() {
            return Math.min(live, drivers());
        }
    }

    TableCounts table(int number) {
        return tables.get(number);
    }

    public long live() {
        long live = 0;
        for (TableCounts table : tables) {
            live += table.live;
        }
        return live;
    }

    /** The table that has the most drivers. */
    public int busiest() {
        return tableWithMost(TableCounts::liveDrivers);
    }

    int tableWithMost(ToLongFunction<TableCounts> measure) {
        int best = 0;
        for (int table = 1; table < tables.size(); table++) {
            best = measure.applyAsLong(table(table)) > measure.applyAsLong(table(best)) ? table : best;
        }
        return best;
    }
}
