package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Symbol;

/** Something stored that code may change beyond its own cell or agent. */
public sealed interface Slot {
    /** The field with this number, which may be a {@link Bin}'s. */
    record OfCell(int field) implements Slot {}

    /** The value with this number of an agent. */
    record OfAgent(Symbol.Kind kind, int value) implements Slot {}
}
