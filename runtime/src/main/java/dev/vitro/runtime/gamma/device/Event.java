package dev.vitro.runtime.gamma.device;

/** What a device counts, to show which paths a run took. */
enum Event {
    ROUND,
    /** Rounds that the device opened by itself. */
    QUEUED_ROUNDS,
    RESUMED_SEARCH,
    STRIDED_PASS,
    /** A local block in which something fired, by where its terms came from. */
    LOCAL_GENERATED,
    LOCAL_STORED,
    ENUMERATION,
    DELEGATION,
    SORT,
    BACKLOG_ORDERED,
    REPLANNED,
    SHARED_SEARCH
}
