package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Optional;

/** A declaration or a section, as written. */
public sealed interface Item {
    /** Its first word. */
    Word keyword();

    record Enumeration(Word keyword, Word name, List<Word> values) implements Item {}

    record Constants(Word keyword, List<Declarator> declarators) implements Item {}

    record Parameter(Word keyword, String description, Word type, Word name, Term value) implements Item {}

    record Extern(Word keyword, Word type, Word name, List<Word> argumentTypes) implements Item {}

    record Routine(Word type, Word name, List<Argument> arguments, Statement.Block body) implements Item {
        @Override
        public Word keyword() {
            return type;
        }
    }

    record Argument(Word type, Word name) {}

    record Length(Word keyword, Term value) implements Item {}

    record Grid(Word keyword, List<Axis> axes) implements Item {}

    /** Without a first coordinate, the bound is the extent; with one, it is the last coordinate. */
    record Axis(Word name, Optional<Term> first, Term bound, Word lower, Word upper, boolean cyclic, Span span) {}

    record Cell(Word keyword, List<Declarator> attributes) implements Item {}

    record Agent(Word keyword, Word name, List<Declarator> attributes) implements Item {}

    record Let(Word keyword, Word type, Word name, Term value) implements Item {}

    record Init(Word keyword, List<Word> edges, Statement.Block body) implements Item {}

    record Behaviour(Word keyword, Optional<Word> kind, Statement.Block body) implements Item {}

    record Observe(Word keyword, Optional<Word> kind, boolean everyCell, Word name, Term when, List<Entry> entries)
            implements Item {}

    record Entry(Word type, Word name, Term value) {}

    record Until(Word keyword, Term condition) implements Item {}
}
