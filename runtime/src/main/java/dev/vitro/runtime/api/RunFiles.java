package dev.vitro.runtime.api;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.PathLock;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The files and folders of one run. It keeps other runs out of them, and its outputs off its inputs and each other. */
final class RunFiles implements AutoCloseable {
    private record Output(String writer, Path file) {}

    private final Communicator ranks;
    private final List<Path> inputs = new ArrayList<>();
    private final Map<Path, Output> outputs = new HashMap<>();
    private final Deque<PathLock> locks = new ArrayDeque<>();

    RunFiles(Communicator ranks) {
        this.ranks = ranks;
    }

    void reads(Path input) {
        inputs.add(input);
        outputs.values().forEach(output -> FileErrors.refuseToOverwrite(output.file, input));
    }

    /** Refuses now a file that an option names, if it could not be written later. */
    void writes(String option, Path file) {
        replaces(option, file);
        if (ranks.isFirst()) {
            FileErrors.requireWritable(file);
        }
    }

    /** @param writer what a message calls it */
    void replaces(String writer, Path file) {
        if (!ranks.isFirst() || FileErrors.isStream(file)) {
            return;
        }
        inputs.forEach(input -> FileErrors.refuseToOverwrite(file, input));
        Checkpoints.refuseToOverwrite(file);
        Output other = outputs.put(FileErrors.canonical(file), new Output(writer, file));
        if (other != null && !other.writer.equals(writer)) {
            throw VitroException.refused(
                    Diagnostic.error(other.writer + " and " + writer + " name the same file, " + file));
        }
    }

    /** Collective. */
    void ownFolder(Path folder) {
        if (ranks.isFirst()) {
            locks.push(PathLock.onFolder(folder));
        }
        ranks.barrier();
    }

    void ownFile(Path file) {
        if (ranks.isFirst()) {
            PathLock.onFile(file).ifPresent(locks::push);
        }
    }

    @Override
    public void close() {
        locks.forEach(PathLock::close);
    }
}
