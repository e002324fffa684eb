package dev.vitro.kernels.gamma.plan;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Some rows of a table, drawn at random, each with the bits of its columns.
 *
 * @param terms how many the table has
 */
public record Sample(long terms, int columns, List<long[]> rows) {
    /**
     * How many equally common values the columns would have, if two terms were as likely to agree in them. Unlike a
     * count of the values, this shows that a few of them hold most terms.
     */
    double distinct(Set<Integer> chosen) {
        Map<Long, Integer> counts = new HashMap<>();
        long agreeing = 0;
        for (long[] row : rows) {
            long hash = 0;
            for (int column : chosen) {
                hash = (hash ^ hash >>> 32 ^ row[column]) * 0x9e3779b97f4a7c15L;
            }
            agreeing += counts.merge(hash, 1, Integer::sum) - 1;
        }
        double pairs = Math.max(1, rows.size() * (rows.size() - 1.0) / 2);
        return Math.max(1, terms / (1 + (terms - 1.0) * agreeing / pairs));
    }
}
