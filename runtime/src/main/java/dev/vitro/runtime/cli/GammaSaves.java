package dev.vitro.runtime.cli;

import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.gamma.Driver;
import dev.vitro.runtime.gamma.Engine;
import dev.vitro.runtime.gamma.Job;
import dev.vitro.runtime.gamma.files.TraceWriter;
import dev.vitro.runtime.gamma.spread.SavedMemory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;

/** Stands between a Gamma run and its monitor, to save checkpoints between rounds and to have all ranks stop together. */
final class GammaSaves implements Monitor {
    private final Monitor monitor;
    private final Request request;
    private final Optional<Checkpoints> checkpoints;
    private final Job job;
    private final Engine engine;
    private final Driver driver;
    private final Optional<TraceWriter> trace;
    private final long earlierRounds;
    private long due;

    GammaSaves(
            Monitor monitor,
            Request request,
            Optional<Checkpoints> checkpoints,
            Job job,
            Engine engine,
            Driver driver,
            Optional<TraceWriter> trace) {
        this.monitor = monitor;
        this.request = request;
        this.checkpoints = checkpoints;
        this.job = job;
        this.engine = engine;
        this.driver = driver;
        this.trace = trace;
        earlierRounds =
                request.resumed().map(saved -> SavedMemory.in(saved).rounds()).orElse(0L);
        // A run that is saved as it goes is also saved as it starts, as its input may not be there to be read again.
        due = checkpoints.map(each -> each.dueAfter(earlierRounds)).orElse(Long.MAX_VALUE);
        due = due < Long.MAX_VALUE && request.resumed().isEmpty() ? 0 : due;
    }

    /** Whether there is a trace to add to, which has been cut back to the checkpoint. */
    static boolean restoreTrace(Request request, Path file) {
        Optional<SavedOutput> earlier =
                request.resumed().flatMap(saved -> SavedMemory.in(saved).trace());
        return earlier.isPresent()
                && earlier.get().marks().get(0).name().equals(file.getFileName().toString())
                && earlier.get().restoreIn(file.toAbsolutePath().getParent());
    }

    /** With those before the checkpoint that the run was resumed from. */
    long rounds() {
        return earlierRounds + driver.rounds();
    }

    /** Saves the run, if there is a folder for that. */
    void save() {
        checkpoints.ifPresent(each -> {
            trace.ifPresent(TraceWriter::flush);
            Optional<SavedOutput> traced = trace.flatMap(
                            unused -> request.arguments().get(GammaLanguage.TRACE))
                    .filter(Files::isRegularFile)
                    .map(file -> SavedOutput.of(file.toAbsolutePath().getParent(), List.of(file)));
            each.save(writer -> SavedMemory.write(writer, job, engine, rounds(), traced));
            due = each.dueAfter(rounds());
        });
    }

    @Override
    public void progress(String unit, long done, OptionalLong total, String detail) {
        monitor.progress(unit, done, total, detail);
    }

    /** The driver asks before each round. */
    @Override
    public boolean stopRequested() {
        if (rounds() >= due) {
            save();
        }
        return request.ranks().any(monitor.stopRequested());
    }
}
