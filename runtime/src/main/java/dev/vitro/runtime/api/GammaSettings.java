package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.gamma.engine.Input;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.files.Heading;
import dev.vitro.runtime.gamma.files.Infile;
import dev.vitro.runtime.gamma.files.SavedMemory;
import dev.vitro.runtime.gamma.files.TraceWriter;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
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
            return requirePossibleRelations(new PreparedRun(bound, SavedMemory.inputSummaryIn(resumed.get()), seed));
        }
        if (infiles.stream().filter(Infile::isStandardInput).count() > 1) {
            throw VitroException.refused(Diagnostic.error("only one --infile can read standard input"));
        }
        Consumer<Input> reader = input -> {
            infiles.forEach(infile -> infile.read(input, bound, heading, standardInput));
            terms.forEach(term -> input.add(term.inMemory()));
        };
        return requirePossibleRelations(new PreparedRun(bound, reader, seed, ranks));
    }

    /** Only rank 0 has one. */
    Optional<TraceWriter> openTrace(Program program) {
        trace.ifPresent(file -> infiles.forEach(infile -> FileErrors.refuseToOverwrite(file, infile.file())));
        return trace.filter(file -> ranks.isFirst())
                .map(file -> new TraceWriter(
                        file, program, resumed.map(SavedMemory::in).flatMap(SavedMemory::trace)));
    }

    /** Replaced by the check in {@link #job}. */
    void warnOfImpossibleRelations(PreparedRun job) {
        requirePossibleRelations(job);
    }

    private PreparedRun requirePossibleRelations(PreparedRun run) {
        List<Expr> named = new ArrayList<>();
        infiles.forEach(infile -> infile.relation().ifPresent(named::add));
        run.program().made().forEach(pattern -> named.add(pattern.relation()));
        run.program()
                .rules()
                .forEach(rule -> rule.filters()
                        .forEach(filter -> named.add(filter.pattern().relation())));
        for (Constant relation : only) {
            if (!named.contains(relation) && run.aritiesOf(relation).findAny().isEmpty()) {
                List<String> known = named.stream()
                        .filter(Constant.class::isInstance)
                        .map(Expr::toString)
                        .toList();
                Diagnostic error =
                        Diagnostic.error("--only names `" + relation + "`, but no term can have that relation");
                throw VitroException.refused(Suggestions.offer(error, relation.toString(), known));
            }
        }
        return run;
    }
}
