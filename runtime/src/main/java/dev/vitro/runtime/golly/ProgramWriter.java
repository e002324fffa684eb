package dev.vitro.runtime.golly;

import java.util.ArrayList;
import java.util.List;

/** Writes the CAOS program for a rule on a grid. */
final class ProgramWriter {
    /** The size of a pattern, or of none. */
    record Extent(long width, long height) {
        static final Extent NONE = new Extent(0, 0);
    }

    /** Room for 100 steps at the speed of light, which is the default length of a run. */
    private static final int MARGIN = 128;

    /** @param extent 0 if the axis is unbounded */
    private record Axis(String name, String parameter, String directions, int extent, long pattern) {}

    private final TransitionRule rule;
    private final boolean wraps;
    private final List<Axis> axes;

    ProgramWriter(TransitionRule rule, Universe universe, Extent pattern) {
        this.rule = rule;
        wraps = universe.wraps();
        axes = List.of(
                new Axis("X", "width", "left<.>right", universe.width(), pattern.width()),
                new Axis("Y", "height", "up<.>down", universe.height(), pattern.height()));
    }

    String program(String title) {
        States states = rule.states();
        String names = CaosText.list(states.declarations(), 1);
        String declarations = rule.declarations();
        return CaosText.comment("Golly's rule " + title)
                + CaosText.comment("Give it a pattern with --infile.")
                + "\nenum " + States.TYPE + (names.contains("\n") ? " {" + names + "};\n" : " { " + names + " };\n")
                + parameters()
                + (declarations.isEmpty() ? "" : "\n" + declarations)
                + """

                grid %s, %s;
                cell { %s state; }

                behaviour {
                %s}

                %sobserve ("population", timestep %% every == 0 || timestep == timesteps) { int "cells" = cnt(state != %s); }
                observeall ("final", timestep == timesteps) { %3$s "state" = state; }
                """.formatted(
                                (rule.isHexagonal() ? "hex " : "") + declaration(axes.get(0)),
                                declaration(axes.get(1)),
                                States.TYPE,
                                rule.statements().indent(2),
                                edgeTest(),
                                states.empty());
    }

    private String parameters() {
        StringBuilder text = new StringBuilder();
        for (Axis axis : unbounded()) {
            text.append("param \"The %s of the part of Golly's unbounded grid that is run\" int %1$s = %s;\n"
                    .formatted(
                            axis.parameter(),
                            Math.min(axis.pattern() + 2L * (MARGIN + rule.reach() - 1), Universe.MOST_EXTENT)));
        }
        return text + "param \"Steps between counts of the population\" int every = 100;\n";
    }

    private String declaration(Axis axis) {
        boolean bounded = axis.extent() > 0;
        return axis.name() + ":" + (bounded ? axis.extent() : axis.parameter()) + ":" + axis.directions() + ":"
                + (bounded && wraps ? "cyclic" : "static");
    }

    /** While no live cell is within the rule's reach of the edge, the next step is that of an unbounded grid. */
    private String edgeTest() {
        List<String> tests = new ArrayList<>();
        for (Axis axis : unbounded()) {
            tests.add("%1$s < %2$s || %1$s >= size(%1$s) - %2$s".formatted(axis.name(), rule.reach()));
        }
        return tests.isEmpty() ? "" : """
                until (timestep < timesteps && any(state != %s && (%s)))
                  "the pattern has reached the edge, and could now differ from Golly's; give it more room with --dimsizes";
                """.formatted(rule.states().empty(), String.join(" || ", tests));
    }

    private List<Axis> unbounded() {
        return axes.stream().filter(axis -> axis.extent() == 0).toList();
    }
}
