package dev.vitro.frontend.caos.model;

/** The largest programs that Vitro accepts. Anything past these is refused before it costs time or memory. */
public final class Limits {
    /** Every observation takes a copy of them. */
    public static final int GLOBAL_VALUES = 4096;

    public static final int RANK = 16;

    /** Kinds of agent, each of which adds to the arguments of the kernels. */
    public static final int KINDS = 16;

    /** Cells from the centre along one axis. */
    public static final int REACH = 1024;

    /** Elements of an array or a table, and values that one cell stores. */
    public static final int ARRAY_LENGTH = 1 << 16;

    /** Values of a table that a file supplies. */
    public static final int DATASET_VALUES = 1 << 24;

    /** Cells along one axis. */
    public static final int EXTENT = 1 << 30;

    public static final int RANGE_MEMBERS = 1 << 24;

    public static final int NEIGHBOURHOOD_MEMBERS = 2_000_000;

    /** Operations of a section, with every function and {@code let} written out. A loop's body counts once. */
    public static final int WRITTEN_OPERATIONS = 2_000_000;

    /** Operations of a section for one cell, over all the turns of its loops; more would look like a hang. */
    public static final long EXECUTED_OPERATIONS = 1L << 32;

    /** Turns of a {@code while} for one cell, after which it is taken to be endless. */
    public static final int TURNS = 10_000_000;

    /** Operations to work out all of a program's constants. */
    public static final int CONSTANT_OPERATIONS = 50_000_000;

    /** Levels of nesting, with every function and {@code let} written out. */
    public static final int DEPTH = 1200;

    private Limits() {}
}
