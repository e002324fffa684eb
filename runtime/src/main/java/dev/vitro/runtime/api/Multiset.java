package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.format.AtomicFile;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.gamma.engine.Result;
import dev.vitro.runtime.gamma.files.TableOutput;
import dev.vitro.runtime.gamma.files.TermWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;

/** A copy of a solution's terms, which outlives it. It gives them in the order of a run's output. */
public final class Multiset {
    private final Result result;
    private final List<Constant> relations;
    private final int arityIfEmpty;

    Multiset(Result result, List<Constant> relations, int arityIfEmpty) {
        this.result = result;
        this.relations = relations;
        this.arityIfEmpty = arityIfEmpty;
    }

    /** Whether a file's ending, {@code .csv} or {@code .npy}, makes it a table. */
    static boolean isTable(Path file) {
        return TableOutput.isArray(file)
                || file.toString().toLowerCase(Locale.ROOT).endsWith(".csv");
    }

    /** How many terms of {@code @init} it lacks, as there was no room to make them. */
    public long missing() {
        return result.unmade();
    }

    public void forEach(Consumer<Term> receiver) {
        result.forEach(batch -> batch.list(result.names()).forEach(term -> receiver.accept(new Term(term))));
    }

    /** Writes a term on each line, and leaves the stream open. */
    public void write(OutputStream out) throws IOException {
        TermWriter.write(result, out);
    }

    /** Why the terms do not have the form that a file's ending asks for, if they do not. */
    public Optional<String> obstacle(Path file) {
        if (!isTable(file)) {
            return Optional.empty();
        }
        return relations.size() != 1
                ? Optional.of(file + " is a table, which holds one relation; choose it with `only`")
                : new TableOutput(result)
                        .obstacle(TableOutput.isArray(file))
                        .map(reason -> "cannot write `" + relations.get(0) + "` to " + file + ": " + reason);
    }

    /** Writes a table or an array if the ending says so, and else a term on each line. An earlier file stays until that is complete. */
    public void write(Path file) {
        obstacle(file).ifPresent(reason -> {
            throw VitroException.failed(Diagnostic.error(reason));
        });
        if (result.ranks().isFirst()) {
            Checkpoints.refuseToOverwrite(file);
            AtomicFile.replace(file, path -> write(file, path));
        } else {
            write(file, file);
        }
    }

    /** Collective. Only rank 0 opens the path. */
    private void write(Path file, Path path) {
        if (TableOutput.isArray(file)) {
            new TableOutput(result).writeArray(path, arityIfEmpty);
        } else if (isTable(file)) {
            new TableOutput(result).writeTable(path);
        } else {
            try (OutputStream out =
                    result.ranks().isFirst() ? Files.newOutputStream(path) : OutputStream.nullOutputStream()) {
                write(out);
            } catch (IOException e) {
                throw FileErrors.writing(file, e);
            }
        }
    }
}
