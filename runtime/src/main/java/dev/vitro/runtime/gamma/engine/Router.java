package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.runtime.gamma.terms.Column;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Splits batches of terms by the tables that they belong to. */
public final class Router {
    private final List<Catalog.Shape> shapes;
    private final Catalog catalog;
    private final Names names;

    /** The kinds and arities at which some relation has a table of its own. */
    private final Set<List<Integer>> named = new HashSet<>();

    public Router(Catalog catalog, Names names) {
        this.catalog = catalog;
        this.names = names;
        shapes = catalog.shapes();
        for (Catalog.Shape shape : shapes) {
            shape.relation()
                    .ifPresent(relation -> named.add(List.of(Kind.of(relation).ordinal(), shape.arity())));
        }
    }

    public void split(Terms terms, BiConsumer<Integer, Terms> sink) {
        Column relations = terms.column(0);
        boolean[] hasOwn = new boolean[Kind.values().length];
        Arrays.stream(Kind.values())
                .forEach(kind -> hasOwn[kind.ordinal()] = named.contains(List.of(kind.ordinal(), terms.arity())));
        int other = shapes.indexOf(new Catalog.Shape(Optional.empty(), terms.arity()));
        Map<Constant, Integer> known = new HashMap<>();
        Function<Constant, Integer> find = relation -> catalog.table(relation, terms.arity());
        int[] tables = new int[relations.isUniform() ? Math.min(1, terms.size()) : terms.size()];
        boolean oneTable = true;
        for (int row = 0; row < tables.length; row++) {
            tables[row] = hasOwn[relations.kind(row).ordinal()]
                    ? known.computeIfAbsent(terms.constant(0, row, names), find)
                    : other;
            oneTable &= tables[row] == tables[0];
        }
        if (oneTable && tables.length > 0) {
            sink.accept(tables[0], terms);
            return;
        }
        Terms[] parts = new Terms[shapes.size()];
        for (int row = 0; row < tables.length; row++) {
            if (parts[tables[row]] == null) {
                parts[tables[row]] = new Terms(terms.arity());
            }
            parts[tables[row]].add(terms, row);
        }
        for (int table = 0; table < parts.length; table++) {
            if (parts[table] != null) {
                sink.accept(table, parts[table]);
            }
        }
    }
}
