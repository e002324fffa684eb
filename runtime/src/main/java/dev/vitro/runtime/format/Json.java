package dev.vitro.runtime.format;

import com.fasterxml.jackson.core.JsonEncoding;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Files that hold one JSON object. */
public final class Json {
    private static final JsonFactory FACTORY = new JsonFactory();

    private Json() {}

    /** Writes the members of an object. */
    public interface Members {
        void writeTo(JsonGenerator json) throws IOException;
    }

    /** A parser at the start of a file. */
    public static JsonParser parser(Path file) throws IOException {
        return FACTORY.createParser(Files.newInputStream(file));
    }

    public static void write(Path file, Members members) {
        AtomicFile.write(file, out -> write(out, members));
    }

    public static void write(OutputStream out, Members members) throws IOException {
        try (JsonGenerator json = FACTORY.createGenerator(out, JsonEncoding.UTF8)) {
            json.useDefaultPrettyPrinter().writeStartObject();
            members.writeTo(json);
            json.writeEndObject();
            json.writeRaw('\n');
        }
    }
}
