package dev.vitro.runtime.caos.generated;

/** A kind of generated program. */
public enum Family {
    /** Bools, enums and small integers, as bit planes need. */
    FINITE,
    /** Any integers and reals, in operations that every device rounds alike. */
    GENERAL,
    /** The same, with agents. */
    AGENTS
}
