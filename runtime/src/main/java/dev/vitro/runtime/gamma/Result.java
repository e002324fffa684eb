package dev.vitro.runtime.gamma;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A copy of the memory on the host, without {@code frozen}, in the order of a run's output. */
public final class Result {
    /** The sort keeps two lists of rows and two of keys. */
    private static final int SORT_BYTES = 2 * (Integer.BYTES + Long.BYTES);

    private static final int BLOCK = 1 << 12;

    /** Takes one row of a batch. */
    public interface Sink {
        void term(Terms terms, int row);
    }

    private final Names names;
    private final Map<Integer, Terms> byArity = new TreeMap<>();
    private final long unmade;

    /** @param only the relations to keep; all, if there are none */
    public Result(Engine engine, Names names, Set<Constant> only) {
        this.names = names;
        long frozen = names.bits(Constant.FROZEN);
        Map<Integer, Long> expected = new HashMap<>();
        engine.terms().forEach((shape, count) -> expected.merge(shape.arity(), only.isEmpty() ? count : 0, Long::sum));
        unmade = engine.stream(batch -> {
            Terms all = byArity.computeIfAbsent(batch.arity(), Terms::new);
            long rows = expected.getOrDefault(batch.arity(), 0L);
            for (int column = 0; column <= all.arity() && rows < room() / bytesPerTerm(all.arity() + 1); column++) {
                all.column(column).reserve((int) Math.min(rows, 1 << 30));
            }
            Column relations = batch.column(0);
            for (int row = 0; row < batch.size(); row++) {
                boolean isFrozen =
                        batch.arity() == 0 && relations.bits(row) == frozen && relations.kind(row) == Kind.NAME;
                if (!isFrozen && (only.isEmpty() || only.contains(batch.constant(0, row, names)))) {
                    all.add(batch, row);
                }
            }
        });
        byArity.values().removeIf(terms -> terms.size() == 0);
    }

    /** The bytes of Java's heap that terms may take. */
    public static long room() {
        return Runtime.getRuntime().maxMemory() / 4 * 3;
    }

    /** The most that a term with so many columns takes while it is sorted. */
    public static long bytesPerTerm(int columns) {
        return SORT_BYTES + (Long.BYTES + 1L) * columns;
    }

    public Names names() {
        return names;
    }

    /** See {@link Engine#stream}. */
    public long unmade() {
        return unmade;
    }

    /** The terms of each arity, in no order. */
    public Collection<Terms> batches() {
        return byArity.values();
    }

    public void forEach(Sink sink) {
        Terms[] batches = byArity.values().toArray(Terms[]::new);
        int[][] orders = new int[batches.length][];
        int[] done = new int[batches.length];
        for (int batch = 0; batch < batches.length; batch++) {
            orders[batch] = TermOrder.of(batches[batch]);
        }
        // Merges by relation; among equal ones the lower arity comes first.
        while (true) {
            int next = -1;
            int open = 0;
            Constant least = null;
            for (int batch = 0; batch < batches.length; batch++) {
                if (done[batch] < orders[batch].length) {
                    open++;
                    Constant relation = batches[batch].constant(0, orders[batch][done[batch]], names);
                    if (least == null || relation.compareTo(least) < 0) {
                        least = relation;
                        next = batch;
                    }
                }
            }
            if (next < 0) {
                return;
            }
            int end = open == 1 ? orders[next].length : endOfRelation(batches[next], orders[next], done[next]);
            // Rows are fetched a block at a time, so that the cache misses overlap.
            for (int from = done[next]; from < end; from += BLOCK) {
                Terms block = batches[next].select(orders[next], from, Math.min(end, from + BLOCK));
                for (int row = 0; row < block.size(); row++) {
                    sink.term(block, row);
                }
            }
            done[next] = end;
        }
    }

    private static int endOfRelation(Terms terms, int[] order, int from) {
        Column relations = terms.column(0);
        int end = from;
        while (end < order.length
                && relations.bits(order[end]) == relations.bits(order[from])
                && relations.kind(order[end]) == relations.kind(order[from])) {
            end++;
        }
        return end;
    }
}
