package dev.vitro.runtime.caos.snapshot;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.vitro.frontend.caos.model.Colour;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.caos.GridArray;
import dev.vitro.runtime.caos.engine.Spelling;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.Json;
import dev.vitro.runtime.format.gis.Georeference;
import dev.vitro.runtime.plot.Colours;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A snapshot folder's {@code index.json}, as far as it is read back.
 *
 * @param show what pictures show first: one of the entries, or an array of its own
 * @param agents the tables of agents that the same run wrote
 * @param kinds the kinds of agent that {@link #censusIn} counts
 * @param globals whose values make a row of {@link #globalsIn}, in order
 * @param streamOffset how far the run's random stream was ahead of its time step
 * @param georeference that of the rasters from which the run started
 */
public record SnapshotIndex(
        Axes axes,
        List<Entry> entries,
        Optional<Entry> show,
        List<AgentTable> agents,
        List<String> kinds,
        List<Entry> globals,
        int streamOffset,
        Optional<Georeference> georeference) {
    private static final int VERSION = 2;

    private static final String COLOUR = "colour";

    /**
     * @param values an enum's names, and otherwise none
     * @param colours those that the program gives the values
     * @param length 1, unless it is a global array
     */
    public record Entry(String name, List<String> values, Map<Integer, Colour> colours, boolean isColour, int length) {}

    /** @param path relative to the snapshot's folder */
    public record AgentTable(String path, int colour) {}

    public static Path fileIn(Path folder) {
        return folder.resolve("index.json");
    }

    public static Path arrayIn(Path folder, String entry) {
        return folder.resolve(entry + ".npy");
    }

    public static Path timestepsIn(Path folder) {
        return arrayIn(folder, "timestep");
    }

    /** A row for each frame: the next identity, and each kind's number of agents. No entry's name starts with {@code @}. */
    public static Path censusIn(Path folder) {
        return arrayIn(folder, "@agents");
    }

    /** A row of doubles for each frame, which hold every type's values exactly. */
    public static Path globalsIn(Path folder) {
        return arrayIn(folder, "@globals");
    }

    public static void write(
            OutputStream out,
            List<GridArray> entries,
            List<AgentTable> agents,
            Setup setup,
            Optional<Georeference> georeference)
            throws IOException {
        Json.write(out, json -> {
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
            if (setup.program().appearance().hexagonal()) {
                json.writeBooleanField("hexagonal", true);
            }
            json.writeArrayFieldStart("entries");
            for (GridArray entry : entries) {
                writeEntry(json, entry);
            }
            json.writeEndArray();
            Optional<GridArray> show = GridArray.shownAmong(entries, setup.program());
            if (show.isPresent()) {
                json.writeFieldName("show");
                writeEntry(json, show.get());
            }
            writeGlobals(json, setup.program().globals());
            json.writeObjectFieldStart("parameters");
            for (Symbol.Parameter parameter : setup.program().parameters()) {
                writeParameter(json, parameter, setup.parameters().get(parameter));
            }
            json.writeEndObject();
            json.writeNumberField("seed", setup.seed());
            if (setup.streamOffset() != 0) {
                json.writeNumberField("stream_offset", Integer.toUnsignedLong(setup.streamOffset()));
            }
            writeTexts(
                    json,
                    "kinds",
                    setup.program().kinds().stream().map(Symbol.Kind::name).toList());
            writeTexts(json, "agents", agents.stream().map(AgentTable::path).toList());
            writeTexts(
                    json,
                    "agent_colours",
                    agents.stream().map(table -> new Colour(table.colour)).toList());
            if (georeference.isPresent()) {
                json.writeFieldName("georeference");
                georeference.get().writeTo(json);
            }
        });
    }

    public static SnapshotIndex read(Path folder) {
        Path file = fileIn(folder);
        if (!Files.exists(file)) {
            throw VitroException.refused(Diagnostic.error(folder + " is not a snapshot: it has no index.json")
                    .withHelp("name the folder of one `observeall`, inside a run's output folder"));
        }
        List<Axes.Axis> axes = new ArrayList<>();
        List<Entry> entries = new ArrayList<>();
        List<Entry> globals = new ArrayList<>();
        List<String> agents = new ArrayList<>();
        List<String> kinds = new ArrayList<>();
        Optional<Georeference> georeference = Optional.empty();
        List<String> colours = new ArrayList<>();
        List<AgentTable> tables = new ArrayList<>();
        Optional<Entry> show = Optional.empty();
        boolean hexagonal = false;
        int version = 0;
        int streamOffset = 0;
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
                } else if (member.equals("georeference") && value == JsonToken.START_OBJECT) {
                    georeference = Optional.of(Georeference.readFrom(json));
                } else if (member.equals("hexagonal")) {
                    hexagonal = json.getBooleanValue();
                } else if (member.equals("show") && value == JsonToken.START_OBJECT) {
                    show = Optional.of(readEntry(json));
                } else if (member.equals("agent_colours")) {
                    readTexts(json, colours);
                } else if (member.equals("stream_offset")) {
                    streamOffset = (int) json.getLongValue();
                } else if (member.equals("agents") || member.equals("kinds")) {
                    readTexts(json, member.equals("kinds") ? kinds : agents);
                } else if ((member.equals("entries") || member.equals("globals")) && value == JsonToken.START_ARRAY) {
                    while (json.nextToken() == JsonToken.START_OBJECT) {
                        (member.equals("globals") ? globals : entries).add(readEntry(json));
                    }
                }
                json.skipChildren();
            }
            for (int i = 0; i < agents.size(); i++) {
                tables.add(new AgentTable(
                        agents.get(i),
                        i < colours.size() ? colourOf(colours.get(i), json).rgb() : Colours.agent(i)));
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
        if (version < 1
                || globals.stream().anyMatch(global -> global.length < 1)
                || hexagonal && axes.size() != 2
                || show.filter(shown -> !shown.name.equals(GridArray.SHOW) && !entries.contains(shown))
                        .isPresent()
                || !agents.stream().allMatch(table -> table.matches("\\P{Cntrl}+"))
                || !entries.stream().allMatch(entry -> entry.name().matches("[^/\\p{Cntrl}]+"))) {
            throw FileErrors.malformed(file, "this is not the index of a snapshot");
        }
        return new SnapshotIndex(
                new Axes(axes, hexagonal), entries, show, tables, kinds, globals, streamOffset, georeference);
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
        Map<String, Colour> named = new HashMap<>();
        boolean isColour = false;
        int length = 1;
        for (String member = json.nextFieldName(); member != null; member = json.nextFieldName()) {
            json.nextToken();
            if (member.equals("name")) {
                name = json.getText();
            } else if (member.equals("values")) {
                readTexts(json, values);
            } else if (member.equals("length")) {
                length = json.getIntValue();
            } else if (member.equals("type")) {
                isColour = json.getText().equals(COLOUR);
            } else if (member.equals("colours") && json.isExpectedStartObjectToken()) {
                for (String value = json.nextFieldName(); value != null; value = json.nextFieldName()) {
                    named.put(value, colourOf(json.nextTextValue(), json));
                }
            }
            json.skipChildren();
        }
        Map<Integer, Colour> colours = IntStream.range(0, values.size())
                .boxed()
                .filter(state -> named.containsKey(values.get(state)))
                .collect(Collectors.toMap(state -> state, state -> named.get(values.get(state))));
        // An enum may be called `colour` too.
        return new Entry(name, values, colours, isColour && values.isEmpty(), length);
    }

    private static Colour colourOf(String text, JsonParser json) throws IOException {
        if (text == null || !text.matches("#\\p{XDigit}{6}")) {
            throw new JsonParseException(json, "a colour is written as #rrggbb");
        }
        return new Colour(Integer.parseInt(text.substring(1), 16));
    }

    private static void writeEntry(JsonGenerator json, GridArray entry) throws IOException {
        json.writeStartObject();
        json.writeStringField("name", entry.name());
        json.writeStringField("type", entry.isColour() ? COLOUR : entry.type().toString());
        if (entry.type() instanceof Type.Enumeration enumeration) {
            writeTexts(json, "values", enumeration.values());
            if (!enumeration.colours().isEmpty()) {
                json.writeObjectFieldStart("colours");
                for (int state : new TreeSet<>(enumeration.colours().keySet())) {
                    json.writeStringField(
                            enumeration.values().get(state),
                            enumeration.colours().get(state).toString());
                }
                json.writeEndObject();
            }
        }
        json.writeEndObject();
    }

    private static void writeGlobals(JsonGenerator json, List<Symbol.Global> globals) throws IOException {
        if (globals.isEmpty()) {
            return;
        }
        json.writeArrayFieldStart("globals");
        for (Symbol.Global global : globals) {
            json.writeStartObject();
            json.writeStringField("name", global.name());
            json.writeStringField("type", global.type().toString());
            if (global.length().isPresent()) {
                json.writeNumberField("length", global.elements());
            }
            if (global.type() instanceof Type.Enumeration enumeration) {
                writeTexts(json, "values", enumeration.values());
            }
            json.writeEndObject();
        }
        json.writeEndArray();
    }

    private static void readTexts(JsonParser json, List<String> texts) throws IOException {
        if (json.isExpectedStartArrayToken()) {
            while (json.nextToken() == JsonToken.VALUE_STRING) {
                texts.add(json.getText());
            }
        }
    }

    /** Leaves an empty list out. */
    private static void writeTexts(JsonGenerator json, String name, List<?> texts) throws IOException {
        if (!texts.isEmpty()) {
            json.writeFieldName(name);
            json.writeArray(texts.stream().map(Object::toString).toArray(String[]::new), 0, texts.size());
        }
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
