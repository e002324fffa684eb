package dev.vitro.kernels.gamma.bulk;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Recognises a reaction that turns any two terms of a table that agree in some columns into one that agrees too. */
final class Merges {
    private Merges() {}

    static Optional<Keying> keying(Schema schema, Reaction reaction) {
        List<Reaction.Slot> slots = reaction.slots();
        int table = slots.get(0).table();
        long kept = slots.stream().filter(Reaction.Slot::kept).count();
        if (slots.size() != 2
                || slots.get(1).table() != table
                || kept + reaction.products().size() != 1
                || reaction.growth(table) != -1
                || schema.declared(table).isPresent()) {
            return Optional.empty();
        }
        RowFormat format = schema.format(table);
        List<Integer> key = new ArrayList<>();
        Set<Expr> seen = new HashSet<>();
        for (int column = 0; column < format.columns().size(); column++) {
            Expr a = slots.get(0).parts().get(column);
            Expr b = slots.get(1).parts().get(column);
            boolean matchesAll = a instanceof Constant
                    ? a.equals(b) && format.words(column) == 0
                    : b instanceof Expr.Variable && seen.add(a) && (a.equals(b) || seen.add(b));
            if (!matchesAll || a.equals(b) && !a.equals(result(reaction).parts().get(column))) {
                return Optional.empty();
            }
            if (a.equals(b)) {
                key.add(column);
            }
        }
        return holdsOneWayRound(reaction, format)
                ? Optional.of(new Keying(format, key, new Keying.Merge(reaction)))
                : Optional.empty();
    }

    /** The term that is left. */
    static Plan.Atom result(Reaction reaction) {
        return reaction.slots().stream()
                .filter(Reaction.Slot::kept)
                .map(slot -> new Plan.Atom(slot.table(), slot.pattern()))
                .findAny()
                .orElseGet(() -> reaction.products().get(0));
    }

    /** Whether any two terms pass its test, if need be by trading places. */
    private static boolean holdsOneWayRound(Reaction reaction, RowFormat format) {
        if (reaction.tests().size() != 1
                || !(reaction.tests().get(0) instanceof Expr.Apply test)
                || test.operator() != Operator.AT_MOST && test.operator() != Operator.AT_LEAST) {
            return reaction.tests().isEmpty();
        }
        return IntStream.range(0, format.columns().size()).anyMatch(column -> {
            List<Expr> pair = reaction.slots().stream()
                    .map(slot -> slot.parts().get(column))
                    .toList();
            return !format.columns().get(column).isMixed()
                    && pair.containsAll(test.operands())
                    && test.operands().containsAll(pair);
        });
    }
}
