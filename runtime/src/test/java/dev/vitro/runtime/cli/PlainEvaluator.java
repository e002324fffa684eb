package dev.vitro.runtime.cli;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Declaration;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Filter;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.gamma.model.Step;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.runtime.gamma.engine.Inits;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiPredicate;

/** Runs a Gamma program with stages on a list of terms, by trying every combination. It shares no search with the engines. */
final class PlainEvaluator {
    private final Program program;
    private final List<Term> memory = new ArrayList<>();

    private PlainEvaluator(Program program) {
        this.program = program;
    }

    static List<String> result(Program program) {
        PlainEvaluator evaluator = new PlainEvaluator(program);
        program.inits().forEach(init -> Inits.expand(init, evaluator::add));
        program.steps().forEach(evaluator::run);
        return evaluator.memory.stream().sorted().map(Term::toString).toList();
    }

    private void run(Step step) {
        if (step instanceof Step.Repeat repeat) {
            for (int time = 0; time < repeat.times(); time++) {
                repeat.body().forEach(this::run);
            }
            return;
        }
        List<Rule> rules = program.rulesOf((Step.Stage) step);
        rules.stream().filter(Rule::once).forEach(this::fire);
        for (int phase = 0; phase < 2; phase++) {
            boolean changed = true;
            while (changed) {
                changed = rules.stream().anyMatch(rule -> !rule.once() && fire(rule));
            }
            memory.add(Term.FROZEN);
        }
        memory.removeIf(Term.FROZEN::equals);
    }

    /** Fires one match if the rule consumes, and else all. Gives whether the memory changed. */
    private boolean fire(Rule rule) {
        List<Term> before = List.copyOf(memory);
        boolean consumes = !rule.consumed().isEmpty();
        return match(rule, before, new ArrayList<>(), new Constant[rule.variables()], (terms, values) -> {
                    if (!rule.passes(values, sought -> terms.stream().anyMatch(term -> fit(sought, term, values)))) {
                        return false;
                    }
                    rule.consumed().forEach(filter -> memory.remove(filter.evaluate(values)));
                    rule.products().forEach(product -> add(product.evaluate(values)));
                    return consumes;
                })
                || !memory.equals(before);
    }

    private boolean match(
            Rule rule,
            List<Term> terms,
            List<Integer> rows,
            Constant[] bound,
            BiPredicate<List<Term>, Constant[]> action) {
        if (rows.size() == rule.filters().size()) {
            return action.test(terms, bound);
        }
        Filter filter = rule.filters().get(rows.size());
        for (int row = 0; row < terms.size(); row++) {
            Constant[] values = bound.clone();
            boolean free = !rows.contains(row)
                    || filter.kept()
                            && rule.filters().get(rows.indexOf(row)).kept()
                            && program.declarationOf(filter.pattern().relation())
                                    .isPresent();
            if (free && fit(filter.pattern(), terms.get(row), values)) {
                rows.add(row);
                if (match(rule, terms, rows, values, action)) {
                    return true;
                }
                rows.remove(rows.size() - 1);
            }
        }
        return false;
    }

    private static boolean fit(Pattern pattern, Term term, Constant[] values) {
        boolean fits = pattern.arity() == term.arity();
        for (int part = 0; fits && part <= term.arity(); part++) {
            Expr wanted = pattern.parts().get(part);
            if (wanted instanceof Expr.Variable variable) {
                values[variable.index()] =
                        values[variable.index()] == null ? term.parts().get(part) : values[variable.index()];
                wanted = values[variable.index()];
            }
            fits = wanted instanceof Expr.Any || wanted.equals(term.parts().get(part));
        }
        return fits;
    }

    private void add(Term term) {
        Declaration.Kind kind = program.declarationOf(term.parts().get(0))
                .map(Declaration::kind)
                .orElse(null);
        int key = kind == Declaration.Kind.SET ? term.parts().size() : term.arity();
        for (int row = 0; kind != null && row < memory.size(); row++) {
            Term held = memory.get(row);
            if (held.arity() == term.arity()
                    && held.parts().subList(0, key).equals(term.parts().subList(0, key))) {
                memory.set(row, term.compareTo(held) > 0 == (kind == Declaration.Kind.GREATEST) ? term : held);
                return;
            }
        }
        memory.add(term);
    }
}
