package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Symbol;

/** Something stored that code may change beyond its own cell or agent. */
public sealed interface Slot {
    /** The field with this number. */
    record OfCell(int field) implements Slot {}

    /** What a {@link Turn} finds of a cell's agents, which it only reads. */
    record OfBin(Bin bin) implements Slot {}

    /** The value with this number of an agent. */
    record OfAgent(Symbol.Kind kind, int value) implements Slot {}
}
