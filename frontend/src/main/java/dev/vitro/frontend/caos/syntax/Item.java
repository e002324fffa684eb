package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A declaration or a section, as written. */
public sealed interface Item {
    /** Its first word. */
    Word keyword();

    Stage stage();

    /** The names that it declares for the rest of the program. */
    List<Word> names();

    /** The parts of a program, in the order in which they come. */
    enum Stage {
        DECLARATIONS,
        GRID,
        CELL,
        AGENTS,
        INITS,
        BEHAVIOURS,
        OBSERVERS,
        ANYWHERE
    }

    /** Declares one name, and by default may stand anywhere before its use. */
    sealed interface Definition extends Item {
        Word name();

        @Override
        default Stage stage() {
            return Stage.ANYWHERE;
        }

        @Override
        default List<Word> names() {
            return List.of(name());
        }
    }

    /** Declares no name. */
    sealed interface Section extends Item {
        @Override
        default List<Word> names() {
            return List.of();
        }
    }

    /** An enum's value or a kind of agent, with the colour that follows it. */
    record Coloured(Word name, Optional<Word> colour) {}

    record Enumeration(Word keyword, Word name, List<Coloured> values) implements Item {
        @Override
        public Stage stage() {
            return Stage.DECLARATIONS;
        }

        @Override
        public List<Word> names() {
            List<Word> names = new ArrayList<>(List.of(name));
            values.forEach(value -> names.add(value.name));
            return names;
        }
    }

    record Constants(Word keyword, List<Declarator> declarators) implements Item {
        @Override
        public Stage stage() {
            return Stage.ANYWHERE;
        }

        @Override
        public List<Word> names() {
            return Declarator.names(declarators);
        }
    }

    record Globals(Word keyword, List<Declarator> declarators) implements Item {
        @Override
        public Stage stage() {
            return Stage.DECLARATIONS;
        }

        @Override
        public List<Word> names() {
            return Declarator.names(declarators);
        }
    }

    record Parameter(Word keyword, String description, Word type, Word name, Expression value) implements Definition {
        @Override
        public Stage stage() {
            return Stage.DECLARATIONS;
        }
    }

    /** A table whose values a file supplies. */
    record Dataset(Word keyword, String description, Word type, Word name, List<Optional<Expression>> dimensions)
            implements Definition {
        @Override
        public Stage stage() {
            return Stage.DECLARATIONS;
        }
    }

    record Extern(Word keyword, Word type, Word name, List<Word> argumentTypes) implements Definition {}

    record Routine(Word type, Word name, List<Argument> arguments, Statement.Block body) implements Definition {
        @Override
        public Word keyword() {
            return type;
        }
    }

    record Argument(Word type, Word name) {}

    record Length(Word keyword, Expression value) implements Section {
        @Override
        public Stage stage() {
            return Stage.DECLARATIONS;
        }
    }

    record Grid(Word keyword, Optional<Word> hex, List<Axis> axes) implements Item {
        @Override
        public Stage stage() {
            return Stage.GRID;
        }

        @Override
        public List<Word> names() {
            List<Word> names = new ArrayList<>();
            for (Axis axis : axes) {
                names.addAll(List.of(axis.name, axis.lower, axis.upper));
            }
            return names;
        }
    }

    /** Without a first coordinate, the bound is the extent; with one, it is the last coordinate. */
    record Axis(
            Word name,
            Optional<Expression> first,
            Expression bound,
            Word lower,
            Word upper,
            Word boundary,
            Span span) {}

    record Cell(Word keyword, List<Declarator> attributes) implements Item {
        @Override
        public Stage stage() {
            return Stage.CELL;
        }

        @Override
        public List<Word> names() {
            return Declarator.names(attributes);
        }
    }

    record Agent(Word keyword, Word name, Optional<Word> colour, List<Declarator> attributes) implements Definition {
        @Override
        public Stage stage() {
            return Stage.AGENTS;
        }
    }

    record Let(Word keyword, Word type, Word name, Expression value) implements Definition {}

    record Pick(Word keyword, Expression count, Optional<Expression> guard) {}

    record Init(Word keyword, List<Word> edges, Optional<Pick> pick, Statement.Block body) implements Section {
        @Override
        public Stage stage() {
            return Stage.INITS;
        }
    }

    /** The words are those before the body: a kind, {@code sequential}, or both. */
    record Behaviour(Word keyword, List<Word> words, Statement.Block body) implements Section {
        @Override
        public Stage stage() {
            return Stage.BEHAVIOURS;
        }
    }

    /** {@code init global} or {@code behaviour global}. */
    record GlobalSection(Word keyword, Word global, Optional<Word> kind, Statement.Block body) implements Section {
        @Override
        public Stage stage() {
            return keyword.text().equals("init") ? Stage.INITS : Stage.BEHAVIOURS;
        }
    }

    record Observe(
            Word keyword,
            Optional<Word> kind,
            boolean everyCell,
            Word name,
            Expression when,
            Optional<Entry> key,
            List<Entry> entries)
            implements Section {
        @Override
        public Stage stage() {
            return Stage.OBSERVERS;
        }
    }

    record Entry(Word type, Word name, Expression value) {}

    record Show(Word keyword, Expression value) implements Section {
        @Override
        public Stage stage() {
            return Stage.OBSERVERS;
        }
    }

    record Until(Word keyword, Expression condition, Optional<Word> message) implements Section {
        @Override
        public Stage stage() {
            return Stage.OBSERVERS;
        }
    }
}
