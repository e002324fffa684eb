package dev.vitro.kernels.gamma;

import dev.vitro.kernels.gamma.plan.Plan;

/**
 * The ints through which the host and the kernels tell each other how a store stands: the entries, each reaction's
 * firings, each one's probes, then each table's fields.
 */
public record ControlBlock(int reactions, int tables) {
    public enum Entry {
        STATUS,
        /** The table that is full, or else the role that was searching. */
        DETAIL,
        /** The row of the driver that was stopped, and the state that it had. */
        STOPPED_ROW,
        STOPPED_STATE,
        PROBES,
        DRIVES,
        /** Turns since the rings were last empty. */
        QUEUE_TURNS,
        /** The table at which the next slice starts. */
        NEXT_TABLE,
        LAST_DRIVE_REACTIONS,
        /** How many places of its share a local block got through, and how many terms it took from them. */
        READ,
        TAKEN,
        /** The least place at which a kernel met a fault. */
        FIRST_FAULT,
        /** Searches of a round that have run out of probes. */
        SUSPENDED,
        /** The {@link Phase} of the present round, the table of its drivers, and how many it takes from where. */
        PHASE,
        ROUND_TABLE,
        ROUND_SIZE,
        FROM_BACKLOG,
        /** The halves of the worst rank that drives in it; see {@code BestFirst}. */
        BAR_LOW,
        BAR_HIGH,
        /** The rounds that have been completed since the host opened one, and about how many matches they found. */
        ROUNDS,
        MATCHES
    }

    /** How a round stands. The kernels that are queued do nothing unless it is open. */
    public enum Phase {
        OPEN,
        /** Some of its searches must be resumed. */
        SEARCHING,
        /** Its winners wait for tables to grow by their {@link Field#WANTED_ROWS}. */
        NO_ROOM,
        CLOSED
    }

    public enum Field {
        /** In its buffer, in units of {@link Layout#PADDING} bytes. */
        OFFSET,
        CAPACITY_BITS,
        /** Live or dead. */
        ROWS,
        LIVE,
        /** The rows that the indexes know of. */
        INDEXED,
        /** The ring buffer of new drivers. */
        FRONT,
        QUEUED,
        /** About so many drivers at the ring's front are the best; see {@code BestFirst}. */
        DUE,
        /** The rows that may be waiting to drive. */
        BACKLOG_START,
        BACKLOG_END,
        /** The rows that the summaries know of, and how often one has been widened. */
        SUMMARISED,
        WIDENED,
        /** Those that a rebuild would have saved. */
        WASTED_PROBES,
        /** The state of rows that are added in bulk. */
        BULK_STATE,
        /** A bit for each of the table's first 31 roles. */
        DELEGATED_ROLES,
        WANTED_ROWS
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
        NEEDS_REBUILD,
        FAULT
    }

    private static final int ENTRIES = Entry.values().length;
    static final int FIELDS = Field.values().length;

    public ControlBlock(Plan plan) {
        this(plan.reactions().size(), plan.tables().size());
    }

    public int fired(int reaction) {
        return ENTRIES + reaction;
    }

    public int probes(int reaction) {
        return fired(reactions) + reaction;
    }

    public int field(int table, Field field) {
        return probes(reactions) + table * FIELDS + field.ordinal();
    }

    public int size() {
        return field(tables, Field.OFFSET);
    }

    /** A round's outputs are each reaction's firings, then each table's new rows, its drivers and its removed rows. */
    int rowOutput(int table) {
        return reactions + table;
    }

    int driverOutput(int table) {
        return rowOutput(tables) + table;
    }

    int removalOutput(int table) {
        return driverOutput(tables) + table;
    }

    public int outputs() {
        return removalOutput(tables);
    }
}
