package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Span;
import java.util.List;

/** What {@code foreach}, {@code forone} and {@code choose} range over. */
public sealed interface ValueSet extends Construct {
    @Override
    List<Expr> children();

    /** A {@code foreach} evaluates all the members before its first turn; the others evaluate the one they pick. */
    record Listed(List<Expr> members) implements ValueSet {
        @Override
        public List<Expr> children() {
            return members;
        }
    }

    /** A set that constants and parameters decide. */
    sealed interface Fixed extends ValueSet {
        Span span();

        /** The number of members, without listing them. */
        int size(Interpreter constants);

        /** The members, in the order in which a {@code foreach} visits them. */
        List<Value> members(Interpreter constants);
    }

    /** The integers between two bounds, both included. */
    record Interval(Expr first, Expr last, Span span) implements Fixed {
        @Override
        public List<Expr> children() {
            return List.of(first, last);
        }

        @Override
        public int size(Interpreter constants) {
            return FixedSets.intervalSize(
                    constants.value(first).asLong(), constants.value(last).asLong(), span);
        }

        @Override
        public List<Value> members(Interpreter constants) {
            return FixedSets.interval(constants.value(first).asLong(), size(constants));
        }
    }

    record Neighbourhood(Metric metric, Expr radius, int rank, Span span) implements Fixed {
        @Override
        public List<Expr> children() {
            return List.of(radius);
        }

        @Override
        public int size(Interpreter constants) {
            return FixedSets.neighbourhoodSize(this, constants.value(radius).asLong());
        }

        @Override
        public List<Value> members(Interpreter constants) {
            return FixedSets.neighbourhood(this, constants.value(radius).asLong());
        }
    }

    enum Metric {
        MOORE,
        NEUMANN,
        /** On two axes, where a step along both in the same sense is one step. */
        HEX
    }
}
