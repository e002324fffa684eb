package dev.vitro.runtime.study;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The runs of a study: every combination of the axes' values with every seed. The seed varies fastest. */
public record StudyPlan(List<Axis> axes, long firstSeed, int seeds) {
    public static final int MOST_RUNS = 100_000;
    public static final String TOO_MANY = "a study has at most " + MOST_RUNS + " runs";

    /** A swept parameter, and its values as typed. */
    public record Axis(String parameter, List<String> values) {
        public Axis {
            Set<String> seen = new HashSet<>();
            for (String value : values) {
                if (!seen.add(value)) {
                    throw new IllegalArgumentException(value + " comes twice");
                }
            }
            if (seen.isEmpty()) {
                throw new IllegalArgumentException("a sweep needs a value");
            }
        }
    }

    public StudyPlan {
        if (axes.stream().mapToDouble(axis -> axis.values.size()).reduce(seeds, (a, b) -> a * b) > MOST_RUNS) {
            throw VitroException.refused(Diagnostic.error(TOO_MANY));
        }
    }

    /** The parameters are in the order of the axes. */
    public record Run(Map<String, String> parameters, long seed) {
        /** Such as {@code temperature=2.5,seed=0}; always a plain file name. */
        String name() {
            StringBuilder name = new StringBuilder();
            parameters.forEach((parameter, value) ->
                    name.append(parameter + "=" + URLEncoder.encode(value, StandardCharsets.UTF_8) + ","));
            return name + "seed=" + seed;
        }
    }

    public int size() {
        return axes.stream().mapToInt(axis -> axis.values.size()).reduce(seeds, Math::multiplyExact);
    }

    List<String> parameters() {
        return axes.stream().map(Axis::parameter).toList();
    }

    public Run run(int number) {
        Map<String, String> parameters = new LinkedHashMap<>();
        int stride = size();
        for (Axis axis : axes) {
            stride /= axis.values.size();
            parameters.put(axis.parameter, axis.values.get(number / stride % axis.values.size()));
        }
        return new Run(parameters, firstSeed + number % seeds);
    }
}
