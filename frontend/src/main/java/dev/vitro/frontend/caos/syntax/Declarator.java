package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Optional;

/**
 * One constant, attribute or local being declared.
 *
 * @param dimensions for each pair of brackets, the length if one is written between them
 */
public record Declarator(
        Word type, Word name, List<Optional<Expression>> dimensions, Optional<Initialiser> initialiser) {
    public sealed interface Initialiser {
        /** In the order in which they are written. */
        List<Expression> values();
    }

    public record Single(Expression value) implements Initialiser {
        @Override
        public List<Expression> values() {
            return List.of(value);
        }
    }

    public record Several(List<Initialiser> elements, Span span) implements Initialiser {
        @Override
        public List<Expression> values() {
            return elements.stream()
                    .flatMap(element -> element.values().stream())
                    .toList();
        }
    }

    public boolean array() {
        return !dimensions.isEmpty();
    }

    public List<Expression> values() {
        return initialiser.map(Initialiser::values).orElse(List.of());
    }

    static List<Word> names(List<Declarator> declarators) {
        return declarators.stream().map(Declarator::name).toList();
    }
}
