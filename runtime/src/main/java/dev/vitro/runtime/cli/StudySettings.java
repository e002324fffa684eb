package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.checkpoint.Identity;
import dev.vitro.runtime.format.FileErrors;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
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
record StudySettings(Map<String, String> values, List<Path> inputs) {
    static StudySettings of(StudyPlan plan, List<Option<?>> options, Request request) {
        Arguments arguments = request.arguments();
        Map<String, String> values = new LinkedHashMap<>();
        values.put("program", Identity.fingerprintOf(request.sources()));
        values.put("list of swept parameters", String.join(",", plan.parameters()));
        request.parameters().forEach((name, value) -> values.put("value of " + name, value));
        options.stream()
                .filter(arguments::has)
                .forEach(option ->
                        values.put(option.name(), arguments.all(option).toString()));
        List<Path> inputs = new ArrayList<>(List.of(request.program()));
        List<String> contents = new ArrayList<>();
        for (String infile : arguments.all(CaosLanguage.INFILE)) {
            int start = Files.exists(Path.of(infile)) ? 0 : infile.indexOf('=') + 1;
            for (Path file : filesIn(Path.of(infile.substring(start)))) {
                inputs.add(file);
                contents.add(infile.substring(0, start) + digest(file));
            }
        }
        values.put("input", String.join(" ", contents));
        return new StudySettings(values, inputs);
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
                return files.filter(Files::isRegularFile).sorted().toList();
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

    private static String digest(Path file) {
        try {
            MessageDigest digest = MessageDigest.getInstance("SHA-256");
            Files.copy(file, new DigestOutputStream(OutputStream.nullOutputStream(), digest));
            return HexFormat.of().formatHex(digest.digest());
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        } catch (NoSuchAlgorithmException everyJavaHasIt) {
            throw new IllegalStateException(everyJavaHasIt);
        }
    }
}
