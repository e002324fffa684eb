package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Declaration;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.kernels.gamma.plan.Catalog;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;

/** The multiset of the reference engine, with an index on each part of its terms. */
final class ReferenceMemory {
    /** What a distinct term costs with its entries in the maps, for each of its parts and once more. */
    private static final int BYTES_A_PART = 320;

    /** The terms of an arity that have this constant as a part; with part -1, all of them. */
    private record Key(int arity, int part, Constant constant) {}

    /** A term of a declared relation without its value. The arity tells {@code d} from {@code d[1]}. */
    private record SetKey(int arity, List<Constant> parts) {}

    /** A set from which a member can be drawn by number. */
    private static final class Bucket {
        final List<Term> terms = new ArrayList<>();
        final Map<Term, Integer> places = new HashMap<>();

        void add(Term term) {
            places.put(term, terms.size());
            terms.add(term);
        }

        void remove(Term term) {
            Term last = terms.get(terms.size() - 1);
            terms.set(places.get(term), last);
            places.put(last, places.get(term));
            places.remove(term);
            terms.remove(terms.size() - 1);
        }
    }

    private final Program program;
    private final Catalog catalog;
    private final List<Catalog.Shape> shapes;
    private final Map<Term, Long> copies = new LinkedHashMap<>();
    private final Map<Key, Bucket> buckets = new HashMap<>();
    private final Map<SetKey, Term> members = new HashMap<>();
    private final Map<Catalog.Shape, Long> counts = new LinkedHashMap<>();
    private long room = Result.room();

    ReferenceMemory(Program program, Catalog catalog) {
        this.program = program;
        this.catalog = catalog;
        shapes = catalog.shapes();
    }

    boolean hasRoomFor(double terms) {
        return terms * BYTES_A_PART <= room;
    }

    long copies(Term term) {
        return copies.getOrDefault(term, 0L);
    }

    Map<Catalog.Shape, Long> counts() {
        return new LinkedHashMap<>(counts);
    }

    void forEach(BiConsumer<Term, Long> sink) {
        copies.forEach(sink);
    }

    boolean hasDeclarations() {
        return !program.declarations().isEmpty();
    }

    boolean isDeclared(Term term) {
        return declaration(term).isPresent();
    }

    /** Whether adding the term would change the memory. */
    boolean takes(Term term) {
        Optional<Declaration> declared = declaration(term);
        Term held = declared.map(set -> members.get(key(set, term))).orElse(null);
        return held == null || declared.get().replaces(term, held);
    }

    /** Gives whether the memory changed. */
    boolean add(Term term) {
        if (!takes(term)) {
            return false;
        }
        declaration(term).map(set -> members.put(key(set, term), term)).ifPresent(worse -> change(worse, -1));
        change(term, 1);
        return true;
    }

    void remove(Term term) {
        declaration(term).ifPresent(set -> members.remove(key(set, term)));
        change(term, -1);
    }

    /** Whether some term fits a pattern of constants and {@link Expr#ANY}. */
    boolean has(Pattern sought) {
        return candidates(sought, new Constant[0]).stream()
                .anyMatch(term -> !term.equals(Term.FROZEN)
                        && IntStream.rangeClosed(0, term.arity())
                                .allMatch(part -> sought.parts().get(part) instanceof Expr.Any
                                        || sought.parts()
                                                .get(part)
                                                .equals(term.parts().get(part))));
    }

    /** Distinct terms, among them all that fit the pattern. Variables without values are null. Valid until the next change. */
    List<Term> candidates(Pattern pattern, Constant[] variables) {
        Constant[] known = new Constant[pattern.parts().size()];
        boolean ground = true;
        Bucket fewest = buckets.get(new Key(pattern.arity(), -1, null));
        for (int part = 0; part < known.length && fewest != null; part++) {
            Expr written = pattern.parts().get(part);
            known[part] = written instanceof Expr.Variable variable
                    ? variables[variable.index()]
                    : written instanceof Constant constant ? constant : null;
            ground &= known[part] != null;
            Bucket bucket = known[part] == null ? fewest : buckets.get(new Key(pattern.arity(), part, known[part]));
            fewest = bucket == null || bucket.terms.size() < fewest.terms.size() ? bucket : fewest;
        }
        if (fewest == null || !ground) {
            return fewest == null ? List.of() : fewest.terms;
        }
        Term only = new Term(List.of(known));
        return copies.containsKey(only) ? List.of(only) : List.of();
    }

    private Optional<Declaration> declaration(Term term) {
        return program.declarationOf(term.parts().get(0));
    }

    private static SetKey key(Declaration set, Term term) {
        return new SetKey(term.arity(), set.key(term));
    }

    private void change(Term term, int by) {
        long count = copies.merge(term, (long) by, Long::sum);
        counts.merge(shapes.get(catalog.table(term.parts().get(0), term.arity())), (long) by, Long::sum);
        room -= by * Result.bytesPerTerm(term.parts().size());
        if (count == (by > 0 ? 1 : 0)) {
            room -= (long) by * BYTES_A_PART * (term.parts().size() + 1);
            for (int part = -1; part <= term.arity(); part++) {
                Key key = new Key(
                        term.arity(), part, part < 0 ? null : term.parts().get(part));
                if (by > 0) {
                    buckets.computeIfAbsent(key, unused -> new Bucket()).add(term);
                } else if (buckets.get(key).terms.size() == 1) {
                    buckets.remove(key);
                } else {
                    buckets.get(key).remove(term);
                }
            }
        }
        if (count == 0) {
            copies.remove(term);
        }
    }
}
