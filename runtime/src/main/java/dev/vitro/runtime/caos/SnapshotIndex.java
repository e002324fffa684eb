package dev.vitro.runtime.caos;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** A snapshot folder's {@code index.json}, as far as it is read back. The agents' tables are relative to the folder. */
record SnapshotIndex(List<Axes.Axis> axes, List<Entry> entries, List<String> agents) {
    private static final int VERSION = 1;

    /** {@code values} are an enum's names, and otherwise none. */
    record Entry(String name, List<String> values) {}

    static Path fileIn(Path folder) {
        return folder.resolve("index.json");
    }

    static Path arrayIn(Path folder, String entry) {
        return folder.resolve(entry + ".npy");
    }

    static Path timestepsIn(Path folder) {
        return arrayIn(folder, "timestep");
    }

    static void write(Path folder, Observer.Snapshot snapshot, Setup setup) throws IOException {
        Json.write(fileIn(folder), json -> {
            json.writeNumberField("version", VERSION);
            json.writeArrayFieldStart("axes");
            for (int axis = 0; axis < setup.program().rank(); axis++) {
                json.writeStartObject();
                json.writeStringField("name", setup.program().axes().get(axis).name());
                json.writeNumberField("first", setup.firstCoordinates().get(axis));
                json.writeNumberField("extent", setup.extents().get(axis));
                json.writeBooleanField(
                        "cyclic", setup.program().axes().get(axis).cyclic());
                json.writeEndObject();
            }
            json.writeEndArray();
            json.writeArrayFieldStart("entries");
            for (Observer.Entry entry : snapshot.entries()) {
                writeEntry(json, entry);
            }
            json.writeEndArray();
            json.writeObjectFieldStart("parameters");
            for (Symbol.Parameter parameter : setup.program().parameters()) {
                writeParameter(json, parameter, setup.parameters().get(parameter));
            }
            json.writeEndObject();
            json.writeNumberField("seed", setup.seed());
            writeAgents(json, snapshot, setup.program());
        });
    }

    static SnapshotIndex read(Path folder) {
        Path file = fileIn(folder);
        if (!Files.exists(file)) {
            throw VitroException.refused(Diagnostic.error(folder + " is not a snapshot: it has no index.json")
                    .withHelp("name the folder of one `observeall`, inside a run's output folder"));
        }
        List<Axes.Axis> axes = new ArrayList<>();
        List<Entry> entries = new ArrayList<>();
        List<String> agents = new ArrayList<>();
        int version = 0;
        try (JsonParser json = Json.parser(file)) {
            json.nextToken();
            for (String member = json.nextFieldName(); member != null; member = json.nextFieldName()) {
                JsonToken value = json.nextToken();
                if (member.equals("version")) {
                    version = json.getIntValue();
                } else if (member.equals("axes") && value == JsonToken.START_ARRAY) {
                    while (json.nextToken() == JsonToken.START_OBJECT) {
                        axes.add(readAxis(json));
                    }
                } else if (member.equals("agents") && value == JsonToken.START_ARRAY) {
                    while (json.nextToken() == JsonToken.VALUE_STRING) {
                        agents.add(json.getText());
                    }
                } else if (member.equals("entries") && value == JsonToken.START_ARRAY) {
                    while (json.nextToken() == JsonToken.START_OBJECT) {
                        entries.add(readEntry(json));
                    }
                }
                json.skipChildren();
            }
        } catch (JsonProcessingException e) {
            throw FileErrors.malformed(file, "the snapshot's index is damaged");
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
        if (version > VERSION) {
            throw FileErrors.malformed(
                    file, "the snapshot has format version " + version + ", which needs a newer Vitro");
        }
        if (version < VERSION
                || !agents.stream().allMatch(table -> table.matches("\\P{Cntrl}+"))
                || !entries.stream().allMatch(entry -> entry.name().matches("[^/\\p{Cntrl}]+"))) {
            throw FileErrors.malformed(file, "this is not the index of a snapshot");
        }
        return new SnapshotIndex(axes, entries, agents);
    }

    /** Names the first table that the run writes of each kind. */
    private static void writeAgents(JsonGenerator json, Observer.Snapshot snapshot, Program program)
            throws IOException {
        SortedMap<Integer, Path> tables = new TreeMap<>();
        for (Observer observer : program.observers()) {
            if (observer instanceof Observer.Roster roster) {
                tables.putIfAbsent(
                        roster.kind().number(),
                        Path.of(snapshot.name()).relativize(OutputFolder.tableOf(Path.of(""), roster.name())));
            }
        }
        if (!tables.isEmpty()) {
            json.writeFieldName("agents");
            json.writeArray(tables.values().stream().map(Path::toString).toArray(String[]::new), 0, tables.size());
        }
    }

    private static Axes.Axis readAxis(JsonParser json) throws IOException {
        String name = "";
        int first = 0;
        int extent = 0;
        for (String member = json.nextFieldName(); member != null; member = json.nextFieldName()) {
            json.nextToken();
            switch (member) {
                case "name" -> name = json.getText();
                case "first" -> first = json.getIntValue();
                case "extent" -> extent = json.getIntValue();
                default -> json.skipChildren();
            }
        }
        return new Axes.Axis(name, first, extent);
    }

    private static Entry readEntry(JsonParser json) throws IOException {
        String name = "";
        List<String> values = new ArrayList<>();
        for (String member = json.nextFieldName(); member != null; member = json.nextFieldName()) {
            JsonToken value = json.nextToken();
            if (member.equals("name")) {
                name = json.getText();
            } else if (member.equals("values") && value == JsonToken.START_ARRAY) {
                while (json.nextToken() == JsonToken.VALUE_STRING) {
                    values.add(json.getText());
                }
            }
            json.skipChildren();
        }
        return new Entry(name, values);
    }

    private static void writeEntry(JsonGenerator json, Observer.Entry entry) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", entry.name());
        json.writeStringField("type", entry.value().type().toString());
        if (entry.value().type() instanceof Type.Enumeration enumeration) {
            json.writeFieldName("values");
            json.writeArray(
                    enumeration.values().toArray(String[]::new),
                    0,
                    enumeration.values().size());
        }
        json.writeEndObject();
    }

    private static void writeParameter(JsonGenerator json, Symbol.Parameter parameter, Value value) throws IOException {
        json.writeFieldName(parameter.name());
        String text = Spelling.of(parameter.type(), value);
        if (parameter.type() instanceof Type.Enumeration || !Double.isFinite(value.asDouble())) {
            json.writeString(text);
        } else {
            json.writeRawValue(text);
        }
    }
}
