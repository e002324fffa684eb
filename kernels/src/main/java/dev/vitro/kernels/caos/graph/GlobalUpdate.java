package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Program;
import java.util.List;

/** What a section does once for the whole grid. */
public sealed interface GlobalUpdate {
    /** A measure whose totals go to the slots from this one on. */
    record Reduced(Measure measure, int firstSlot) {}

    /** In order: each may read the totals of those before it. */
    List<Reduced> reductions();

    /** A global section, whose flow has a result for each of these slots. */
    record Assignment(List<Reduced> reductions, List<Integer> slots) implements GlobalUpdate {}

    /** Finds the greatest lot that a {@code pick} takes. The measure counts the eligible cells whose lots do not exceed the slot. */
    record Cutoff(Program.Pick pick, Reduced count, int slot) implements GlobalUpdate {
        @Override
        public List<Reduced> reductions() {
            return List.of(count);
        }
    }
}
