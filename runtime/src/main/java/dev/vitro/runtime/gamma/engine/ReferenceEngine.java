package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Evaluator;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Fault;
import dev.vitro.frontend.gamma.model.Filter;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.LongStream;

/** Fires one reaction at a time, straight from the rules as they were written. It uses none of the plan's joins. */
public final class ReferenceEngine implements SingleDeviceEngine {
    private static final String DEVICE = "reference engine";
    private static final int PROBES_A_ROUND = 1 << 16;

    /** What a distinct term costs with its entries in the maps, for each of its parts and once more. */
    private static final int BYTES_A_PART = 320;

    /** The terms of an arity that have this constant as a part; with part -1, all of them. */
    private record Key(int arity, int part, Constant constant) {}

    /** A set from which a member can be drawn by number. */
    private static final class Bucket {
        final List<Term> terms = new ArrayList<>();
        final Map<Term, Integer> places = new HashMap<>();

        void add(Term term) {
            places.put(term, terms.size());
            terms.add(term);
        }

        void remove(Term term) {
            Term last = terms.get(terms.size() - 1);
            terms.set(places.get(term), last);
            places.put(last, places.get(term));
            places.remove(term);
            terms.remove(terms.size() - 1);
        }
    }

    private record Match(Rule rule, Constant[] variables) {}

    private final Program program;
    private final Plan plan;
    private final SplittableRandom random;
    private final Optional<Trace> trace;
    private final Map<Term, Long> copies = new LinkedHashMap<>();
    private final Map<Key, Bucket> buckets = new HashMap<>();
    private final Map<Span, Long> reactions = new LinkedHashMap<>();
    private final Map<Catalog.Shape, Long> counts = new LinkedHashMap<>();
    private final List<Catalog.Shape> shapes;

    /** Every match holds one of these. */
    private final Set<Term> drivers = new LinkedHashSet<>();

    private long room = Result.room();
    private int probes;

    public ReferenceEngine(Program program, Plan plan, List<InitRange> unmade, long seed, Optional<Trace> trace) {
        this.program = program;
        this.plan = plan;
        this.trace = trace;
        random = new SplittableRandom(seed);
        shapes = plan.catalog().shapes();
        program.rules().forEach(rule -> reactions.put(rule.span(), 0L));
        for (InitRange range : unmade) {
            Plan.Generator generator = plan.generators().get(range.generator());
            if ((double) (range.end() - range.first()) * generator.terms().size() > (double) room / BYTES_A_PART) {
                throw VitroException.refused(
                        Diagnostic.error(generator.source().span(), "these are too many terms for the reference engine")
                                .withHelp("run on an OpenCL device; `vitro devices` lists them"));
            }
            for (long iteration = range.first(); iteration < range.end(); iteration++) {
                Inits.expand(generator, iteration, term -> change(term, 1));
            }
        }
    }

    public static EngineFactory factory(PreparedRun run) {
        return new EngineFactory(
                DEVICE,
                "",
                (unmade, seed, trace) -> new ReferenceEngine(run.program(), run.plan(), unmade, seed, trace));
    }

    @Override
    public void add(Terms terms) {
        for (int row = 0; row < terms.size(); row++) {
            change(terms.term(row, plan.names()), 1);
        }
    }

    @Override
    public State advance(long mostReactions) {
        if (room < 0) {
            throw new Full("the reference engine has used up Java's memory");
        }
        long allowed = mostReactions;
        for (probes = 0; probes < PROBES_A_ROUND && !drivers.isEmpty(); probes += 8) {
            Term driver = drivers.iterator().next();
            Optional<Match> match = find(driver);
            if (match.isPresent() && allowed-- == 0) {
                return mostReactions == 0 ? State.AT_LIMIT : State.RUNNING;
            }
            drivers.remove(driver);
            if (match.isPresent()) {
                drivers.add(driver);
                fire(match.get().rule, match.get().variables);
            }
        }
        return drivers.isEmpty() ? State.AT_REST : State.RUNNING;
    }

    /** Throws an {@code IllegalStateException} unless the reaction is legal now. */
    public void fire(Rule rule, Constant[] variables) {
        List<Term> support = rule.filters().stream()
                .map(filter -> filter.pattern().evaluate(variables))
                .toList();
        Optional<List<Term>> products = Firings.products(rule, variables);
        for (int filter = 0; filter < support.size(); filter++) {
            Term term = support.get(filter);
            if (products.isEmpty()
                    || copies.getOrDefault(term, 0L) < Collections.frequency(support, term)
                    || term.equals(Term.FROZEN)
                            && !rule.filters().get(filter).pattern().isFrozen()) {
                throw new IllegalStateException("`" + rule + "` cannot fire on " + support);
            }
        }
        for (int filter = 0; filter < support.size(); filter++) {
            if (!rule.filters().get(filter).kept()) {
                change(support.get(filter), -1);
            }
        }
        products.orElseThrow().forEach(product -> change(product, 1));
        reactions.merge(rule.span(), 1L, Long::sum);
        trace.ifPresent(listener -> listener.reaction(rule, variables));
    }

    @Override
    public boolean isFrozen() {
        return copies.containsKey(Term.FROZEN);
    }

    @Override
    public Map<Span, Long> reactions() {
        return new LinkedHashMap<>(reactions);
    }

    @Override
    public Map<Catalog.Shape, Long> terms() {
        return new LinkedHashMap<>(counts);
    }

    @Override
    public void stream(Consumer<Terms> sink) {
        copies.forEach((term, count) -> {
            Terms batch = new Terms(term.arity());
            LongStream.range(0, count).forEach(copy -> batch.add(term, plan.names()::bits));
            sink.accept(batch);
        });
    }

    @Override
    public SingleDeviceEngine emptied(List<InitRange> unmade, long seed) {
        return new ReferenceEngine(program, plan, unmade, seed, trace);
    }

    @Override
    public String device() {
        return DEVICE;
    }

    @Override
    public String schedule() {
        return "";
    }

    @Override
    public void close() {
        // It holds nothing but Java objects.
    }

    private void change(Term term, int by) {
        long count = copies.merge(term, (long) by, Long::sum);
        counts.merge(shapes.get(plan.catalog().table(term.parts().get(0), term.arity())), (long) by, Long::sum);
        room -= by * Result.bytesPerTerm(term.parts().size());
        if (count == (by > 0 ? 1 : 0)) {
            room -= (long) by * BYTES_A_PART * (term.parts().size() + 1);
            for (int part = -1; part <= term.arity(); part++) {
                Key key = new Key(
                        term.arity(), part, part < 0 ? null : term.parts().get(part));
                if (by > 0) {
                    buckets.computeIfAbsent(key, unused -> new Bucket()).add(term);
                } else if (buckets.get(key).terms.size() == 1) {
                    buckets.remove(key);
                } else {
                    buckets.get(key).remove(term);
                }
            }
        }
        if (count == 0) {
            copies.remove(term);
            drivers.remove(term);
        } else if (by > 0) {
            drivers.add(term);
        }
    }

    private Optional<Match> find(Term driver) {
        List<Rule> rules = program.rules();
        int firstRule = random.nextInt(Math.max(1, rules.size()));
        for (int turn = 0; turn < rules.size(); turn++) {
            Rule rule = rules.get((firstRule + turn) % rules.size());
            List<Filter> filters = new ArrayList<>(rule.filters());
            Collections.rotate(filters, random.nextInt(filters.size()));
            for (int role = 0; role < filters.size(); role++) {
                Constant[] variables = extend(rule, filters, new ArrayList<>(), driver, new Constant[rule.variables()]);
                if (variables != null) {
                    return Optional.of(new Match(rule, variables));
                }
                Collections.rotate(filters, 1);
            }
        }
        return Optional.empty();
    }

    /** Tries a term in the first filter that has none, and completes the match. Null if that cannot be done. */
    private Constant[] extend(Rule rule, List<Filter> filters, List<Term> chosen, Term term, Constant[] bound) {
        probes++;
        Constant[] variables = unify(filters.get(chosen.size()).pattern(), term, bound);
        if (variables == null || chosen.contains(term) && copies.get(term) <= Collections.frequency(chosen, term)) {
            return null;
        }
        if (chosen.size() == filters.size() - 1) {
            try {
                return rule.passes(variables, sought -> false) ? variables : null;
            } catch (Fault overflow) {
                return variables; // Firing it reports the fault.
            }
        }
        chosen.add(term);
        List<Term> candidates = candidates(filters.get(chosen.size()).pattern(), variables);
        Constant[] complete = null;
        int first = random.nextInt(Math.max(1, candidates.size()));
        for (int step = 0; step < candidates.size() && complete == null; step++) {
            complete = extend(rule, filters, chosen, candidates.get((first + step) % candidates.size()), variables);
        }
        chosen.remove(chosen.size() - 1);
        return complete;
    }

    private List<Term> candidates(Pattern filter, Constant[] variables) {
        Bucket fewest = buckets.get(new Key(filter.arity(), -1, null));
        for (int part = 0; part <= filter.arity() && fewest != null; part++) {
            Constant known = Evaluator.value(filter.parts().get(part), variables);
            Bucket bucket = known == null ? fewest : buckets.get(new Key(filter.arity(), part, known));
            fewest = bucket == null || bucket.terms.size() < fewest.terms.size() ? bucket : fewest;
        }
        return fewest == null ? List.of() : fewest.terms;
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
