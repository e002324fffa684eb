package dev.vitro.runtime.gamma.terms;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Gathers batches of terms, and passes them on whenever they amount to so many bytes. */
public final class Bundler implements Consumer<Terms> {
    private final int enough;
    private final Consumer<List<Terms>> sink;
    private final List<Terms> batches = new ArrayList<>();
    private long bytes;

    public Bundler(int enough, Consumer<List<Terms>> sink) {
        this.enough = enough;
        this.sink = sink;
    }

    @Override
    public void accept(Terms batch) {
        batches.add(batch);
        // Identical terms take no room in a batch, but do once they are written.
        bytes += batch.bytes() + batch.size();
        if (bytes >= enough) {
            flush();
        }
    }

    /** Passes on what is left, if anything is. */
    public void flush() {
        if (!batches.isEmpty()) {
            sink.accept(List.copyOf(batches));
        }
        batches.clear();
        bytes = 0;
    }
}
