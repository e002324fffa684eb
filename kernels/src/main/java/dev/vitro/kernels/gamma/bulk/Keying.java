package dev.vitro.kernels.gamma.bulk;

import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Range;
import dev.vitro.kernels.gamma.plan.Reaction;
import java.util.List;
import java.util.Optional;

/** Says that some rows hold one term for each value of the key's columns, and what becomes of a second. */
public record Keying(RowFormat format, List<Integer> key, Conflict conflict) {
    /** With more words, a key has too many possible values to give each a slot. */
    private static final int MOST_DIRECT_WORDS = 4;

    public sealed interface Conflict {}

    /** The second term is dropped. */
    public record Distinct() implements Conflict {}

    /** The term with the least or the greatest last column stays. */
    public record Best(boolean greatest) implements Conflict {}

    /** A reaction of two slots makes one term of them. */
    public record Merge(Reaction reaction) implements Conflict {}

    public boolean isDistinct() {
        return conflict instanceof Distinct;
    }

    /** The values of each of the key's words, if a key can be numbered by them. */
    public Optional<List<Range>> digits() {
        List<Domain> varying = key.stream()
                .filter(column -> format.words(column) > 0)
                .map(format.columns()::get)
                .toList();
        return varying.size() <= MOST_DIRECT_WORDS
                        && varying.stream().allMatch(domain -> domain.width() == Integer.BYTES && !domain.isMixed())
                ? Optional.of(varying.stream().map(Domain::bits).toList())
                : Optional.empty();
    }
}
