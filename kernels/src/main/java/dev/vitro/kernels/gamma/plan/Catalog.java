package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Says which table holds a term. Each relation that the program names has one for each arity, unless some filter or
 * product of that arity has a variable relation: then they share one. {@code frozen} is always alone.
 */
public final class Catalog {
    public static final int FROZEN = 0;

    /** A table for one relation or, without it, for all others of that arity. */
    public record Shape(Optional<Constant> relation, int arity) {
        public boolean isFrozen() {
            return arity == 0 && relation.equals(Optional.of(Constant.FROZEN));
        }

        @Override
        public String toString() {
            String name = relation.map(Constant::toString).orElse("_");
            return arity == 0 ? name : name + "[" + String.join(", ", Collections.nCopies(arity, "_")) + "]";
        }
    }

    private final Map<Shape, Integer> tables = new LinkedHashMap<>();

    public Catalog(Program program, Collection<Integer> aritiesOfInput) {
        List<Pattern> patterns = program.patterns();
        Set<Integer> shared = new HashSet<>();
        for (Pattern pattern : patterns) {
            if (!(pattern.relation() instanceof Constant)) {
                shared.add(pattern.arity());
            }
        }
        add(Optional.of(Constant.FROZEN), 0);
        for (Pattern pattern : patterns) {
            boolean alone = !shared.contains(pattern.arity());
            add(alone ? Optional.of((Constant) pattern.relation()) : Optional.empty(), pattern.arity());
        }
        aritiesOfInput.forEach(arity -> add(Optional.empty(), arity));
    }

    /** By table. */
    public List<Shape> shapes() {
        return List.copyOf(tables.keySet());
    }

    public int table(Expr relation, int arity) {
        Integer own =
                relation instanceof Constant constant ? tables.get(new Shape(Optional.of(constant), arity)) : null;
        return own != null ? own : tables.get(new Shape(Optional.empty(), arity));
    }

    Plan.Atom atom(Pattern pattern) {
        return new Plan.Atom(table(pattern.relation(), pattern.arity()), pattern);
    }

    private void add(Optional<Constant> relation, int arity) {
        tables.putIfAbsent(new Shape(relation, arity), tables.size());
    }
}
