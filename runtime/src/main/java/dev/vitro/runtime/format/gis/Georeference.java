package dev.vitro.runtime.format.gis;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.TableWriter;
import dev.vitro.runtime.format.Unpacker;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Where a raster lies, north up: the outer corner of its first cell, and a cell's size, in the system's units. */
public record Georeference(double left, double top, double cellWidth, double cellHeight, CoordinateSystem system) {
    /** Of a cell. Text formats round their coordinates. */
    private static final double TOLERANCE = 0.01;

    boolean isValid() {
        return cellWidth > 0 && cellHeight > 0 && Double.isFinite(left + top + cellWidth + cellHeight);
    }

    /** Whether two rasters of this size have their cells in the same places. */
    public boolean linesUpWith(Georeference other, int width, int height) {
        return Math.abs(left - other.left) + width * Math.abs(cellWidth - other.cellWidth) <= TOLERANCE * cellWidth
                && Math.abs(top - other.top) + height * Math.abs(cellHeight - other.cellHeight)
                        <= TOLERANCE * cellHeight
                && (system.code() == 0 || other.system.code() == 0 || system.code() == other.system.code());
    }

    /** The one of the two that says more about its coordinate system. */
    public Georeference orBetter(Georeference other) {
        return system.code() == 0 && (other.system.code() != 0 || !system.isKnown()) ? other : this;
    }

    @Override
    public String toString() {
        return "its top left corner at " + TableWriter.spell(left) + ", " + TableWriter.spell(top) + " and cells of "
                + TableWriter.spell(cellWidth) + " by " + TableWriter.spell(cellHeight)
                + (system.code() == 0 ? "" : " in EPSG:" + system.code());
    }

    public void writeTo(Packer out) {
        out.real(left).real(top).real(cellWidth).real(cellHeight);
        out.numbers(system.keys()).list(system.numbers(), out::real).text(system.text());
    }

    public static Georeference readFrom(Unpacker in) {
        return new Georeference(
                in.real(),
                in.real(),
                in.real(),
                in.real(),
                new CoordinateSystem(in.list(key -> (int) key.number()), in.list(Unpacker::real), in.text()));
    }

    public void writeTo(JsonGenerator json) throws IOException {
        json.writeStartObject();
        json.writeFieldName("transform");
        json.writeArray(new double[] {left, cellWidth, 0, top, 0, -cellHeight}, 0, 6);
        if (system.isKnown()) {
            json.writeFieldName("geo_keys");
            json.writeArray(
                    system.keys().stream().mapToInt(key -> key).toArray(),
                    0,
                    system.keys().size());
            json.writeFieldName("geo_doubles");
            json.writeArray(
                    system.numbers().stream().mapToDouble(number -> number).toArray(),
                    0,
                    system.numbers().size());
            json.writeStringField("geo_ascii", system.text());
        }
        json.writeEndObject();
    }

    /** Reads the object at whose start the parser stands. */
    public static Georeference readFrom(JsonParser json) throws IOException {
        List<Double> transform = List.of();
        List<Double> keys = List.of();
        List<Double> numbers = List.of();
        String text = "";
        for (String member = json.nextFieldName(); member != null; member = json.nextFieldName()) {
            json.nextToken();
            switch (member) {
                case "transform" -> transform = readNumbers(json);
                case "geo_keys" -> keys = readNumbers(json);
                case "geo_doubles" -> numbers = readNumbers(json);
                case "geo_ascii" -> text = json.getText();
                default -> json.skipChildren();
            }
        }
        if (transform.size() != 6) {
            throw new JsonParseException(json, "a transform has six numbers");
        }
        CoordinateSystem system =
                new CoordinateSystem(keys.stream().map(Double::intValue).toList(), numbers, text);
        return new Georeference(transform.get(0), transform.get(3), transform.get(1), -transform.get(5), system);
    }

    private static List<Double> readNumbers(JsonParser json) throws IOException {
        List<Double> numbers = new ArrayList<>();
        while (json.nextToken() != JsonToken.END_ARRAY) {
            numbers.add(json.getDoubleValue());
        }
        return numbers;
    }
}
