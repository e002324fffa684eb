package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Filter;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Rewrites rules so that each slot and product has one table, and no term is consumed only to be made again. */
final class LowerRules {
    private LowerRules() {}

    static List<Reaction> lower(Program program, Catalog catalog, Names names) {
        List<Reaction> reactions = new ArrayList<>();
        for (Rule rule : program.rules()) {
            List<Pattern> products = new ArrayList<>(rule.products());
            List<Reaction.Slot> slots = new ArrayList<>();
            for (Filter filter : rule.filters()) {
                boolean kept = filter.kept() || products.remove(filter.pattern());
                slots.add(new Reaction.Slot(catalog.atom(filter.pattern()).table(), filter.pattern(), kept));
            }
            Reaction reaction = new Reaction(
                    0,
                    rule,
                    slots,
                    rule.tests().stream().map(LowerRules::squares).toList(),
                    products.stream().map(catalog::atom).toList());
            reactions.addAll(names.frozenIsValue() ? splitOnFrozen(reaction, catalog) : List.of(reaction));
        }
        return reactions;
    }

    /** Writes {@code pow(X, 2)} as a product of doubles, which is the same number and lets a scan skip rows. */
    private static Expr squares(Expr expr) {
        if (!(expr instanceof Expr.Apply apply)) {
            return expr;
        }
        if (apply.operator() == Operator.POW
                && apply.right() instanceof Constant exponent
                && Constant.compareByValue(exponent, new Constant.Int(2)) == 0) {
            Expr base = new Expr.Apply(Operator.MULTIPLY, apply.left(), new Constant.Real(1));
            return new Expr.Apply(Operator.MULTIPLY, base, base);
        }
        return new Expr.Apply(
                apply.operator(),
                apply.operands().stream().map(LowerRules::squares).toList());
    }

    /** A bare variable in a product may turn out to be {@code frozen}, which has a table of its own. */
    private static List<Reaction> splitOnFrozen(Reaction reaction, Catalog catalog) {
        Set<Expr> bare = new LinkedHashSet<>();
        for (Plan.Atom product : reaction.products()) {
            if (product.pattern().arity() == 0 && product.pattern().relation() instanceof Expr.Variable variable) {
                bare.add(variable);
            }
        }
        List<Reaction> cases = List.of(reaction);
        for (Expr variable : bare) {
            List<Reaction> finer = new ArrayList<>();
            for (Reaction coarse : cases) {
                finer.add(restricted(coarse, Operator.UNEQUAL, variable, coarse.products()));
                List<Plan.Atom> frozen = coarse.products().stream()
                        .map(product -> product.parts().equals(List.of(variable))
                                ? catalog.atom(new Pattern(List.of(Constant.FROZEN)))
                                : product)
                        .toList();
                finer.add(restricted(coarse, Operator.EQUAL, variable, frozen));
            }
            cases = finer;
        }
        return cases;
    }

    private static Reaction restricted(
            Reaction reaction, Operator comparison, Expr variable, List<Plan.Atom> products) {
        List<Expr> tests = new ArrayList<>(reaction.tests());
        tests.add(new Expr.Apply(comparison, variable, Constant.FROZEN));
        return new Reaction(0, reaction.source(), reaction.slots(), tests, products);
    }
}
