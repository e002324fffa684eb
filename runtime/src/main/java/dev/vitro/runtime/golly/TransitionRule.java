package dev.vitro.runtime.golly;

/** A transition function, which writes its own parts of a CAOS program. */
sealed interface TransitionRule permits LifeLike, LargerThanLife, RuleTree {
    int MOST_STATES = 256;

    States states();

    /** How far it reads along an axis. */
    default int reach() {
        return 1;
    }

    default boolean isHexagonal() {
        return false;
    }

    /** The constants and functions that its statements use. */
    String declarations();

    /** The body of the {@code behaviour}, not indented. */
    String statements();
}
