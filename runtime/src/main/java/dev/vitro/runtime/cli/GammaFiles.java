package dev.vitro.runtime.cli;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.gamma.Input;
import dev.vitro.runtime.gamma.Result;
import dev.vitro.runtime.gamma.files.Heading;
import dev.vitro.runtime.gamma.files.TableInput;
import dev.vitro.runtime.gamma.files.TableOutput;
import dev.vitro.runtime.gamma.files.TermReader;
import dev.vitro.runtime.gamma.files.TermWriter;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The files that a command line gives a Gamma run. */
record GammaFiles(Request request) {
    private static final String STANDARD_INPUT = "-";

    /** One {@code --infile}. */
    private record Infile(Optional<Constant> relation, Path file) {
        static Infile of(String text) {
            int mark = text.indexOf('=');
            return mark <= 0 || Files.exists(Path.of(text))
                    ? new Infile(Optional.empty(), Path.of(text))
                    : new Infile(
                            Optional.of(GammaLanguage.relation(text.substring(0, mark))),
                            Path.of(text.substring(mark + 1)));
        }
    }

    void read(Input input) {
        Heading heading = heading();
        for (Infile source : sources()) {
            if (source.relation.isEmpty()) {
                readTerms(source.file, input);
            } else if (ends(source.file, ".npy")) {
                new TableInput(source.file, source.relation.get(), input).readArray();
            } else {
                new TableInput(source.file, source.relation.get(), input).readTable(heading);
            }
        }
    }

    /** Refuses, before anything runs, outputs that could not be written or that would replace an input or each other. */
    void checkOutputs() {
        List<Path> inputs = new ArrayList<>(List.of(request.program()));
        sources().forEach(source -> inputs.add(source.file));
        Map<Path, String> taken = new HashMap<>();
        for (Option<Path> option : List.of(GammaLanguage.OUT, GammaLanguage.TRACE, Options.STATS)) {
            request.arguments().get(option).ifPresent(output -> {
                inputs.forEach(input -> FileErrors.refuseToOverwrite(output, input));
                String other = taken.put(output.toAbsolutePath().normalize(), option.name());
                if (other != null && (Files.isRegularFile(output) || !Files.exists(output))) {
                    throw VitroException.refused(
                            Diagnostic.error(other + " and " + option.name() + " name the same file"));
                }
                FileErrors.requireWritable(output);
            });
        }
        if (table().isPresent() && only().size() != 1) {
            throw VitroException.refused(Diagnostic.error(table().get() + " is a table, which holds one relation")
                    .withHelp("choose it with --only RELATION, or give --out another ending"));
        }
    }

    /** Warns of an {@code --only} that no term can have. */
    void checkRelations(Plan plan) {
        for (Constant relation : only()) {
            if (aritiesOf(relation, plan).findAny().isEmpty()) {
                List<String> known = plan.tables().stream()
                        .flatMap(table -> table.shape().relation().stream())
                        .map(Constant::toString)
                        .toList();
                Diagnostic warning = new Diagnostic(
                        Diagnostic.Severity.WARNING,
                        new Diagnostic.Nowhere(),
                        "no term can have the relation `" + relation + "`",
                        Optional.empty());
                request.terminal()
                        .err()
                        .println(Suggestions.offer(warning, relation.toString(), known)
                                .render());
            }
        }
    }

    /** Collective. */
    void write(Result result, Plan plan) {
        if (table().isEmpty()) {
            writeTerms(
                    result,
                    request.arguments()
                            .get(GammaLanguage.OUT)
                            .filter(file -> request.ranks().isFirst()));
            return;
        }
        Path file = table().get();
        boolean array = ends(file, ".npy");
        TableOutput output = new TableOutput(result);
        Optional<String> obstacle = output.obstacle(array);
        if (obstacle.isPresent()) {
            writeTerms(result, Optional.empty());
            // No rank fails before the terms are out.
            request.ranks().barrier();
            throw VitroException.failed(
                    Diagnostic.error("cannot write `" + only().get(0) + "` to " + file + ": " + obstacle.get())
                            .withHelp("the terms have gone to standard output instead"));
        }
        if (array) {
            output.writeArray(file, aritiesOf(only().get(0), plan).max().orElse(0));
        } else {
            output.writeTable(file);
        }
    }

    private static IntStream aritiesOf(Constant relation, Plan plan) {
        Domain wanted = Domain.of(relation, variable -> Domain.NONE, plan.names());
        return plan.tables().stream()
                .filter(table -> !table.columns().get(0).meet(wanted).isEmpty())
                .mapToInt(table -> table.shape().arity());
    }

    private void readTerms(Path file, Input input) {
        if (ends(file, ".npy")) {
            throw VitroException.refused(Diagnostic.error("the rows of " + file + " need a relation")
                    .withHelp("write --infile RELATION=" + file));
        }
        boolean piped = file.toString().equals(STANDARD_INPUT);
        try (InputStream opened = piped ? null : Files.newInputStream(file)) {
            TermReader.read(
                    piped ? "<stdin>" : file.toString(),
                    piped ? request.terminal().in() : opened,
                    input);
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    private void writeTerms(Result result, Optional<Path> file) {
        try (OutputStream opened = file.isPresent() ? Files.newOutputStream(file.get()) : null) {
            TermWriter.write(
                    result, file.isPresent() ? opened : request.terminal().out());
        } catch (IOException e) {
            throw FileErrors.writing(file.map(Path::toString).orElse("standard output"), e);
        }
    }

    private Heading heading() {
        Arguments arguments = request.arguments();
        List<String> given = Stream.of(GammaLanguage.HEADER, GammaLanguage.NO_HEADER, GammaLanguage.HEADER_ROWS)
                .filter(arguments::has)
                .map(Option::name)
                .toList();
        if (given.size() > 1) {
            throw VitroException.refused(Diagnostic.error(String.join(" and ", given) + " contradict each other"));
        }
        return given.isEmpty()
                ? new Heading.Judged()
                : arguments.has(GammaLanguage.HEADER)
                        ? new Heading.Header()
                        : new Heading.Rows(arguments
                                .get(GammaLanguage.HEADER_ROWS)
                                .orElse(0L)
                                .intValue());
    }

    private List<Infile> sources() {
        return request.arguments().all(GammaLanguage.INFILE).stream()
                .map(Infile::of)
                .toList();
    }

    private List<Constant> only() {
        return request.arguments().all(GammaLanguage.ONLY).stream().distinct().toList();
    }

    private Optional<Path> table() {
        return request.arguments().get(GammaLanguage.OUT).filter(file -> ends(file, ".csv") || ends(file, ".npy"));
    }

    private static boolean ends(Path file, String ending) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(ending);
    }
}
