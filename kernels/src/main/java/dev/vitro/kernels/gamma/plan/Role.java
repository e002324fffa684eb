package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Expr;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/**
 * How a driver, a term in one slot of a reaction, finds partners for the others. CHR calls this an occurrence.
 *
 * @param steps one for each slot, the driver's first
 * @param overwrites for each product, the consumed slot whose row it can overwrite without disturbing an index
 */
public record Role(Reaction reaction, List<Step> steps, List<OptionalInt> overwrites) {
    /**
     * Finds the term for one slot.
     *
     * @param tests those whose last variable this step binds
     * @param randomStart whether it matters which term is found, so that the search starts at a random one
     * @param once whether the later steps would fare the same with any other term
     */
    public record Step(int slot, Access access, List<Expr> tests, boolean randomStart, boolean once) {
        public boolean readsSummaries() {
            return access instanceof Scan scan && !scan.summaryTests.isEmpty();
        }
    }

    public sealed interface Access {}

    /** The row is handed to the search. */
    public record Given() implements Access {}

    /**
     * Follows the chains of an index, one for each cell: each combination of values that the key's parts span.
     *
     * @param spans for each part, how many consecutive values are looked up, from its own on
     */
    public record Lookup(int index, List<Expr> key, List<Integer> spans) implements Access {
        public int cells() {
            return spans.stream().reduce(1, (a, b) -> a * b);
        }
    }

    /**
     * Reads the whole table, but for the runs of rows that fail a test which every match must pass.
     *
     * @param columns the column that each of the row's variables in those tests stands for
     * @param summaryTests those that the summaries can settle
     * @param tileTests those that can be computed in vectors
     */
    public record Scan(Map<Expr.Variable, Integer> columns, List<Expr> summaryTests, List<Expr> tileTests)
            implements Access {}

    public Reaction.Slot slot(Step step) {
        return reaction.slots().get(step.slot);
    }

    public Reaction.Slot driver() {
        return slot(steps.get(0));
    }

    public int table() {
        return driver().table();
    }

    public boolean reads(int table) {
        return reaction.slots().stream().anyMatch(slot -> slot.table() == table);
    }

    /** Roughly, how hard its search is. */
    public long scans() {
        return steps.stream()
                .filter(step -> step.access instanceof Scan && !step.once)
                .count();
    }
}
