package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.gamma.distributed.SavedMemory;
import dev.vitro.runtime.gamma.engine.Input;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.files.Heading;
import dev.vitro.runtime.gamma.files.Infile;
import dev.vitro.runtime.gamma.files.TraceWriter;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** What {@link Settings} say of a Gamma run's terms and files. */
record GammaSettings(
        List<Infile> infiles,
        Heading heading,
        InputStream standardInput,
        List<Constant> only,
        Optional<Path> trace,
        Consumer<String> notices,
        Communicator ranks,
        Optional<Checkpoint> resumed) {
    /** Collective: reads the input, unless the run is resumed. */
    PreparedRun job(Program bound, Iterable<Term> terms, long seed) {
        if (resumed.isPresent()) {
            return new PreparedRun(bound, SavedMemory.surveyIn(resumed.get()), seed);
        }
        Consumer<Input> reader = input -> {
            infiles.forEach(infile -> infile.read(input, heading, standardInput));
            terms.forEach(term -> input.add(term.inMemory()));
        };
        return new PreparedRun(bound, reader, seed, ranks);
    }

    /** Only rank 0 has one. */
    Optional<TraceWriter> openTrace(Program program) {
        trace.ifPresent(file -> infiles.forEach(infile -> FileErrors.refuseToOverwrite(file, infile.file())));
        return trace.filter(file -> ranks.isFirst())
                .map(file -> new TraceWriter(
                        file, program, resumed.map(SavedMemory::in).flatMap(SavedMemory::trace)));
    }

    void warnOfImpossibleRelations(PreparedRun job) {
        for (Constant relation : only) {
            if (job.aritiesOf(relation).findAny().isEmpty()) {
                List<String> known = job.plan().tables().stream()
                        .flatMap(table -> table.shape().relation().stream())
                        .map(Constant::toString)
                        .toList();
                Diagnostic warning = new Diagnostic(
                        Diagnostic.Severity.WARNING,
                        new Diagnostic.Nowhere(),
                        "no term can have the relation `" + relation + "`",
                        Optional.empty());
                notices.accept(
                        Suggestions.offer(warning, relation.toString(), known).render());
            }
        }
    }
}
