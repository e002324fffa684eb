package dev.vitro.runtime.cli;

import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The runs of a study: every combination of the axes' values with every seed. The seed varies fastest. */
record StudyPlan(List<Axis> axes, long firstSeed, int seeds) {
    static final int MOST_RUNS = 100_000;

    /** A swept parameter, and its values as typed. */
    record Axis(String parameter, List<String> values) {}

    /** The parameters are in the order of the axes. */
    record Run(Map<String, String> parameters, long seed) {
        /** Such as {@code temperature=2.5,seed=0}; always a plain file name. */
        String name() {
            StringBuilder name = new StringBuilder();
            parameters.forEach((parameter, value) ->
                    name.append(parameter + "=" + URLEncoder.encode(value, StandardCharsets.UTF_8) + ","));
            return name + "seed=" + seed;
        }
    }

    int size() {
        return axes.stream().mapToInt(axis -> axis.values.size()).reduce(seeds, Math::multiplyExact);
    }

    List<String> parameters() {
        return axes.stream().map(Axis::parameter).toList();
    }

    Run run(int number) {
        Map<String, String> parameters = new LinkedHashMap<>();
        int stride = size();
        for (Axis axis : axes) {
            stride /= axis.values.size();
            parameters.put(axis.parameter, axis.values.get(number / stride % axis.values.size()));
        }
        return new Run(parameters, firstSeed + number % seeds);
    }
}
