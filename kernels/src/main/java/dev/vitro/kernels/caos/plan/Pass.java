package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.graph.Section;
import java.util.List;
import java.util.stream.IntStream;

/** Sections that one launch runs, once or for several time steps. The first is number {@code first} in the step. */
public record Pass(int first, List<Section> sections) {
    /** A time step as one pass if {@code fused}, and otherwise as a pass for each section. */
    static List<Pass> of(List<Section> sections, boolean fused) {
        return fused
                ? List.of(new Pass(0, sections))
                : IntStream.range(0, sections.size())
                        .mapToObj(i -> new Pass(i, List.of(sections.get(i))))
                        .toList();
    }

    /** How far a change spreads in one time step. */
    public int reach(int axis) {
        int reach = 0;
        for (Section section : sections) {
            reach += section.flow().reach(axis);
        }
        return reach;
    }

    public boolean writes(int field) {
        return lastWriter(field, sections.size()) >= 0;
    }

    /** The position of the last section before {@code end} that writes a field, or -1. */
    public int lastWriter(int field, int end) {
        int writer = end - 1;
        while (writer >= 0 && !sections.get(writer).fields().contains(field)) {
            writer--;
        }
        return writer;
    }

    public String kernel() {
        return "vitro_behaviour_" + first;
    }
}
