package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Filter;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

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
                    products.stream().map(catalog::atom).toList(),
                    false);
            for (Reaction special : splitOnRelations(reaction, catalog, names)) {
                reactions.add(mayChangeNothing(special, catalog) ? special.guarded() : special);
            }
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

    /** Whether it adds to a declared relation, and could give back all that it consumes. */
    private static boolean mayChangeNothing(Reaction reaction, Catalog catalog) {
        return !reaction.source().once()
                && reaction.products().stream()
                        .anyMatch(
                                product -> catalog.declaration(product.table()).isPresent())
                && IntStream.range(0, catalog.shapes().size())
                        .allMatch(table -> reaction.growth(table) == 0
                                || reaction.growth(table) > 0
                                        && catalog.declaration(table).isPresent());
    }

    /** A variable may turn out to be a relation that has a table of its own. Each such value is a case. */
    private static List<Reaction> splitOnRelations(Reaction reaction, Catalog catalog, Names names) {
        Map<Expr, Set<Constant>> values = new LinkedHashMap<>();
        List<Pattern> patterns = new ArrayList<>();
        reaction.slots().forEach(slot -> patterns.add(slot.pattern()));
        reaction.products().forEach(product -> patterns.add(product.pattern()));
        for (int place = 0; place < patterns.size(); place++) {
            Pattern pattern = patterns.get(place);
            if (pattern.relation() instanceof Expr.Variable variable) {
                Set<Constant> own = values.computeIfAbsent(variable, unused -> new LinkedHashSet<>());
                catalog.tablesOf(pattern)
                        .forEach(table -> catalog.shapes().get(table).relation().ifPresent(own::add));
                if (place >= reaction.slots().size() && pattern.arity() == 0 && names.frozenIsValue()) {
                    own.add(Constant.FROZEN);
                }
            }
        }
        List<Reaction> cases = List.of(reaction);
        for (Expr variable : values.keySet()) {
            cases = cases.stream()
                    .flatMap(coarse -> split(coarse, variable, values.get(variable), catalog).stream())
                    .toList();
        }
        return cases;
    }

    private static List<Reaction> split(Reaction reaction, Expr variable, Set<Constant> values, Catalog catalog) {
        List<Expr> unequal = new ArrayList<>(reaction.tests());
        values.forEach(value -> unequal.add(new Expr.Apply(Operator.UNEQUAL, variable, value)));
        List<Reaction> cases = new ArrayList<>();
        cases.add(new Reaction(0, reaction.source(), reaction.slots(), unequal, reaction.products(), false));
        for (Constant value : values) {
            List<Expr> equal = new ArrayList<>(reaction.tests());
            equal.add(new Expr.Apply(Operator.EQUAL, variable, value));
            List<Reaction.Slot> slots = new ArrayList<>();
            for (Reaction.Slot slot : reaction.slots()) {
                int table = slot.pattern().relation().equals(variable)
                        ? catalog.table(value, slot.pattern().arity())
                        : slot.table();
                slots.add(table == Catalog.FROZEN ? slot : new Reaction.Slot(table, slot.pattern(), slot.kept()));
            }
            List<Plan.Atom> products = reaction.products().stream()
                    .map(product -> product.pattern().relation().equals(variable)
                            ? catalog.atom(product.pattern().replace(leaf -> leaf.equals(variable) ? value : leaf))
                            : product)
                    .toList();
            cases.add(new Reaction(0, reaction.source(), slots, equal, products, false));
        }
        return cases;
    }
}
