package dev.vitro.runtime.api;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.format.Json;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** A finished run, as the closing summary and as statistics. */
public record Report(Outcome outcome, long seed, int ranks, Map<Monitor.Phase, Double> seconds) {
    private static final String PREFIXES = " kMGTP";

    /** Such as "12.5 G cell updates/s". */
    public static String rate(double work, double seconds, String unit) {
        double rate = work / Math.max(seconds, 1e-9);
        int power = 0;
        for (; rate >= 999.5 && power < PREFIXES.length() - 1; power++) {
            rate /= 1000;
        }
        return threeDigits(rate) + (power == 0 ? "" : " " + PREFIXES.charAt(power)) + " " + unit + "/s";
    }

    /** What {@code vitro run} prints at its end. */
    public String summary() {
        return outcome.done() + " in " + threeDigits(running()) + " s"
                + (outcome.work() > 0 ? ", " + rate(outcome.work(), running(), outcome.unit()) : "")
                + "\n  device: " + outcome.device() + (ranks > 1 ? ", " + ranks + " MPI ranks" : "")
                + (outcome.schedule().isEmpty() ? "" : "\n  schedule: " + outcome.schedule())
                + "\n  seed: " + seed
                + outcome.output().map(path -> "\n  output: " + path).orElse("")
                + "\n";
    }

    void writeStatistics(Path file) {
        Json.write(file, this::writeMembers);
    }

    private void writeMembers(JsonGenerator json) throws IOException {
        json.writeStringField("device", outcome.device());
        json.writeStringField("schedule", outcome.schedule());
        json.writeNumberField("parts", outcome.parts());
        json.writeNumberField("ranks", Math.min(ranks, outcome.parts()));
        json.writeNumberField("seed", seed);
        json.writeBooleanField("stopped", outcome.stopped().isPresent());
        json.writeObjectFieldStart("seconds");
        for (Monitor.Phase phase : Monitor.Phase.values()) {
            json.writeNumberField(phase.name().toLowerCase(Locale.ROOT), seconds.getOrDefault(phase, 0.0));
        }
        json.writeEndObject();
        json.writeNumberField("rate", running() > 0 ? outcome.work() / running() : 0);
        json.writeStringField("rate_unit", outcome.unit() + "/s");
        write(json, outcome.figures());
    }

    private static void write(JsonGenerator json, List<Outcome.Figure> figures) throws IOException {
        for (Outcome.Figure figure : figures) {
            if (figure instanceof Outcome.Count count) {
                json.writeNumberField(count.name(), count.value());
            } else if (figure instanceof Outcome.Lines text) {
                json.writeFieldName(text.name());
                json.writeArray(
                        text.lines().toArray(String[]::new), 0, text.lines().size());
            } else if (figure instanceof Outcome.Group group) {
                json.writeObjectFieldStart(group.name());
                write(json, group.members());
                json.writeEndObject();
            }
        }
    }

    private double running() {
        return seconds.getOrDefault(Monitor.Phase.RUN, 0.0);
    }

    private static String threeDigits(double value) {
        return new BigDecimal(value).round(new MathContext(3)).toPlainString();
    }
}
