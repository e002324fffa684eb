package dev.vitro.frontend.syntax;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/** Walking a tree of {@link Grammar#MOST_NESTING} levels takes more stack than a thread has by default. */
public final class DeepStack {
    private static final long BYTES = 32 << 20;

    private DeepStack() {}

    /** Does the work on a thread with enough, and passes on its result or its exception. */
    public static <T> T call(Supplier<T> work) {
        try {
            return CompletableFuture.supplyAsync(work, task -> new Thread(null, task, "vitro-frontend", BYTES).start())
                    .join();
        } catch (CompletionException failure) {
            throw failure.getCause() instanceof RuntimeException cause ? cause : failure;
        }
    }
}
