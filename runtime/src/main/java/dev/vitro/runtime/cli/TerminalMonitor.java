package dev.vitro.runtime.cli;

import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.api.Report;
import java.time.Duration;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Consumer;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;

/** Draws a run's progress and passes an interrupt on to it. */
final class TerminalMonitor implements Monitor, AutoCloseable {
    /** A run that ends sooner shows no bar, and does not pay for loading one. */
    private static final long PATIENCE_NANOS = 300_000_000;

    private final Terminal terminal;

    private final boolean showProgress;
    private long started = System.nanoTime();
    private Optional<ProgressBar> bar = Optional.empty();

    TerminalMonitor(Terminal terminal, boolean showProgress) {
        this.terminal = terminal;

        this.showProgress = showProgress;
    }

    @Override
    public void enter(Phase phase) {
        close();

        started = System.nanoTime();
        if (phase == Phase.RUN) {
            terminal.interrupt().defer();
        }
    }

    @Override
    public void progress(String unit, long done, OptionalLong total, String detail) {
        long nanos = System.nanoTime() - started;
        if (!showProgress || terminal.interactive() && nanos < PATIENCE_NANOS) {
            return;
        }
        if (bar.isEmpty()) {
            bar = Optional.of(open(unit, total, nanos));
        }
        bar.get()
                .stepTo(done)
                .setExtraMessage(Report.rate(done, nanos / 1e9, unit) + (detail.isEmpty() ? "" : ", " + detail));
    }

    @Override
    public boolean stopRequested() {
        return terminal.interrupt().requested();
    }

    @Override
    public void close() {
        if (bar.isPresent()) {
            bar.get().close();
            bar = Optional.empty();
            if (terminal.interactive()) {
                terminal.err().print("\r\033[K");
            }
        }
    }

    private ProgressBar open(String unit, OptionalLong total, long nanos) {
        int width = Integer.getInteger("vitro.columns", 100) - 1;
        Consumer<String> draw =
                terminal.interactive() ? line -> terminal.err().print("\r" + line + "\033[K") : terminal.err()::println;
        ProgressBarBuilder builder = new ProgressBarBuilder()
                .setInitialMax(total.orElse(-1))
                .startsFrom(0, Duration.ofNanos(nanos))
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis(terminal.interactive() ? 200 : 2000)
                .setConsumer(new DelegatingProgressBarConsumer(draw, width));
        return (total.isPresent() ? builder : builder.hideEta()).build();
    }
}
