package dev.vitro.frontend.gamma.model;

import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * A reaction rule. The term that enables a packet or a template is one of its kept filters, so a rule in two packets
 * is two rules with one span.
 *
 * @param tests what the written test joins with {@code and}, in order
 * @param variables how many it has, each {@code _} included
 * @param once whether it fires exactly once for each match
 */
public record Rule(
        Span span, List<Filter> filters, List<Expr> tests, List<Pattern> products, int variables, boolean once) {
    public Rule replace(UnaryOperator<Expr> leaves) {
        return new Rule(
                span,
                filters.stream()
                        .map(filter -> new Filter(filter.pattern().replace(leaves), filter.kept(), filter.span()))
                        .toList(),
                tests.stream().map(test -> test.replace(leaves)).toList(),
                products.stream().map(product -> product.replace(leaves)).toList(),
                variables,
                once);
    }

    public Rule withTests(List<Expr> others) {
        return new Rule(span, filters, others, products, variables, once);
    }

    /** What its tests look for in memory. */
    public List<Pattern> presences() {
        return tests.stream().flatMap(test -> test.presences().stream()).toList();
    }

    public List<Pattern> consumed() {
        return filters.stream()
                .filter(filter -> !filter.kept())
                .map(Filter::pattern)
                .toList();
    }

    public boolean awaitsFrozen() {
        return filters.stream().anyMatch(filter -> filter.pattern().isFrozen());
    }

    /** Throws a {@link Fault} if the test reaches an overflow. */
    public boolean passes(Constant[] values, Predicate<Pattern> memory) {
        for (Expr test : tests) {
            if (!Evaluator.passes(test, values, memory)) {
                return false;
            }
        }
        return true;
    }

    @Override
    public String toString() {
        return joined(once ? "@once when " : "when ", filters, " ")
                + joined(" if ", tests, " and ")
                + joined(" then ", products, " ");
    }

    private static String joined(String prefix, List<?> items, String separator) {
        StringJoiner joiner = new StringJoiner(separator, prefix, "").setEmptyValue("");
        for (Object item : items) {
            boolean loose = item instanceof Expr.Apply apply && apply.operator() == Operator.OR && items.size() > 1;
            joiner.add(loose ? "(" + item + ")" : item.toString());
        }
        return joiner.toString();
    }
}
