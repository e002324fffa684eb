package dev.vitro.runtime.cli;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.Draft;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.Json;
import dev.vitro.runtime.format.TableWriter;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A study's files. Each run has a folder under {@code runs/} and, once it is finished, a record of its settings beside
 * that. Only runs with a record count, so a study may be killed at any moment.
 */
record StudyFolder(Path path, StudyPlan plan, StudySubject subject, StudySettings settings) {
    private static final int VERSION = 1;

    Path outputOf(StudyPlan.Run run) {
        return subject.output(runs().resolve(run.name()));
    }

    /** Makes the folder. Refuses one that has runs of another study, or in which an input would be replaced. */
    void prepare() {
        for (Path table : subject.tables()) {
            settings.inputs().forEach(input -> FileErrors.refuseToOverwrite(path.resolve(table), input));
        }
        FileErrors.requireWritable(recordOf(plan.run(0)));
        try (DirectoryStream<Path> records = Files.newDirectoryStream(runs(), "*seed=*.json")) {
            for (Path record : records) {
                Optional<String> difference = settingsIn(record).flatMap(settings::difference);
                if (difference.isPresent()) {
                    throw VitroException.refused(
                            Diagnostic.error(path + " holds a study with another " + difference.get())
                                    .withHelp("name another folder with --out, or remove this one"));
                }
            }
        } catch (IOException e) {
            throw FileErrors.reading(runs(), e);
        }
    }

    /** The numbers of the runs whose results are all there. */
    BitSet finished() {
        BitSet finished = new BitSet();
        for (int number = 0; number < plan.size(); number++) {
            Path output = outputOf(plan.run(number));
            finished.set(
                    number,
                    settingsIn(recordOf(plan.run(number))).equals(Optional.of(settings.values()))
                            && Files.exists(output)
                            && subject.tables().stream().map(output::resolve).allMatch(Files::exists));
        }
        return finished;
    }

    void begin(StudyPlan.Run run) {
        try {
            Files.deleteIfExists(recordOf(run));
        } catch (IOException e) {
            throw FileErrors.writing(recordOf(run), e);
        }
    }

    void finish(StudyPlan.Run run, Outcome outcome) {
        try {
            Json.write(recordOf(run), json -> {
                json.writeNumberField("version", VERSION);
                json.writeStringField("device", outcome.device());
                json.writeObjectFieldStart("settings");
                for (Map.Entry<String, String> setting : settings.values().entrySet()) {
                    json.writeStringField(setting.getKey(), setting.getValue());
                }
                json.writeEndObject();
            });
        } catch (IOException e) {
            throw FileErrors.writing(recordOf(run), e);
        }
    }

    /** Writes each combined table anew, from these runs. */
    void combine(BitSet runs) {
        for (Path table : runs.isEmpty() ? List.<Path>of() : subject.tables()) {
            Draft.write(path.resolve(table), out -> {
                for (int number : runs.stream().toArray()) {
                    copy(plan.run(number), table, number == runs.nextSetBit(0), out);
                }
            });
            Draft.removeAbandoned(path.resolve(table));
        }
    }

    /** An observer's row is always one line, as no name holds a control character. */
    private void copy(StudyPlan.Run run, Path table, boolean withHeader, OutputStream out) throws IOException {
        List<String> values = new ArrayList<>(run.parameters().values());
        values.add(Long.toString(run.seed()));
        String prefix = TableWriter.spell(values) + ",";
        try (BufferedReader rows = Files.newBufferedReader(outputOf(run).resolve(table))) {
            String header = Objects.requireNonNullElse(rows.readLine(), "");
            if (withHeader) {
                out.write((columnsBefore(header) + header + "\n").getBytes(StandardCharsets.UTF_8));
            }
            for (String row = rows.readLine(); row != null; row = rows.readLine()) {
                out.write((prefix + row + "\n").getBytes(StandardCharsets.UTF_8));
            }
        }
    }

    /** A name that is taken gains a {@code _} at its end; the seed has its pick before the parameters. */
    private String columnsBefore(String header) {
        Set<String> taken = new HashSet<>(List.of(header.replace("\"", "").split(",")));
        String seed = unused("seed", taken);
        return plan.parameters().stream().map(name -> unused(name, taken) + ",").collect(Collectors.joining()) + seed
                + ",";
    }

    private static String unused(String name, Set<String> taken) {
        return taken.add(name) ? name : unused(name + "_", taken);
    }

    /** Nothing if the record is missing or damaged, in which case the run is made again. */
    private static Optional<Map<String, String>> settingsIn(Path record) {
        Map<String, String> values = new HashMap<>();
        try (JsonParser json = Json.parser(record)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.VALUE_NUMBER_INT && json.getLongValue() != VERSION) {
                    throw FileErrors.malformed(record, "this study is of another version of Vitro");
                }
                if (token == JsonToken.VALUE_STRING && json.getParsingContext().getNestingDepth() == 2) {
                    values.put(json.currentName(), json.getText());
                }
            }
        } catch (IOException missingOrDamaged) {
            return Optional.empty();
        }
        return Optional.of(values).filter(read -> !read.isEmpty());
    }

    private Path recordOf(StudyPlan.Run run) {
        return runs().resolve(run.name() + ".json");
    }

    private Path runs() {
        return path.resolve("runs");
    }
}
