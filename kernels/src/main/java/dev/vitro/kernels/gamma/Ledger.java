package dev.vitro.kernels.gamma;

import dev.vitro.kernels.gamma.plan.Plan;

/**
 * The ints through which the host and the kernels tell each other how a store stands: the entries, a count of firings
 * for each reaction, then each table's fields.
 */
public record Ledger(int reactions, int tables) {
    public enum Entry {
        STATUS,
        /** The table that is full, or else the role that was searching. */
        DETAIL,
        /** The row of the driver that was stopped, and the state that it had. */
        STOPPED_ROW,
        STOPPED_STATE,
        /** Probes. */
        SPENT,
        DRIVES,
        /** Turns since the rings were last empty. */
        HOT_TURNS,
        /** The table at which the next slice starts. */
        NEXT_TABLE,
        /** The reactions of the last drive. */
        STREAK,
        /** How far through its share of the source a vessel got. */
        FED,
        /** How many terms it took from there. */
        TAKEN,
        /** The least work item that met a fault. */
        FAULTY,
        /** Searches that a round has put off. */
        PUT_OFF
    }

    public enum Field {
        /** In its bank, in units of {@link Layout#PADDING} bytes. */
        OFFSET,
        CAPACITY_BITS,
        /** Rows, live or dead. */
        COUNT,
        LIVE,
        /** The rows that the indexes know of. */
        LINKED,
        /** The ring of new drivers. */
        FRONT,
        QUEUED,
        /** The backlog: the rows from the cursor up to the fence may be waiting to drive. */
        CURSOR,
        FENCE,
        /** The rows that the summaries know of, and how often one has been loosened. */
        COVERED,
        WIDENED,
        /** Probes that a tidy would have saved. */
        WASTE,
        /** The state of rows that are added in bulk. */
        MARK,
        /** A bit for each of the table's first 31 roles. */
        EXCUSED
    }

    /** Why a slice ended. */
    public enum Status {
        BUSY,
        RESTING,
        /** Out of probes, in a drive that had fired. */
        PAUSED,
        /** Out of probes, in a drive that had not. */
        TOO_LONG,
        /** It found a match, but may fire no more. */
        LIMITED,
        FULL,
        UNTIDY,
        FAULT
    }

    public Ledger(Plan plan) {
        this(plan.reactions().size(), plan.tables().size());
    }

    public int fired(int reaction) {
        return Entry.values().length + reaction;
    }

    public int field(int table, Field field) {
        return fired(reactions) + table * Field.values().length + field.ordinal();
    }

    public int size() {
        return field(tables, Field.OFFSET);
    }

    /** A round counts, in this order, the firings of each reaction, each table's new rows, and its new drivers. */
    public int rowStream(int table) {
        return reactions + table;
    }

    public int driverStream(int table) {
        return rowStream(tables) + table;
    }

    public int streams() {
        return driverStream(tables);
    }
}
