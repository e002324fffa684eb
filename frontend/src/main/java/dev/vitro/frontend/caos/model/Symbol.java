package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something that a program declares and names. Its span makes it distinct from its namesakes. Those that hold code
 * compare by identity, which stays quick however much code they reach.
 */
public sealed interface Symbol {
    String name();

    /** A function, a table or a {@code let}: a name for code, which is written out wherever it is used. */
    sealed interface Defined extends Symbol {
        List<? extends Construct> code();
    }

    /** Set at the start of a run. The default is an expression over constants and earlier parameters. */
    record Parameter(String name, Type type, String description, Expr defaultValue, Span span) implements Symbol {
        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return span.start();
        }
    }

    /** A constant array; the elements are expressions over constants and parameters, with the last index fastest. */
    record Table(String name, Type type, List<Integer> shape, List<Expr> elements, Span span) implements Defined {
        @Override
        public List<? extends Construct> code() {
            return elements;
        }

        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return span.start();
        }
    }

    /**
     * A read-only table whose values a file supplies when a run starts.
     *
     * @param rows its first length, unless the file decides that
     * @param rowShape its other lengths
     */
    record Dataset(String name, Type type, OptionalInt rows, List<Integer> rowShape, String description, Span span)
            implements Symbol {
        /** With this first length. */
        public List<Integer> shape(int length) {
            return Stream.concat(Stream.of(length), rowShape.stream()).toList();
        }

        /** As it is declared, such as {@code rain[]}. */
        @Override
        public String toString() {
            return name + "[" + (rows.isPresent() ? rows.getAsInt() : "") + "]"
                    + rowShape.stream().map(length -> "[" + length + "]").collect(Collectors.joining());
        }
    }

    /** Something assignable: one value, or an array of {@code length} values. */
    sealed interface Variable extends Symbol {
        Type type();

        OptionalInt length();

        default int elements() {
            return length().orElse(1);
        }
    }

    record Attribute(String name, Type type, OptionalInt length, Span span) implements Variable {}

    /** One value, or an array, for the whole run. It starts with these expressions over constants and parameters, or else with zeros. */
    record Global(String name, Type type, OptionalInt length, List<Expr> initial, Span span) implements Variable {
        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return span.start();
        }
    }

    /** A local, a loop's variable or a function's argument. */
    record Local(String name, Type type, OptionalInt length, Span span) implements Variable {}

    /** A {@code let}: a value computed from the cell at which it is read, and from that cell's neighbours. */
    record Derived(String name, Expr definition, Span span) implements Defined {
        @Override
        public List<? extends Construct> code() {
            return List.of(definition);
        }

        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return span.start();
        }
    }

    /** A function whose every path ends in a return. It is pure, unless it is one use of a built-in draw. */
    record Routine(String name, Type type, List<Local> arguments, Stmt body, Span span) implements Defined {
        @Override
        public List<? extends Construct> code() {
            return List.of(body);
        }

        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return span.start();
        }
    }

    /** A kind of agent, with its position among the program's. */
    record Kind(String name, int number, Optional<Colour> colour, List<Attribute> attributes, Span span)
            implements Symbol {
        /** The agent whose code is running. */
        public Agent self() {
            return new Agent("self", this, span);
        }

        /** The number of values that an agent stores. */
        public int values() {
            return attributes.stream().mapToInt(Attribute::elements).sum();
        }

        /** The position, among an agent's values, of an attribute's first. */
        public int positionOf(Attribute attribute) {
            return attributes.stream()
                    .takeWhile(other -> other != attribute)
                    .mapToInt(Attribute::elements)
                    .sum();
        }

        @Override
        public boolean equals(Object other) {
            return this == other;
        }

        @Override
        public int hashCode() {
            return number;
        }
    }

    /** {@code self}, or the variable of a loop over agents. */
    record Agent(String name, Kind kind, Span span) implements Symbol {}

    /** A function in a linked OpenCL file. */
    record Linked(String name, Type type, List<Type> arguments, Span span) implements Symbol {}
}
