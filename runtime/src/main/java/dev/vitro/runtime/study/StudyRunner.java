package dev.vitro.runtime.study;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Monitor;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;

/** Makes one process's runs of a study. Each device takes the next run as soon as it is free. */
final class StudyRunner {
    private static final int MOST_MESSAGES = 5;

    private final Study.Subject subject;
    private final Consumer<String> notices;
    private final StudyFolder folder;
    private final List<StudyPlan.Run> runs;
    private final Monitor monitor;
    private final Set<String> devices = new LinkedHashSet<>();
    private final StringBuilder messages = new StringBuilder();
    private int taken;
    private int made;
    private int failed;
    private volatile boolean abandoned;

    StudyRunner(
            Study.Subject subject,
            StudyFolder folder,
            List<StudyPlan.Run> runs,
            Consumer<String> notices,
            Monitor monitor) {
        this.subject = subject;
        this.notices = notices;
        this.folder = folder;
        this.runs = runs;
        this.monitor = monitor;
    }

    /** A run that fails is noted and the others go on. One that is refused ends the study. */
    void runOn(List<String> choices) {
        CompletableFuture<?>[] workers = choices.stream()
                .map(device ->
                        CompletableFuture.runAsync(() -> work(device), task -> new Thread(task, "study").start()))
                .toArray(CompletableFuture<?>[]::new);
        try {
            CompletableFuture.allOf(workers).join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw (RuntimeException) e.getCause();
        }
    }

    int made() {
        return made;
    }

    int failed() {
        return failed;
    }

    /** Why the first few runs that failed did so. */
    String messages() {
        return messages.toString();
    }

    String devices() {
        return devices.isEmpty() ? "none" : String.join(", ", devices);
    }

    private void work(String device) {
        try {
            for (Optional<StudyPlan.Run> run = next(); run.isPresent(); run = next()) {
                make(run.get(), device);
            }
        } catch (RuntimeException | Error e) {
            abandoned = true;
            throw e;
        }
    }

    private void make(StudyPlan.Run run, String device) {
        // Every run would give the same notes.
        Consumer<String> notes = run.equals(runs.get(0)) ? notices : note -> {};
        Study.Result result;
        try {
            result = subject.make(run, device, folder.outputOf(run), notes, new Monitor() {
                @Override
                public boolean stopRequested() {
                    return isStopping();
                }
            });
        } catch (VitroException e) {
            if (e.kind() == VitroException.Kind.REFUSED) {
                notices.accept("in the run " + run.name() + ":");
                throw e;
            }
            noteFailure(run, e.getMessage());
            return;
        }
        if (result.stopped().isEmpty()) {
            folder.finish(run, result.device());
            noteSuccess(result.device());
        } else if (!isStopping()) {
            noteFailure(run, "stopped: " + result.stopped().orElseThrow());
        }
    }

    private boolean isStopping() {
        return abandoned || monitor.stopRequested();
    }

    private synchronized Optional<StudyPlan.Run> next() {
        monitor.progress("runs", made + failed, OptionalLong.of(runs.size()), failed > 0 ? failed + " failed" : "");
        return taken < runs.size() && !isStopping() ? Optional.of(runs.get(taken++)) : Optional.empty();
    }

    private synchronized void noteSuccess(String device) {
        made++;
        devices.add(device);
    }

    private synchronized void noteFailure(StudyPlan.Run run, String message) {
        if (failed++ < MOST_MESSAGES) {
            messages.append("in the run " + run.name() + ":\n" + message.stripTrailing() + "\n");
        }
    }
}
