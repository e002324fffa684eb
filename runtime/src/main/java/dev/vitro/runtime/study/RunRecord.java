package dev.vitro.runtime.study;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.Json;
import dev.vitro.runtime.format.NpyReader;
import dev.vitro.runtime.format.Packer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.zip.CRC32C;
import java.util.zip.CheckedOutputStream;

/**
 * The file that says that one of a study's runs is finished.
 *
 * @param settings the values of its {@link StudyIdentity}
 * @param checksum of the run's files; Vitro 0.1.0 wrote none
 */
record RunRecord(Map<String, String> settings, Optional<String> checksum) {
    private static final int VERSION = 1;

    static RunRecord of(Map<String, String> settings, List<Path> files) {
        return new RunRecord(settings, Optional.of(checksumOf(files)));
    }

    /** Nothing if the record is missing or damaged, in which case the run is made again. */
    static Optional<RunRecord> read(Path file) {
        Map<String, String> settings = new HashMap<>();
        Optional<String> checksum = Optional.empty();
        long version = VERSION;
        try (JsonParser json = Json.parser(file)) {
            for (JsonToken token = json.nextToken(); token != null; token = json.nextToken()) {
                if (token == JsonToken.VALUE_STRING && json.getParsingContext().getNestingDepth() == 2) {
                    settings.put(json.currentName(), json.getText());
                } else if (token == JsonToken.VALUE_STRING && "checksum".equals(json.currentName())) {
                    checksum = Optional.of(json.getText());
                } else if (token == JsonToken.VALUE_NUMBER_INT && "version".equals(json.currentName())) {
                    version = json.getLongValue();
                }
            }
        } catch (IOException missingOrDamaged) {
            return Optional.empty();
        }
        if (!settings.containsKey("program")) {
            return Optional.empty();
        }
        if (version != VERSION) {
            throw FileErrors.malformed(file, "this study is of another version of Vitro");
        }
        return Optional.of(new RunRecord(settings, checksum));
    }

    void write(Path file, String run, String device) {
        Json.write(file, json -> {
            json.writeNumberField("version", VERSION);
            json.writeStringField("run", run);
            json.writeStringField("device", device);
            json.writeStringField("checksum", checksum.orElseThrow());
            json.writeObjectFieldStart("settings");
            for (Map.Entry<String, String> setting : settings.entrySet()) {
                json.writeStringField(setting.getKey(), setting.getValue());
            }
            json.writeEndObject();
        });
    }

    /** Whether the files are as the run left them. Without a checksum, whether they look whole. */
    boolean vouchesFor(List<Path> files) {
        return checksum.isPresent()
                ? checksum.get().equals(checksumOf(files))
                : files.stream().allMatch(RunRecord::looksWhole);
    }

    /** The CRC-32C of each file's bytes and length. One that is missing has the length -1. */
    private static String checksumOf(List<Path> files) {
        CRC32C sum = new CRC32C();
        for (Path file : files) {
            try {
                long length = Files.exists(file)
                        ? Files.copy(file, new CheckedOutputStream(OutputStream.nullOutputStream(), sum))
                        : -1;
                sum.update(new Packer().number(length).bytes());
            } catch (IOException e) {
                throw FileErrors.reading(file, e);
            }
        }
        return Long.toHexString(sum.getValue());
    }

    /** An array is as long as its header says, and a text ends with a whole line. Only a Gamma result may be empty. */
    private static boolean looksWhole(Path file) {
        String name = file.getFileName().toString();
        try (InputStream in = Files.newInputStream(file)) {
            if (name.endsWith(".npy")) {
                NpyReader.open(file).close();
                return true;
            }
            in.skipNBytes(Math.max(0, Files.size(file) - 1));
            int last = in.read();
            return last == '\n' || last < 0 && name.endsWith(".txt");
        } catch (IOException | VitroException damaged) {
            // Snapshots had no census of agents.
            return name.startsWith("@");
        }
    }
}
