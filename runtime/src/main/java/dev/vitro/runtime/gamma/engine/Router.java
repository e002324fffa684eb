package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.runtime.gamma.terms.Batcher;
import dev.vitro.runtime.gamma.terms.Column;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Splits batches of terms by the tables that they belong to. */
public final class Router {
    private static final int KINDS = Kind.values().length;

    private final List<Catalog.Shape> shapes;

    /** For each arity and kind of relation, the tables that hold one relation, by that relation's bits. */
    private final List<Map<Long, Integer>> named = new ArrayList<>();

    public Router(Catalog catalog, Names names) {
        shapes = catalog.shapes();
        for (int table = 0; table < shapes.size(); table++) {
            Catalog.Shape shape = shapes.get(table);
            while (named.size() < (shape.arity() + 1) * KINDS) {
                named.add(new HashMap<>());
            }
            if (shape.relation().isPresent()) {
                Constant relation = shape.relation().get();
                named(Kind.of(relation), shape.arity()).put(names.bits(relation), table);
            }
        }
    }

    /** The sink gets each table's number, and its terms if there are any. */
    public void split(Terms terms, BiConsumer<Integer, Terms> sink) {
        Column relations = terms.column(0);
        Integer shared = shapes.indexOf(new Catalog.Shape(Optional.empty(), terms.arity()));
        int[] tables = new int[relations.isUniform() ? Math.min(1, terms.size()) : terms.size()];
        boolean oneTable = tables.length > 0;
        for (int row = 0; row < tables.length; row++) {
            tables[row] = named(relations.kind(row), terms.arity()).getOrDefault(relations.bits(row), shared);
            oneTable &= tables[row] == tables[0];
        }
        if (oneTable) {
            sink.accept(tables[0], terms);
            return;
        }
        Batcher parts = new Batcher(Batcher.ROWS, sink);
        for (int row = 0; row < tables.length; row++) {
            parts.add(tables[row], terms, row);
        }
        parts.flush();
    }

    private Map<Long, Integer> named(Kind kind, int arity) {
        return named.get(arity * KINDS + kind.ordinal());
    }
}
