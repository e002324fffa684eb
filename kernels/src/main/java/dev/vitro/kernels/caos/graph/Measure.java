package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Reduction;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import java.util.ArrayList;
import java.util.List;

/** An observer's reductions as folds: the flow has an integer or floating-point result for each fold. Over agents, a last fold counts them.
 *
 * @param section the position among the behaviours of the global section that it serves, or -1
 */
public record Measure(Observer.Reducing observer, int section, List<Fold> folds, Flow flow) {
    static Measure of(Observer.Reducing observer, int section, Statements lowering) {
        Graph graph = lowering.state.graph;
        List<Fold> folds = new ArrayList<>();
        List<Node> operands = new ArrayList<>();
        for (Reduction reduction : observer.reductions()) {
            Node value = lowering.expressions.scalar(reduction.operand());
            boolean real = value.isReal();
            Fold fold = foldOf(reduction);
            folds.add(fold);
            operands.add(real ? value : graph.convert(Type.Basic.INT, value));
            if (fold == Fold.MAGNITUDE) {
                folds.add(Fold.ADD);
                operands.add(graph.convert(
                        Type.Basic.INT, graph.less(graph.convert(Type.Basic.INT, value), graph.integer(0))));
            }
        }
        if (observer.kind().isPresent()) {
            folds.add(Fold.ADD);
            operands.add(graph.integer(1));
        }
        return new Measure(observer, section, folds, lowering.state.flow(operands));
    }

    Measure withFlow(Flow other) {
        return new Measure(observer, section, folds, other);
    }

    /** After a {@link Fold#MAGNITUDE} comes a sum that counts the negative factors. */
    private static Fold foldOf(Reduction reduction) {
        boolean real = reduction.operand().type().isReal();
        return switch (reduction.kind()) {
            case AVG, SUM, CNT, ALL, ANY -> real ? Fold.REAL_ADD : Fold.ADD;
            case MIN -> real ? Fold.REAL_LEAST : Fold.LEAST;
            case MAX -> real ? Fold.REAL_GREATEST : Fold.GREATEST;
            case PROD -> real ? Fold.REAL_MULTIPLY : Fold.MAGNITUDE;
        };
    }

    /** Those of a grouping's reductions, and then one that counts a group's members. */
    public static List<Fold> foldsByGroup(Observer.Grouping grouping) {
        List<Fold> folds = new ArrayList<>();
        for (Reduction reduction : grouping.reductions()) {
            Fold fold = foldOf(reduction);
            folds.addAll(fold == Fold.MAGNITUDE ? List.of(fold, Fold.ADD) : List.of(fold));
        }
        folds.add(Fold.ADD);
        return folds;
    }

    /** The results of the observer's reductions, from the folds' totals over the whole grid. */
    public List<Value> results(List<Value> totals, long cells, int timestep) {
        long members =
                observer.kind().isPresent() ? totals.get(totals.size() - 1).asLong() : cells;
        return results(observer.reductions(), totals, members, timestep);
    }

    /** The same for any reductions, over so many cells or agents. */
    public static List<Value> results(List<Reduction> reductions, List<Value> totals, long members, int timestep) {
        List<Value> results = new ArrayList<>();
        int next = 0;
        for (Reduction reduction : reductions) {
            Fold fold = foldOf(reduction);
            Value total = totals.get(next++);
            results.add(
                    members == 0 && reduction.needsMembers()
                            ? new Value.Absent()
                            : switch (reduction.kind()) {
                                case AVG -> new Value.Real(total.asDouble() / members);
                                case ALL -> Value.of(total.asLong() == members);
                                case ANY -> Value.of(total.isTrue());
                                // Which of two zeros wins would depend on the order.
                                case MIN, MAX -> fold.isReal() ? new Value.Real(total.asDouble() + 0.0) : total;
                                case PROD ->
                                    fold.isReal()
                                            ? total
                                            : signed(
                                                    total.asLong(),
                                                    totals.get(next++).asLong() % 2 == 1,
                                                    reduction,
                                                    timestep);
                                case SUM, CNT -> total;
                            });
        }
        return results;
    }

    private static Value signed(long magnitude, boolean negative, Reduction product, int timestep) {
        if (magnitude < 0 && !(negative && magnitude == Long.MIN_VALUE)) {
            throw new Fault(Fault.Kind.PRODUCT_TOO_LARGE, product.span()).at(timestep);
        }
        return new Value.Int(negative ? -magnitude : magnitude);
    }
}
