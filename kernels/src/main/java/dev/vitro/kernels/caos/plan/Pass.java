package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.graph.Section;
import java.util.ArrayList;
import java.util.List;

/**
 * Consecutive behaviours that together read one copy of each plane that they write, and write the other.
 *
 * @param first the number of the first among the program's behaviours
 */
public record Pass(int first, List<Section> sections) {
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
        return kernel(false, first);
    }

    /** Of any section, by its position among the behaviours or the later inits. */
    public static String kernel(boolean isInit, int number) {
        return (isInit ? "vitro_init_" : "vitro_behaviour_") + number;
    }

    /** The number of the behaviour after the last. */
    int end() {
        return first + sections.size();
    }

    boolean readsNeighbours() {
        return sections.stream()
                .flatMap(section -> section.flow().loads().stream())
                .anyMatch(load -> load.offset().stream().anyMatch(along -> along != 0));
    }

    Pass part(int from, int to) {
        return new Pass(first + from, sections.subList(from, to));
    }

    /** A pass for each section. */
    List<Pass> split() {
        List<Pass> passes = new ArrayList<>();
        for (int i = 0; i < sections.size(); i++) {
            passes.add(part(i, i + 1));
        }
        return passes;
    }
}
