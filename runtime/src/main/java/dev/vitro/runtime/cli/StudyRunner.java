package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.Monitor;
import java.io.OutputStream;
import java.io.PrintStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Makes one process's runs of a study. Each device takes the next run as soon as it is free. */
final class StudyRunner {
    private static final int MOST_MESSAGES = 5;

    private final Language.Model model;
    private final Request request;
    private final StudyFolder folder;
    private final List<StudyPlan.Run> runs;
    private final Monitor monitor;
    private final Set<String> devices = new LinkedHashSet<>();
    private final StringBuilder messages = new StringBuilder();
    private int taken;
    private int made;
    private int failed;
    private volatile boolean abandoned;

    StudyRunner(Language.Model model, Request request, StudyFolder folder, List<StudyPlan.Run> runs, Monitor monitor) {
        this.model = model;
        this.request = request;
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
        folder.begin(run);
        Request own = requestFor(run, device);
        Outcome outcome;
        try {
            outcome = model.run(own, new Monitor() {
                @Override
                public boolean stopRequested() {
                    return isStopping();
                }
            });
        } catch (VitroException e) {
            if (e.kind() == VitroException.Kind.REFUSED) {
                request.terminal().err().println("in the run " + run.name() + ":");
                throw e;
            }
            noteFailure(run, e.getMessage());
            return;
        }
        if (folder.subject().isComplete(outcome, own)) {
            folder.finish(run, outcome);
            noteSuccess(outcome);
        } else if (!isStopping()) {
            noteFailure(run, "stopped: " + outcome.stopped().orElseThrow());
        }
    }

    private Request requestFor(StudyPlan.Run run, String device) {
        Terminal terminal = request.terminal();
        // Every run would give the same notes.
        PrintStream notes = run.equals(runs.get(0)) ? terminal.err() : new PrintStream(OutputStream.nullOutputStream());
        return new Request(
                request.program(),
                request.arguments()
                        .with(List.of("--seed=" + run.seed(), "--device=" + device, "--out=" + folder.outputOf(run))),
                request.with(run.parameters()).parameters(),
                new Terminal(terminal.in(), terminal.out(), notes, false, terminal.interrupt()),
                request.sources(),
                Optional.empty());
    }

    private boolean isStopping() {
        return abandoned || monitor.stopRequested();
    }

    private synchronized Optional<StudyPlan.Run> next() {
        monitor.progress("runs", made + failed, OptionalLong.of(runs.size()), failed > 0 ? failed + " failed" : "");
        return taken < runs.size() && !isStopping() ? Optional.of(runs.get(taken++)) : Optional.empty();
    }

    private synchronized void noteSuccess(Outcome outcome) {
        made++;
        devices.add(outcome.device());
    }

    private synchronized void noteFailure(StudyPlan.Run run, String message) {
        if (failed++ < MOST_MESSAGES) {
            messages.append("in the run " + run.name() + ":\n" + message.stripTrailing() + "\n");
        }
    }
}
