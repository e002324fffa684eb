package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Span;
import java.util.List;

/** What {@code foreach}, {@code forone} and {@code choose} range over. */
public sealed interface ValueSet {
    /** A {@code foreach} evaluates all the members before its first turn; the others evaluate the one they pick. */
    record Listed(List<Expr> members) implements ValueSet {}

    /** A set that constants and parameters decide. */
    sealed interface Fixed extends ValueSet {
        Span span();
    }

    /** The integers between two bounds, both included. */
    record Interval(Expr first, Expr last, Span span) implements Fixed {}

    record Neighbourhood(Metric metric, Expr radius, Span span) implements Fixed {}

    enum Metric {
        MOORE,
        NEUMANN
    }
}
