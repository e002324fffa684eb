package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Type;

/**
 * Eight bytes of a device's memory, with a value that all cells share. The program's globals come first.
 *
 * @param isTotal whether reductions leave it there, a real as wide as the device adds them
 */
public record UniformSlot(String name, Type.Basic type, boolean isTotal) {}
