package dev.vitro.kernels.caos.graph;

/** What a piece of the program finds at the cell that it runs on. */
interface CellInputs {
    /** A field as it is stored, with truths as integers, at an offset along the program's axes. */
    Node read(int field, DirectionTable offset);

    Node position(int axis);

    Node timestep();
}
