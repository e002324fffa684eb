package dev.vitro.runtime.cli;

/** How a command ended; the ordinal is the process's exit code. */
public enum ExitCode {
    DONE,
    /** The run failed. */
    FAILED,
    /** A wrong program, option or input file. */
    REFUSED,
    /** Stopped at a limit, or interrupted. */
    STOPPED
}
