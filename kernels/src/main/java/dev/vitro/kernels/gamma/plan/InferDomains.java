package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.frontend.gamma.model.Pattern;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** Bounds what each column can ever hold, by running the rules on domains until nothing grows. */
final class InferDomains {
    /** A column that has grown this often is probably counting. */
    private static final int GROWTHS_BEFORE_WIDENING = 4;

    private final Names names;
    private final Domain[][] columns;
    private final int[][] growths;
    private final boolean[] inhabited;
    private boolean changed;

    InferDomains(Names names, List<TableStatistics> input, List<Plan.Generator> generators, List<Reaction> reactions) {
        this.names = names;
        columns = new Domain[input.size()][];
        growths = new int[input.size()][];
        inhabited = new boolean[input.size()];
        for (int table = 0; table < columns.length; table++) {
            columns[table] = input.get(table).columns().toArray(Domain[]::new);
            growths[table] = new int[columns[table].length];
            inhabited[table] = input.get(table).terms() > 0;
        }
        add(new Plan.Atom(Catalog.FROZEN, new Pattern(List.of(Constant.FROZEN))), variable -> Domain.NONE);
        for (Plan.Generator generator : generators) {
            for (Plan.Atom term : generator.terms()) {
                add(term, variable -> Domain.of(generator.loops().get(variable.index())));
                Arrays.fill(growths[term.table()], 0);
            }
        }
        do {
            changed = false;
            for (Reaction reaction : reactions) {
                bindings(reaction).ifPresent(variables -> {
                    for (Plan.Atom product : reaction.products()) {
                        add(product, variables::get);
                    }
                });
            }
        } while (changed);
    }

    List<Domain> columns(int table) {
        return List.of(columns[table]);
    }

    boolean canFire(Reaction reaction) {
        return bindings(reaction).isPresent();
    }

    /** The domains of the variables in a firing; nothing if there can be no match. */
    private Optional<Map<Expr.Variable, Domain>> bindings(Reaction reaction) {
        Map<Expr.Variable, Domain> variables = new HashMap<>();
        for (Reaction.Slot slot : reaction.slots()) {
            for (int column = 0; column < slot.parts().size(); column++) {
                Expr part = slot.parts().get(column);
                Domain held = columns[slot.table()][column];
                Domain matched = part instanceof Expr.Variable variable
                        ? variables.merge(variable, held, Domain::meet)
                        : held.meet(Domain.of(part, variables::get, names));
                if (!inhabited[slot.table()] || matched.isEmpty()) {
                    return Optional.empty();
                }
            }
        }
        for (Expr test : reaction.tests()) {
            if (test instanceof Expr.Apply equation
                    && equation.operator() == Operator.EQUAL
                    && equation.right() instanceof Constant.Name name
                    && equation.left() instanceof Expr.Variable variable
                    && variables
                            .get(variable)
                            .meet(Domain.of(name, variables::get, names))
                            .isEmpty()) {
                return Optional.empty();
            }
            if (test instanceof Expr.Apply comparison
                    && comparison.operator().isComparison()
                    && comparison.operator() != Operator.UNEQUAL) {
                boolean rising = comparison.operator() == Operator.LESS || comparison.operator() == Operator.AT_MOST;
                Expr lower = rising ? comparison.left() : comparison.right();
                Expr upper = rising ? comparison.right() : comparison.left();
                boolean strict = comparison.operator() == Operator.LESS || comparison.operator() == Operator.GREATER;
                order(lower, upper, strict ? 1 : 0, variables);
                if (comparison.operator() == Operator.EQUAL) {
                    order(upper, lower, 0, variables);
                }
            }
        }
        return Optional.of(variables);
    }

    /** Narrows a side that is a variable, given that {@code lower + gap <= upper}. */
    private void order(Expr lower, Expr upper, int gap, Map<Expr.Variable, Domain> variables) {
        Domain below = Domain.of(lower, variables::get, names);
        Domain above = Domain.of(upper, variables::get, names);
        if (lower instanceof Expr.Variable variable
                && !above.reals()
                && above.integers().most() > Long.MIN_VALUE) {
            Range allowed = new Range(Long.MIN_VALUE, above.integers().most() - gap);
            variables.put(variable, below.withIntegers(below.integers().meet(allowed)));
        }
        if (upper instanceof Expr.Variable variable
                && !below.reals()
                && below.integers().least() < Long.MAX_VALUE) {
            Range allowed = new Range(below.integers().least() + gap, Long.MAX_VALUE);
            variables.put(variable, above.withIntegers(above.integers().meet(allowed)));
        }
    }

    private void add(Plan.Atom atom, Function<Expr.Variable, Domain> variables) {
        changed |= !inhabited[atom.table()];
        inhabited[atom.table()] = true;
        Domain[] held = columns[atom.table()];
        for (int column = 0; column < held.length; column++) {
            Domain grown = held[column].join(Domain.of(atom.parts().get(column), variables, names));
            if (!grown.equals(held[column])) {
                boolean counting = ++growths[atom.table()][column] > GROWTHS_BEFORE_WIDENING;
                held[column] = counting ? grown.withIntegers(grown.integers().widen(held[column].integers())) : grown;
                changed = true;
            }
        }
    }
}
