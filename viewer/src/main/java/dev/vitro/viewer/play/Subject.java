package dev.vitro.viewer.play;

/** What the window shows: a program that runs, or a snapshot that is replayed. Only the player's thread uses it. */
public sealed interface Subject extends AutoCloseable permits LiveRun, GridSubject {
    Status.Unit unit();

    long position();

    /** About how far the end is from the start, by which the first speed is chosen. */
    long length();

    /** Goes about this much further, or less if that would take long. */
    void advance(long amount);

    boolean isOver();

    /** Prepares to play again after the end, and says whether it can. */
    boolean goOn();

    void reset();

    Scene scene(Look look);

    @Override
    void close();
}
