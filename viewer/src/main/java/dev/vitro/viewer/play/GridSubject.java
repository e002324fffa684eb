package dev.vitro.viewer.play;

/** A subject that has cells. */
public sealed interface GridSubject extends Subject permits CaosRun, Replay {
    Renderer renderer();

    long timestep();
}
