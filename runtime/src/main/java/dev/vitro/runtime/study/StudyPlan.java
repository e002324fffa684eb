package dev.vitro.runtime.study;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.checkpoint.Identity;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The runs of a study: every combination of the axes' points with every seed. The seed varies fastest. */
public record StudyPlan(List<Axis> axes, long firstSeed, int seeds) {
    public static final int MOST_RUNS = 100_000;
    public static final String TOO_MANY = "a study has at most " + MOST_RUNS + " runs";

    /** With {@code .json}, the most that common file systems allow. */
    private static final int LONGEST_NAME = 250;

    private static final int DIGEST_DIGITS = 16;

    /** Some parameters, and the points at which they are tried together. */
    public sealed interface Axis permits ParameterSweep, SweepFile {
        List<String> parameters();

        /** The number of points. */
        int size();

        /** Each parameter's value as typed, in their order. */
        Map<String, String> point(int number);

        /** Adds where a point was given to the reason why its run is refused. */
        default VitroException explain(int number, VitroException refusal) {
            return refusal;
        }
    }

    public StudyPlan {
        if (axes.stream().mapToDouble(Axis::size).reduce(seeds, (a, b) -> a * b) > MOST_RUNS) {
            throw VitroException.refused(Diagnostic.error(TOO_MANY));
        }
    }

    /** The parameters are in the order of the axes. */
    public record Run(Map<String, String> parameters, long seed) {
        /** Such as {@code temperature=2.5,seed=0}. */
        String name() {
            StringBuilder name = new StringBuilder();
            parameters.forEach((parameter, value) ->
                    name.append(parameter + "=" + URLEncoder.encode(value, StandardCharsets.UTF_8) + ","));
            return name + "seed=" + seed;
        }

        /** The {@link #name}, with a digest in place of the parameters if they are too long for a file's name. */
        String fileName() {
            String name = name();
            if (name.length() <= LONGEST_NAME) {
                return name;
            }
            int cut = name.lastIndexOf(',');
            String digest = Identity.fingerprintOf(StandardCharsets.UTF_8.encode(name.substring(0, cut)));
            return digest.substring(0, DIGEST_DIGITS) + name.substring(cut);
        }
    }

    public int size() {
        return axes.stream().mapToInt(Axis::size).reduce(seeds, Math::multiplyExact);
    }

    public List<String> parameters() {
        return axes.stream().flatMap(axis -> axis.parameters().stream()).toList();
    }

    public Run run(int number) {
        Map<String, String> parameters = new LinkedHashMap<>();
        int stride = size();
        for (Axis axis : axes) {
            stride /= axis.size();
            parameters.putAll(axis.point(number / stride % axis.size()));
        }
        return new Run(parameters, firstSeed + number % seeds);
    }
}
