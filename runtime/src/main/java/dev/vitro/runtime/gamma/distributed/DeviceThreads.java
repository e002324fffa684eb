package dev.vitro.runtime.gamma.distributed;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The threads on which the shards of one rank work side by side. */
final class DeviceThreads implements AutoCloseable {
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** Runs a task for each number below {@code count}, the first on this thread, and waits for them all. */
    void each(int count, IntConsumer task) {
        List<CompletableFuture<Void>> others = IntStream.range(1, count)
                .mapToObj(number -> CompletableFuture.runAsync(() -> task.accept(number), threads))
                .toList();
        try {
            task.accept(0);
            others.forEach(CompletableFuture::join);
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) e.getCause();
        } finally {
            // No engine may be closed while it works.
            others.forEach(other -> other.exceptionally(failure -> null).join());
        }
    }

    @Override
    public void close() {
        threads.shutdown();
    }
}
