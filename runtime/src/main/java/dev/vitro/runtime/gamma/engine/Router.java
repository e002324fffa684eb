package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.runtime.gamma.terms.Batcher;
import dev.vitro.runtime.gamma.terms.Column;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Splits batches of terms by the tables that they belong to. */
public final class Router {
    private static final int KINDS = Kind.values().length;

    private final Catalog catalog;
    private final List<Catalog.Shape> shapes;
    private final Names names;

    /** The kinds and arities at which some relation has a table of its own. Other relations need no look-up. */
    private final BitSet named = new BitSet();

    public Router(Catalog catalog, Names names) {
        this.catalog = catalog;
        this.names = names;
        shapes = catalog.shapes();
        for (Catalog.Shape shape : shapes) {
            shape.relation().ifPresent(relation -> named.set(bit(Kind.of(relation), shape.arity())));
        }
    }

    /** The sink gets each table's number, and its terms if there are any. */
    public void split(Terms terms, BiConsumer<Integer, Terms> sink) {
        Column relations = terms.column(0);
        int shared = shapes.indexOf(new Catalog.Shape(Optional.empty(), terms.arity()));
        Map<Constant, Integer> known = new HashMap<>();
        Function<Constant, Integer> find = relation -> catalog.table(relation, terms.arity());
        int[] tables = new int[relations.isUniform() ? Math.min(1, terms.size()) : terms.size()];
        boolean oneTable = tables.length > 0;
        for (int row = 0; row < tables.length; row++) {
            tables[row] = named.get(bit(relations.kind(row), terms.arity()))
                    ? known.computeIfAbsent(terms.constant(0, row, names), find)
                    : shared;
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

    private static int bit(Kind kind, int arity) {
        return arity * KINDS + kind.ordinal();
    }
}
