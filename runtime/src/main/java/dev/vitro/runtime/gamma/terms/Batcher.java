package dev.vitro.runtime.gamma.terms;

import java.util.Arrays;
import java.util.function.BiConsumer;

/** Collects terms in a batch for each key, such as a table's number, and passes each batch on when it is full. */
public final class Batcher {
    /** Few enough for one message, or one piece of a checkpoint. */
    public static final int ROWS = 1 << 16;

    private final int rows;
    private final BiConsumer<Integer, Terms> sink;

    /** By key; null where none has been started. */
    private Terms[] open = {};

    public Batcher(int rows, BiConsumer<Integer, Terms> sink) {
        this.rows = rows;
        this.sink = sink;
    }

    /** The key's batch, with room for one more term. All of a key's terms have one arity. */
    public Terms batch(int key, int arity) {
        if (key >= open.length) {
            open = Arrays.copyOf(open, 2 * key + 1);
        }
        if (open[key] == null) {
            open[key] = new Terms(arity);
        } else if (open[key].size() == rows) {
            sink.accept(key, open[key]);
            open[key] = new Terms(arity);
            open[key].reserve(rows);
        }
        return open[key];
    }

    public void add(int key, Terms from, int row) {
        batch(key, from.arity()).add(from, row);
    }

    /** Passes on the batches that are left, in the order of their keys. */
    public void flush() {
        for (int key = 0; key < open.length; key++) {
            if (open[key] != null) {
                sink.accept(key, open[key]);
                open[key] = null;
            }
        }
    }
}
