package dev.vitro.runtime.gamma.distributed;

import java.util.Set;

/** Says at which site each term of some tables belongs. The terms of other tables stay where they are. */
sealed interface Arrangement {
    boolean moves(int table);

    /** The site for a row, given how many of its table's terms came before it here, and the share that is of them all. */
    int site(Batch batch, int row, double position);

    /** Whether it is known without looking that nothing leaves a site. */
    default boolean keepsAllAt(int site) {
        return false;
    }

    /** The first site takes all the terms. */
    record Gathered(Set<Integer> tables) implements Arrangement {
        @Override
        public boolean moves(int table) {
            return tables.contains(table);
        }

        @Override
        public int site(Batch batch, int row, double position) {
            return 0;
        }

        @Override
        public boolean keepsAllAt(int site) {
            return site == 0;
        }
    }

    /** Every site takes an even stretch of what each has. */
    record Scattered(int sites) implements Arrangement {
        @Override
        public boolean moves(int table) {
            return true;
        }

        @Override
        public int site(Batch batch, int row, double position) {
            return (int) (position * sites);
        }
    }

    /** Terms fall into groups by the hash of some columns, which are null for a table that stays, and each group has a site. */
    record Hashed(int[][] columns, int[] sites) implements Arrangement {
        @Override
        public boolean moves(int table) {
            return columns[table] != null;
        }

        @Override
        public int site(Batch batch, int row, double position) {
            return sites[(int) (batch.hash(row, columns[batch.table()]) % sites.length)];
        }
    }
}
