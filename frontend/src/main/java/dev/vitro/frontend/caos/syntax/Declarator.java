package dev.vitro.frontend.caos.syntax;

import java.util.List;
import java.util.Optional;

/**
 * One constant, attribute or local being declared.
 *
 * @param length present if written between the array's brackets
 * @param listed whether the values stand in a list, as an array's do
 */
public record Declarator(
        Word type, Word name, boolean array, Optional<Expression> length, List<Expression> values, boolean listed) {
    static List<Word> names(List<Declarator> declarators) {
        return declarators.stream().map(Declarator::name).toList();
    }
}
