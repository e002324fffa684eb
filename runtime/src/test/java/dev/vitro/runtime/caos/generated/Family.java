package dev.vitro.runtime.caos.generated;

/** A kind of generated program. */
public enum Family {
    /** Bools, enums and small integers, as bit planes need. */
    FINITE,
    /** Any integers and reals, in operations that every device rounds alike. */
    GENERAL,
    /** The same, with agents. */
    AGENTS,
    /** Loops too long to unroll, large arrays and large sets; some programs are finite and some have agents. */
    LOOPS,
    /** General programs in single precision, some with agents. */
    SINGLE,
    /** Sequential sections, most with agents, on grids that may be large enough for tiles and margins. */
    SEQUENTIAL,

    /** Globals and their sections, picks, mirrors, and {@code let}s that neighbours share; some have agents. */
    GLOBALS
}
