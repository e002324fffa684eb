package dev.vitro.frontend.gamma;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Declaration;
import dev.vitro.frontend.gamma.model.Filter;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Finds rules that cannot share a stage, because the result would hang on which fired first. */
final class Stratification {
    /** A term that a rule produces or consumes. */
    private record Change(Rule rule, Pattern pattern, boolean produced) {}

    private final Program program;
    private final List<Change> changes = new ArrayList<>();
    private final Map<Span, Diagnostic> errors = new LinkedHashMap<>();

    private Stratification(Program program) {
        this.program = program;
    }

    /** At most one for each rule. */
    static List<Diagnostic> errors(Program program) {
        Stratification check = new Stratification(program);
        program.stages().forEach(check::stage);
        return List.copyOf(check.errors.values());
    }

    private void stage(List<Rule> rules) {
        changes.clear();
        for (Rule rule : rules) {
            rule.products().forEach(product -> changes.add(new Change(rule, product, true)));
            rule.consumed().forEach(filter -> changes.add(new Change(rule, filter, false)));
        }
        for (Rule rule : rules) {
            for (Pattern sought : rule.presences()) {
                refuse(rule, "tests for `" + sought + "`", change -> sameRelation(sought, change.pattern));
            }
            for (Filter filter : rule.once() ? rule.filters() : List.<Filter>of()) {
                refuse(
                        rule,
                        "fires once for each `" + filter.pattern() + "`",
                        change -> affects(change, filter.pattern()));
            }
            for (Pattern consumed : rule.consumed()) {
                for (Declaration set : program.declarations()) {
                    refuse(
                            rule,
                            (consumed.relation() instanceof Constant ? "consumes `" : "may consume `") + set.relation()
                                    + "`, which is declared with `" + set.kind() + "`",
                            change -> change.produced
                                    && mayBelong(consumed, set)
                                    && mayBelong(change.pattern, set)
                                    && sameRelation(consumed, change.pattern));
                }
            }
        }
    }

    /** A variable relation stands for terms of its own arity only. */
    private static boolean sameRelation(Pattern a, Pattern b) {
        return a.relation() instanceof Constant && a.relation().equals(b.relation()) || a.overlaps(b, 1);
    }

    /** A better value takes away the term with its key, whatever that term's value is. */
    private boolean affects(Change change, Pattern filter) {
        int parts = filter.parts().size();
        for (Declaration set : program.declarations()) {
            if (change.produced && change.pattern.mayHave(set.relation())) {
                parts = Math.min(parts, set.keyParts(filter.arity()));
            }
        }
        return filter.overlaps(change.pattern, parts);
    }

    /** So that {@code when X Y then X} can stand beside a set of pairs, this goes by the arities that the set is written with. */
    private boolean mayBelong(Pattern pattern, Declaration set) {
        if (!pattern.mayHave(set.relation())) {
            return false;
        }
        List<Integer> arities = program.patterns().stream()
                .filter(written -> written.relation().equals(set.relation()))
                .map(Pattern::arity)
                .toList();
        return arities.isEmpty() || arities.contains(pattern.arity());
    }

    private void refuse(Rule rule, String need, Predicate<Change> conflicts) {
        changes.stream().filter(conflicts).findFirst().ifPresent(change -> {
            boolean itself = change.rule.span().equals(rule.span());
            String message = "this rule " + need + ", but "
                    + (itself ? "it also " : "the rule at " + change.rule.span() + " ")
                    + (change.produced ? "produces `" : "consumes `") + change.pattern + "` in the same stage"
                    + (change.pattern.relation() instanceof Constant ? "" : ", and that may have any relation");
            errors.putIfAbsent(
                    rule.span(),
                    Diagnostic.error(rule.span(), message)
                            .withHelp(
                                    itself
                                            ? "split it in two with a relation of its own between them, and put each half in a `@stage`"
                                            : "put the two rules in different stages: `@stage { ... } @stage { ... }`"));
        });
    }
}
