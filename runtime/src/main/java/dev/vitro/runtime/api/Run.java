package dev.vitro.runtime.api;

import java.nio.file.Path;

/** A program's state on its devices, which the caller advances, from one thread at a time. */
public sealed interface Run extends AutoCloseable permits Simulation, Solution {
    /** Goes on to the end. */
    void run();

    /** Whether advancing it has found the end. */
    boolean isOver();

    /** Where it runs, and what it has done since it was opened. */
    Outcome outcome();

    /** Saves it for {@link Settings#resume}, in a folder that holds no other run's checkpoint. */
    void checkpoint(Path folder);

    /** Frees the devices' memory. */
    @Override
    void close();
}
