package dev.vitro.runtime.gamma.terms;

import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/** Merges sorted streams of terms into one, holding one batch of each. */
public final class Merge {
    private final Names names;
    private final Consumer<Terms> sink;

    /** For terms that are taken one by one. Its key is their arity, and it holds one arity at a time. */
    private final Batcher merged;

    private int arity;

    /** The next term of a stream. */
    private static final class Cursor {
        final Iterator<Terms> rest;
        Terms batch;
        int row;

        Cursor(Iterator<Terms> rest) {
            this.rest = rest;
        }

        /** Whether there is a term after so many. */
        boolean skip(int rows) {
            row += rows;
            if (batch == null || row == batch.size()) {
                batch = rest.hasNext() ? rest.next() : null;
                row = 0;
            }
            return batch != null;
        }
    }

    public Merge(Names names, Consumer<Terms> sink) {
        this.names = names;
        this.sink = sink;
        merged = new Batcher(TermSort.BATCH, (key, batch) -> sink.accept(batch));
    }

    /** No batch of the streams is empty. */
    public void run(List<Iterator<Terms>> streams) {
        PriorityQueue<Cursor> waiting = new PriorityQueue<>((a, b) -> compare(a.batch, a.row, b));
        streams.stream().map(Cursor::new).filter(cursor -> cursor.skip(0)).forEach(waiting::add);
        while (!waiting.isEmpty()) {
            Cursor least = waiting.remove();
            if (passUpTo(least, waiting.peek())) {
                waiting.add(least);
            }
        }
        merged.flush();
    }

    /** Passes on a stream's terms until the runner-up's is less, and says whether any are left. That may be null. */
    private boolean passUpTo(Cursor least, Cursor runnerUp) {
        boolean more;
        do {
            Terms batch = least.batch;
            if (least.row == 0 && (runnerUp == null || compare(batch, batch.size() - 1, runnerUp) <= 0)) {
                merged.flush();
                sink.accept(batch);
                more = least.skip(batch.size());
            } else {
                if (arity != batch.arity()) {
                    merged.flush();
                    arity = batch.arity();
                }
                merged.add(arity, batch, least.row);
                more = least.skip(1);
            }
        } while (more && (runnerUp == null || compare(least.batch, least.row, runnerUp) <= 0));
        return more;
    }

    /** By relation, then arity, then arguments. */
    private int compare(Terms terms, int row, Cursor other) {
        int order = compare(terms, row, other, 0);
        order = order != 0 ? order : Integer.compare(terms.arity(), other.batch.arity());
        for (int column = 1; column <= terms.arity() && order == 0; column++) {
            order = compare(terms, row, other, column);
        }
        return order;
    }

    private int compare(Terms terms, int row, Cursor other, int column) {
        Kind kind = terms.column(column).kind(row);
        if (kind != other.batch.column(column).kind(other.row)) {
            return terms.constant(column, row, names).compareTo(other.batch.constant(column, other.row, names));
        }
        return Long.compare(
                TermSort.key(kind, terms.column(column).bits(row)),
                TermSort.key(kind, other.batch.column(column).bits(other.row)));
    }
}
