package dev.vitro.runtime.study;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.checkpoint.Identity;
import dev.vitro.runtime.format.FileErrors;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What all the runs of a study have in common.
 *
 * @param values everything that decides a run's results apart from its swept values and seed, by the name that a
 *     message gives it
 * @param inputs the files that the runs read
 */
public record StudyIdentity(Map<String, String> values, List<Path> inputs) {
    /**
     * @param parameters those that are set and not swept
     * @param options the values of each other option that changes results
     */
    public static StudyIdentity of(
            String fingerprint,
            StudyPlan plan,
            Map<String, String> parameters,
            Map<String, List<?>> options,
            List<String> infiles) {
        Map<String, String> values = new LinkedHashMap<>();
        values.put("program", fingerprint);
        values.put("list of swept parameters", String.join(",", plan.parameters()));
        parameters.forEach((name, value) -> values.put("value of " + name, value));
        options.forEach((name, given) -> values.put(name, given.toString()));
        List<Path> inputs = new ArrayList<>();
        List<String> contents = new ArrayList<>();
        for (String infile : infiles) {
            int start = Files.exists(Path.of(infile)) ? 0 : infile.indexOf('=') + 1;
            for (Path file : filesIn(Path.of(infile.substring(start)))) {
                inputs.add(file);
                contents.add(infile.substring(0, start) + Identity.fingerprintOf(file));
            }
        }
        values.put("input", String.join(" ", contents));
        return new StudyIdentity(values, inputs);
    }

    /** The name of a setting in which other values differ from these. */
    Optional<String> difference(Map<String, String> others) {
        return Stream.concat(values.keySet().stream(), others.keySet().stream())
                .filter(name -> !Objects.equals(values.get(name), others.get(name)))
                .findFirst();
    }

    private static List<Path> filesIn(Path input) {
        if (Files.isDirectory(input)) {
            try (Stream<Path> files = Files.list(input)) {
                return files.filter(file -> Files.isRegularFile(file)
                                && !file.getFileName().toString().startsWith(".vitro-"))
                        .sorted()
                        .toList();
            } catch (IOException e) {
                throw FileErrors.reading(input, e);
            }
        }
        if (input.toString().equals("-") || Files.exists(input) && !Files.isRegularFile(input)) {
            throw VitroException.refused(
                    Diagnostic.error("each run of a study reads its input, so that cannot be a pipe")
                            .withHelp("save it in a file"));
        }
        return List.of(input);
    }
}
