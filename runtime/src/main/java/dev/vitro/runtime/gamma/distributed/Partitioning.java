package dev.vitro.runtime.gamma.distributed;

import dev.vitro.runtime.gamma.terms.Terms;
import java.util.Set;

/** Says to which shard each term of some tables goes. The terms of other tables stay where they are. */
sealed interface Partitioning {
    boolean moves(int table);

    /** @param turn rises by one from each term to the next */
    int shard(int table, Terms terms, int row, long turn);

    /** The first shard takes all the terms, and whatever {@code @init} has yet to make. */
    record Gather(Set<Integer> tables) implements Partitioning {
        @Override
        public boolean moves(int table) {
            return tables.contains(table);
        }

        @Override
        public int shard(int table, Terms terms, int row, long turn) {
            return 0;
        }
    }

    /** The shards take the terms in turn. */
    record RoundRobin(int shards) implements Partitioning {
        @Override
        public boolean moves(int table) {
            return true;
        }

        @Override
        public int shard(int table, Terms terms, int row, long turn) {
            return (int) (turn % shards);
        }
    }

    /**
     * Terms fall into buckets by the hash of some columns.
     *
     * @param columns by table; null for one that stays
     * @param shards by bucket
     */
    record Hash(int[][] columns, int[] shards) implements Partitioning {
        @Override
        public boolean moves(int table) {
            return columns[table] != null;
        }

        @Override
        public int shard(int table, Terms terms, int row, long turn) {
            long hash = 0;
            for (int column : columns[table]) {
                hash += terms.column(column).bits(row)
                        + terms.column(column).kind(row).ordinal();
                hash *= 0x9e3779b97f4a7c15L;
                hash = (hash ^ hash >>> 29) * 0xbf58476d1ce4e5b9L;
            }
            return shards[(int) ((hash >>> 32) % shards.length)];
        }
    }
}
