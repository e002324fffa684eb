package dev.vitro.runtime.caos.output;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;

/** Writes in order on a thread of its own, while the run goes on. Its few buffers bound how far it can fall behind. */
final class BackgroundWriter implements AutoCloseable {
    static final int LARGEST_BUFFER = 8 << 20;

    private static final int BUFFERS = 8;

    private final BlockingQueue<ByteBuffer> free = new ArrayBlockingQueue<>(BUFFERS);
    private final ExecutorService thread = Executors.newSingleThreadExecutor();
    private volatile RuntimeException failure;
    private boolean failureReported;
    private boolean used;

    BackgroundWriter() {
        for (int i = 0; i < BUFFERS; i++) {
            free.add(ByteBuffer.allocate(0));
        }
    }

    /** Fills a direct buffer now, and writes its contents later. Nothing is written after a failure. */
    void submit(int bytes, Consumer<ByteBuffer> fill, Consumer<ByteBuffer> write) {
        check();
        ByteBuffer spare = take();
        // Powers of two, so that the buffers that were outgrown add up to less than the present ones.
        ByteBuffer buffer =
                spare.capacity() >= bytes ? spare.clear() : Buffer.onHost(Integer.highestOneBit(2 * bytes - 1));
        fill.accept(buffer.limit(bytes));
        used = true;
        thread.execute(() -> {
            try {
                if (failure == null) {
                    write.accept(buffer.flip());
                }
            } catch (RuntimeException e) {
                failure = e;
            } finally {
                free.add(buffer);
            }
        });
    }

    /** Throws, once, what a write has thrown. */
    void check() {
        if (failure != null && !failureReported) {
            failureReported = true;
            throw failure;
        }
    }

    /** Waits for what has been submitted. */
    void drain() {
        if (used) {
            CompletableFuture.runAsync(() -> {}, thread).join();
        }
        check();
    }

    /** Waits too. */
    @Override
    public void close() {
        if (used) {
            CompletableFuture.runAsync(thread::shutdown, thread).join();
            used = false;
        }
        check();
    }

    private ByteBuffer take() {
        try {
            return free.take();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw VitroException.failed(Diagnostic.error("interrupted while writing a snapshot"));
        }
    }
}
