package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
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
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.LongStream;

/** Fires one reaction at a time, straight from the rules as they were written. It uses none of the plan's joins. */
public final class ReferenceEngine implements SingleDeviceEngine {
    private static final String DEVICE = "reference engine";
    private static final int PROBES_A_ROUND = 1 << 16;

    private record Match(Rule rule, List<Constant> values) {
        Match(Rule rule, Constant[] variables) {
            this(rule, List.of(variables));
        }

        Constant[] variables() {
            return values.toArray(Constant[]::new);
        }
    }

    /** The matches of a {@code @once} rule that have a term in one of its filters. */
    private record OnceSearch(Rule rule, int filter, Term term) {}

    private final Program program;
    private final Plan plan;
    private final SplittableRandom random;
    private final Optional<Trace> trace;
    private final ReferenceMemory memory;
    private final ReferenceSearch search;
    private final Map<Span, Long> reactions = new LinkedHashMap<>();

    /** Every match that is not due holds one of these, unless its rule is {@code @once}. */
    private final Set<Term> drivers = new LinkedHashSet<>();

    /** Matches that have been found, and fire in turn if they still can. */
    private final Deque<Match> due = new ArrayDeque<>();

    private final List<Rule> unstartedOnce = new ArrayList<>();
    private final Deque<OnceSearch> onceSearches = new ArrayDeque<>();

    /** How often matches of {@code @once} rules have fired. One is forgotten when it is no longer due. */
    private final Map<Match, Long> fired = new HashMap<>();

    public ReferenceEngine(Program program, Plan plan, List<InitRange> unmade, long seed, Optional<Trace> trace) {
        this.program = program;
        this.plan = plan;
        this.trace = trace;
        random = new SplittableRandom(seed);
        memory = new ReferenceMemory(program, plan.catalog());
        search = new ReferenceSearch(memory, random);
        program.rules().forEach(rule -> reactions.put(rule.span(), 0L));
        program.rules().stream().filter(Rule::once).forEach(unstartedOnce::add);
        for (InitRange range : unmade) {
            Plan.Generator generator = plan.generators().get(range.generator());
            if (!memory.hasRoomFor(
                    (double) (range.end() - range.first()) * generator.terms().size())) {
                throw VitroException.refused(
                        Diagnostic.error(generator.source().span(), "these are too many terms for the reference engine")
                                .withHelp("run on an OpenCL device; `vitro devices` lists them"));
            }
            for (long iteration = range.first(); iteration < range.end(); iteration++) {
                Inits.expand(generator, iteration, this::add);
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
            add(terms.term(row, plan.names()));
        }
    }

    @Override
    public State advance(long mostReactions) {
        if (!memory.hasRoomFor(0)) {
            throw new Full("the reference engine has used up Java's memory");
        }
        startOnce();
        boolean owed = owesOnce();
        long allowed = mostReactions;
        for (long end = search.probes() + PROBES_A_ROUND; search.probes() < end && owed == owesOnce(); end -= 8) {
            if (due.isEmpty()) {
                if (!searchNext()) {
                    return State.AT_REST;
                }
            } else if (!canFire(due.element())) {
                fired.remove(due.remove());
            } else if (allowed-- == 0) {
                return mostReactions == 0 ? State.AT_LIMIT : State.RUNNING;
            } else {
                react(due.element().rule.once() ? due.element() : due.remove());
            }
        }
        return State.RUNNING;
    }

    /** Throws an {@code IllegalStateException} unless the reaction is legal now. */
    public void fire(Rule rule, Constant[] variables) {
        Match match = new Match(rule, variables);
        if (!canFire(match)) {
            throw new IllegalStateException("`" + rule + "` cannot fire on " + Firings.support(rule, variables));
        }
        react(match);
    }

    @Override
    public boolean owesOnce() {
        return !onceSearches.isEmpty()
                || !due.isEmpty() && due.getLast().rule.once()
                || unstartedOnce.stream().anyMatch(this::mayStart);
    }

    @Override
    public boolean isFrozen() {
        return memory.copies(Term.FROZEN) > 0;
    }

    @Override
    public Map<Span, Long> reactions() {
        return new LinkedHashMap<>(reactions);
    }

    @Override
    public Map<Catalog.Shape, Long> terms() {
        return memory.counts();
    }

    @Override
    public void stream(Predicate<Catalog.Shape> wanted, Consumer<Terms> sink) {
        memory.forEach((term, count) -> {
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

    private void add(Term term) {
        if (memory.add(term)) {
            drivers.add(term);
        }
    }

    private boolean canFire(Match match) {
        return search.ways(match.rule, match.variables()) > (match.rule.once() ? fired.getOrDefault(match, 0L) : 0);
    }

    private void react(Match match) {
        Rule rule = match.rule;
        Constant[] variables = match.variables();
        List<Term> products = Firings.products(rule, variables, memory::has).orElseThrow();
        for (Pattern filter : rule.consumed()) {
            Term term = filter.evaluate(variables);
            memory.remove(term);
            if (memory.copies(term) == 0) {
                drivers.remove(term);
            }
        }
        products.forEach(this::add);
        if (rule.once()) {
            fired.merge(match, 1L, Long::sum);
        }
        reactions.merge(rule.span(), 1L, Long::sum);
        trace.ifPresent(listener -> listener.reaction(rule, variables));
    }

    /** Of the terms that a {@code @once} rule matches, only {@code frozen} can come later. */
    private boolean mayStart(Rule once) {
        return !once.awaitsFrozen() || isFrozen();
    }

    /** Splits each rule's matches by the filter that has most terms, so that few are due at a time. */
    private void startOnce() {
        for (Rule rule : unstartedOnce.stream().filter(this::mayStart).toList()) {
            List<List<Term>> candidates = rule.filters().stream()
                    .map(filter -> memory.candidates(filter.pattern(), new Constant[rule.variables()]))
                    .toList();
            List<Term> most = Collections.max(candidates, Comparator.comparingInt(List::size));
            int filter = candidates.indexOf(most);
            most.forEach(term -> onceSearches.add(new OnceSearch(rule, filter, term)));
            unstartedOnce.remove(rule);
        }
    }

    /** Gives whether any search was left to make. */
    private boolean searchNext() {
        if (!onceSearches.isEmpty()) {
            OnceSearch next = onceSearches.remove();
            collect(next.rule, next.filter, next.term, true);
            return true;
        }
        if (drivers.isEmpty()) {
            return false;
        }
        Term driver = drivers.iterator().next();
        drivers.remove(driver);
        List<Rule> rules = program.rules();
        int firstRule = random.nextInt(Math.max(1, rules.size()));
        for (int turn = 0; turn < rules.size() && due.isEmpty(); turn++) {
            Rule rule = rules.get((firstRule + turn) % rules.size());
            int filters = rule.once() ? 0 : rule.filters().size();
            int firstFilter = random.nextInt(Math.max(1, filters));
            for (int role = 0; role < filters && due.isEmpty(); role++) {
                // Finding one match at a time would pass over those that have fired, again and again.
                collect(rule, (firstFilter + role) % filters, driver, program.onlyFillsSets(rule));
            }
        }
        if (!due.isEmpty()) {
            drivers.add(driver);
        }
        return true;
    }

    private void collect(Rule rule, int filter, Term term, boolean all) {
        search.find(rule, filter, term, variables -> due.add(new Match(rule, variables)) && !all);
    }
}
