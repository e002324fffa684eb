package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Declaration;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Says which table holds a term. Each relation that the program names has one for each arity, unless some filter or
 * product of that arity has a variable relation: then they share one. {@code frozen} and the declared relations are
 * always alone.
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

    private final Map<Integer, Declaration> declarations = new HashMap<>();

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
        for (Declaration declaration : program.declarations()) {
            Optional<Constant> relation = Optional.of(declaration.relation());
            shapes().stream().filter(shape -> shape.relation.isEmpty()).forEach(shape -> add(relation, shape.arity));
            tables.forEach((shape, table) -> {
                if (shape.relation.equals(relation)) {
                    declarations.put(table, declaration);
                }
            });
        }
    }

    public Optional<Declaration> declaration(int table) {
        return Optional.ofNullable(declarations.get(table));
    }

    /** Those that may hold a term of the pattern. Only its own name stands for {@code frozen}. */
    public List<Integer> tablesOf(Pattern pattern) {
        if (pattern.relation() instanceof Constant) {
            return List.of(table(pattern.relation(), pattern.arity()));
        }
        return tables.keySet().stream()
                .filter(shape -> shape.arity == pattern.arity() && !shape.isFrozen())
                .map(tables::get)
                .toList();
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
