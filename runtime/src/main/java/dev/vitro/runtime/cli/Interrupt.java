package dev.vitro.runtime.cli;

import dev.vitro.runtime.format.TransientFiles;
import java.util.concurrent.CompletableFuture;
import org.jline.utils.Signals;

/** Turns Ctrl-C and SIGTERM into a request to stop, once a run has results to lose. */
public final class Interrupt {
    private final CompletableFuture<ExitCode> ending = new CompletableFuture<>();
    private volatile boolean deferred;
    private volatile boolean requested;

    public boolean requested() {
        return requested;
    }

    /** From now on a signal waits for the command to end. */
    public void defer() {
        deferred = true;
    }

    void request() {
        requested = true;
    }

    void commandEnded(ExitCode code) {
        ending.complete(code);
    }

    /** The shutdown hook. A second Ctrl-C ends the process at once. */
    void onShutdown() {
        if (deferred && !ending.isDone()) {
            request();
            Signals.register("INT", () -> Runtime.getRuntime().halt(ExitCode.FAILED.ordinal()));
            Runtime.getRuntime().halt(ending.join().ordinal());
        }
        TransientFiles.deleteAll();
    }
}
