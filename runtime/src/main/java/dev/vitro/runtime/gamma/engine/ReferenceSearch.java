package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Evaluator;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Fault;
import dev.vitro.frontend.gamma.model.Filter;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.gamma.model.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Predicate;

/** Matches rules against the memory of the reference engine, by backtracking. */
final class ReferenceSearch {
    private final ReferenceMemory memory;
    private final SplittableRandom random;
    private long probes;

    ReferenceSearch(ReferenceMemory memory, SplittableRandom random) {
        this.memory = memory;
        this.random = random;
    }

    long probes() {
        return probes;
    }

    /**
     * Offers the variables of each match that has a term in one of its filters, until one is taken.
     *
     * @return whether one was taken
     */
    boolean find(Rule rule, int filter, Term term, Predicate<Constant[]> taker) {
        return extend(rule, new Term[rule.filters().size()], filter, term, new Constant[rule.variables()], taker);
    }

    /** In how many ways copies in memory give the filters these values, if the rule can fire with them; else 0. */
    long ways(Rule rule, Constant[] variables) {
        Term[] chosen = new Term[rule.filters().size()];
        double ways = 1;
        for (int filter = 0; filter < chosen.length; filter++) {
            Pattern pattern = rule.filters().get(filter).pattern();
            Term term = pattern.evaluate(variables);
            ways *= unify(pattern, term, variables) == null ? 0 : Math.max(0, free(rule, chosen, filter, term));
            chosen[filter] = term;
        }
        return ways > 0 && mayFire(rule, chosen, variables) ? (long) ways : 0;
    }

    private boolean extend(
            Rule rule, Term[] chosen, int filter, Term term, Constant[] bound, Predicate<Constant[]> taker) {
        probes++;
        Constant[] variables = unify(rule.filters().get(filter).pattern(), term, bound);
        if (variables == null || free(rule, chosen, filter, term) <= 0) {
            return false;
        }
        chosen[filter] = term;
        int next = -1;
        List<Term> candidates = List.of();
        for (int open = 0; open < chosen.length; open++) {
            if (chosen[open] == null) {
                List<Term> own = memory.candidates(rule.filters().get(open).pattern(), variables);
                if (next < 0 || own.size() < candidates.size()) {
                    next = open;
                    candidates = own;
                }
            }
        }
        boolean taken = next < 0 && mayFire(rule, chosen, variables) && taker.test(variables);
        int first = random.nextInt(Math.max(1, candidates.size()));
        for (int step = 0; step < candidates.size() && !taken; step++) {
            taken = extend(rule, chosen, next, candidates.get((first + step) % candidates.size()), variables, taker);
        }
        chosen[filter] = null;
        return taken;
    }

    /** The copies of a term that other filters have left for this one. */
    private long free(Rule rule, Term[] chosen, int filter, Term term) {
        List<Filter> filters = rule.filters();
        long free = memory.copies(term);
        for (int other = 0; other < chosen.length; other++) {
            if (term.equals(chosen[other])
                    && !(filters.get(filter).kept() && filters.get(other).kept() && memory.isDeclared(term))) {
                free--;
            }
        }
        return free;
    }

    private boolean mayFire(Rule rule, Term[] chosen, Constant[] variables) {
        try {
            return rule.passes(variables, memory::has)
                    && (rule.once() || !memory.hasDeclarations() || !isIdle(rule, chosen, variables));
        } catch (Fault fault) {
            return true; // Firing it reports the fault.
        }
    }

    /** Whether it makes a term of a declared relation, and would leave the memory as it is. */
    private boolean isIdle(Rule rule, Term[] chosen, Constant[] variables) {
        List<Term> consumed = new ArrayList<>();
        for (int filter = 0; filter < chosen.length; filter++) {
            if (!rule.filters().get(filter).kept()) {
                consumed.add(chosen[filter]);
            }
        }
        boolean declared = false;
        for (Pattern product : rule.products()) {
            Term term = product.evaluate(variables);
            if (!consumed.remove(term) && memory.takes(term)) {
                return false;
            }
            declared |= memory.isDeclared(term);
        }
        return declared && consumed.isEmpty();
    }

    private static Constant[] unify(Pattern filter, Term term, Constant[] bound) {
        if (filter.arity() != term.arity() || term.arity() == 0 && term.equals(Term.FROZEN) && !filter.isFrozen()) {
            return null;
        }
        Constant[] variables = bound.clone();
        for (int part = 0; part <= term.arity(); part++) {
            Constant actual = term.parts().get(part);
            if (filter.parts().get(part) instanceof Expr.Variable variable && variables[variable.index()] == null) {
                variables[variable.index()] = actual;
            } else if (!actual.equals(Evaluator.value(filter.parts().get(part), variables))) {
                return null;
            }
        }
        return variables;
    }
}
