package dev.vitro.frontend.source;

import java.util.List;

/** A program that has no errors, and the warnings about it. */
public record Checked<P>(P program, List<Diagnostic> warnings) {}
