package dev.vitro.runtime.caos.device;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes programs that start from two small patches, one across the grid's corner, and are quiet elsewhere. */
final class SparseProgram {
    /** A behaviour, in which {@code @} is a random direction. {@code s} is 1 at some cells of a patch. */
    enum Rule {
        LIFE("int n = 0; foreach (dir d in moore(1) | s[d] == 1) n++; s = n == 3 || n == 2 && s == 1 ? 1 : 0;"),
        DRIFT("s = s[@];"),
        PARITY("s = s == 0 && (s[@] == 1) != (s[@] == 1) ? 1 : 0;"),
        BLINK("if (s[@] == 1 && c == 0) c = 1; else if (c > 0) c = c % 2 + 1;"),
        CYCLE_OF_THREE("if (s[@] == 1 && X % 5 == 0) c = 1; else if (c > 0) c = c % 3 + 1;"),
        FIRE("if (s == 1) s = 2; else if (s == 0) foreach (dir d in neumann(1) | s[d] == 1) with (0.8) s = 1;"),
        /** Looks still for many steps at a time. */
        RARE_GROWTH("if (s == 0 && (s[@] == 1 || s[@] == 1)) with (0.03) s = 1;"),
        ALARM("if (s == 1 && timestep % 7 == 6) s = 2; else if (s == 0 && s[@] == 2) s = 1;"),
        /** The sign of a zero is all that moves. */
        SIGNS("if (s == 1) z = -z; else if (1 / z[@] < 0) z = -0.0;"),
        CONTAGION("z = s[@] * 0.25 + s[@] * 0.5; if (s == 1) s = 2; else if (s == 0) with (z) s = 1;"),
        LATE_FAULT("if (s == 1) s = (27 - timestep) / (27 - timestep) == 1 ? 1 : 0;");

        private final String body;

        Rule(String body) {
            this.body = body;
        }

        boolean fitsBitPlanes() {
            return ordinal() < SIGNS.ordinal();
        }
    }

    private SparseProgram() {}

    /** Each axis is its extent and its boundary, as in {@code 300:cyclic}. */
    static String write(List<Rule> rules, List<String> axes, int timesteps, SplittableRandom random) {
        List<String> grid = new ArrayList<>();
        List<String> corner = new ArrayList<>();
        List<String> inner = new ArrayList<>();
        for (String axis : axes) {
            char name = "XYZ".charAt(grid.size());
            int extent = Integer.parseInt(axis.split(":")[0]);
            int start = random.nextInt(extent);
            grid.add(name + ":" + axis.replace(":", ":before" + name + "<.>after" + name + ":"));
            corner.add("(" + name + " + 4) % " + extent + " < " + (random.nextBoolean() ? 4 : 8));
            inner.add(name + " >= " + start + " && " + name + " < " + (start + 12));
        }
        StringBuilder behaviours = new StringBuilder();
        for (Rule rule : rules) {
            String body = rule.body;
            while (body.contains("@")) {
                body = body.replaceFirst("@", direction(axes.size(), random));
            }
            behaviours.append("behaviour { ").append(body).append(" }\n");
        }
        boolean isReal = behaviours.toString().contains("z = ");
        return """
                timesteps %d; grid %s; cell { int s; int c; %s }
                init { if (%s || %s) with (0.4) s = 1; }
                %s
                observe ("n", %s) { int "n" = cnt(s == 1); int "most" = %s(s + c); }
                observeall ("all", timestep == timesteps) { int "all" = s + 4 * c%s; }
                """.formatted(
                        timesteps,
                        String.join(", ", grid),
                        isReal ? "float z;" : "",
                        String.join(" && ", corner),
                        String.join(" && ", inner),
                        behaviours,
                        random.nextBoolean() ? "true" : "timestep == timesteps",
                        random.nextBoolean() ? "max" : "sum",
                        isReal ? " + (1 / z < 0 ? 16 : 0) + (z > 0.3 ? 32 : 0)" : "");
    }

    /** Now and then it leads across a whole tile of arrays. */
    private static String direction(int rank, SplittableRandom random) {
        int far = random.nextInt(4) == 0 ? 19 : 3;
        return IntStream.range(0, rank)
                .map(axis -> axis == 0 ? random.nextInt(-far, far + 1) : random.nextInt(-2, 3))
                .mapToObj(Integer::toString)
                .collect(Collectors.joining(", ", "dir(", ")"));
    }
}
