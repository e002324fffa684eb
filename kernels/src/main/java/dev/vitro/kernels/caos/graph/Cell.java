package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Value;

/** What a piece of the program finds at the cell that it runs on. */
interface Cell {
    /** A field as it is stored, with truths as integers, at an offset along the program's axes. */
    Node read(int field, Value.Direction offset);

    Node position(int axis);

    Node timestep();
}
