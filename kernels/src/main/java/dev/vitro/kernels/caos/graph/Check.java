package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Fault;

/** A fault, and the truth of its happening at a cell. */
public record Check(Node failed, Fault fault) {}
