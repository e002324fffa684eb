package dev.vitro.runtime.gamma.stages;

import dev.vitro.frontend.gamma.model.Filter;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.gamma.model.Step;
import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.InitialMemory;
import dev.vitro.runtime.gamma.engine.MultiStageEngine;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.Progress;
import dev.vitro.runtime.gamma.engine.ReusableEngine;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs stages in turn, each on the bulk engine if that accepts it, and else on an engine of its own. A table moves, by way
 * of the host, only when a stage on another engine needs it. Every method that changes the memory is collective.
 */
public final class StagedEngine implements Engine {
    /** Makes the engines. */
    public interface Opener {
        /** For one stage, on all devices. */
        ReusableEngine open(PreparedRun stage, InitialMemory memory);

        /** For all the stages that it accepts, on this rank's first device; absent if the run cannot use one. */
        Optional<MultiStageEngine> openBulk(List<InitRange> unmade);

        /** Whether the job has only one device. */
        default boolean isAlone() {
            return true;
        }
    }

    private final PreparedRun run;
    private final Program program;
    private final Opener opener;
    private final Communicator ranks;
    private final HostTables host;
    private final Map<Span, Long> resumedReactions;
    private final Map<List<Integer>, Program> stages = new HashMap<>();
    private final Map<List<Integer>, ReusableEngine> own = new LinkedHashMap<>();

    /** The stages that have been found at rest since the memory last changed, and so need not run. */
    private final Set<Step.Stage> idle = new HashSet<>();

    private Optional<FirstRankEngine> bulk;
    private Optional<StageSequence.Entry> entry;
    private List<Integer> spent;
    private Program stage;
    private Engine current;
    private Map<Span, Long> reactionsAtEntry;
    private boolean ended;

    /** Collective. */
    public StagedEngine(PreparedRun run, InitialMemory memory, Progress progress, Opener opener, Communicator ranks) {
        this.run = run;
        this.opener = opener;
        this.ranks = ranks;
        program = run.program();
        resumedReactions = memory.reactions();
        host = new HostTables(run.plan(), ranks);
        while (!memory.terms().isEmpty()) {
            host.add(memory.terms().remove());
        }
        host.count();
        entry = StageSequence.first(program.steps(), progress.stage(), idle);
        spent = progress.spent();
        bulk = openBulk(memory.unmade());
        try {
            if (!memory.unmade().isEmpty() && bulk.isPresent() && !isBulk(stage(rules()))) {
                // The terms of `@init` are for the first stage's engine to make.
                bulk.get().close();
                bulk = openBulk(List.of());
            }
            enter(Optional.of(memory.unmade()));
        } catch (RuntimeException refusal) {
            close();
            throw refusal;
        }
    }

    /** Whether the memory alone may not say how a run of the program goes on, or the bulk engine may suit it. */
    public static boolean isNeededFor(Program program) {
        return !program.steps().isEmpty()
                || !program.declarations().isEmpty()
                || program.rules().stream().anyMatch(Rule::once);
    }

    @Override
    public void add(Terms terms) {
        current.add(terms);
    }

    @Override
    public State advance(long mostReactions) {
        if (ended) {
            return State.AT_REST;
        }
        if (current instanceof FirstRankEngine engine) {
            engine.load(tablesOf(stage), host);
        }
        return current.advance(mostReactions);
    }

    @Override
    public boolean awaitsFrozen(Program whole) {
        return !ended && current.awaitsFrozen(stage);
    }

    @Override
    public boolean enterNextStage() {
        if (ended || entry.isEmpty()) {
            return false;
        }
        if (spent.isEmpty() && reactionsAtEntry.equals(reactions())) {
            idle.add(entry.get().stage());
        } else {
            idle.clear();
        }
        Optional<StageSequence.Entry> next =
                StageSequence.first(program.steps(), entry.get().number() + 1, idle);
        ended = next.isEmpty();
        if (!ended) {
            leaveFor(stage(next.get().stage().rules()));
            entry = next;
            spent = List.of();
            enter(Optional.empty());
        }
        return !ended;
    }

    /** Rules that have yet to start owe nothing, as they would start in a resumed run too. */
    @Override
    public boolean owesOnce() {
        return hasFiredOnce() && current.owesOnce();
    }

    @Override
    public Progress progress() {
        List<Integer> fired = new ArrayList<>(spent);
        for (int place : hasFiredOnce() ? rules() : List.<Integer>of()) {
            Rule rule = program.rules().get(place);
            if (rule.once() && (!rule.awaitsFrozen() || isFrozen())) {
                fired.add(place);
            }
        }
        return new Progress(entry.map(StageSequence.Entry::number).orElse(0L), fired);
    }

    @Override
    public boolean isFrozen() {
        return current.isFrozen();
    }

    @Override
    public Map<Span, Long> reactions() {
        Map<Span, Long> all = new LinkedHashMap<>();
        program.rules().forEach(rule -> all.put(rule.span(), resumedReactions.getOrDefault(rule.span(), 0L)));
        engines().forEach(engine -> engine.reactions().forEach((rule, fired) -> all.merge(rule, fired, Long::sum)));
        return all;
    }

    @Override
    public Map<Catalog.Shape, Long> terms() {
        Map<Catalog.Shape, Long> all = host.terms();
        engines().forEach(engine -> engine.terms().forEach((shape, terms) -> all.merge(shape, terms, Long::sum)));
        return all;
    }

    @Override
    public long makeAll() {
        return current.makeAll();
    }

    @Override
    public void stream(Predicate<Catalog.Shape> wanted, Consumer<Terms> sink) {
        engines().forEach(engine -> engine.stream(wanted, sink));
        host.stream(sink);
    }

    @Override
    public List<InitRange> unmade() {
        return current.unmade();
    }

    @Override
    public int parts() {
        return current.parts();
    }

    @Override
    public String device() {
        return current.device();
    }

    @Override
    public String schedule() {
        return current.schedule();
    }

    @Override
    public void close() {
        engines().forEach(Engine::close);
    }

    private List<Engine> engines() {
        List<Engine> all = new ArrayList<>(own.values());
        bulk.ifPresent(all::add);
        return all;
    }

    /** The places of the rules in force. Stages that never run leave none, and a program with no stage has all. */
    private List<Integer> rules() {
        List<Integer> all = program.steps().isEmpty()
                ? IntStream.range(0, program.rules().size()).boxed().toList()
                : entry.map(each -> each.stage().rules()).orElse(List.of());
        return all.stream().filter(place -> !spent.contains(place)).toList();
    }

    private Program stage(List<Integer> rules) {
        return stages.computeIfAbsent(
                rules,
                places ->
                        program.stage(places.stream().map(program.rules()::get).toList()));
    }

    private boolean hasFiredOnce() {
        Map<Span, Long> now = reactions();
        return stage.rules().stream()
                .anyMatch(rule -> rule.once() && now.get(rule.span()) > reactionsAtEntry.get(rule.span()));
    }

    private Optional<FirstRankEngine> openBulk(List<InitRange> unmade) {
        return opener.openBulk(ranks.isFirst() ? unmade : List.of())
                .map(engine -> new FirstRankEngine(engine, run, ranks));
    }

    /** Several devices share a stage if its rules allow that, unless the stage before left its terms on one. */
    private boolean isBulk(Program next) {
        Plan plan = run.plan();
        return bulk.filter(engine -> engine.accepts(next)).isPresent()
                && (opener.isAlone()
                        || current instanceof FirstRankEngine
                        || plan.reactions().stream()
                                .anyMatch(reaction ->
                                        next.rules().contains(reaction.source()) && !plan.isLocal(reaction)));
    }

    /** Moves to the host what a stage needs from other engines, and drops {@code frozen}. Nothing moves if it throws {@link Full}. */
    private void leaveFor(Program next) {
        BitSet needed = isBulk(next) ? new BitSet() : tablesOf(next);
        List<Catalog.Shape> shapes = run.plan().catalog().shapes();
        Map<Catalog.Shape, Long> arriving =
                new HashMap<>(current instanceof FirstRankEngine ? Map.of() : current.terms());
        bulk.ifPresent(engine -> needed.stream()
                .mapToObj(shapes::get)
                .forEach(shape -> arriving.merge(shape, engine.terms().getOrDefault(shape, 0L), Long::sum)));
        host.requireRoom(arriving);
        if (current instanceof ReusableEngine engine) {
            engine.stream(host::add);
            engine.clear();
        }
        needed.set(Catalog.FROZEN);
        bulk.ifPresent(engine -> engine.unload(needed, host));
        host.drop(Catalog.FROZEN);
        host.count();
    }

    /** @param unmade present for the run's first stage, which also takes the declared relations, so that they lose their duplicates */
    private void enter(Optional<List<InitRange>> unmade) {
        List<Integer> rules = rules();
        stage = stage(rules);
        BitSet tables = tablesOf(stage);
        IntStream.range(0, run.plan().tables().size())
                .filter(table -> unmade.isPresent()
                        && run.plan().catalog().declaration(table).isPresent())
                .forEach(tables::set);
        if (isBulk(stage)) {
            current = bulk.orElseThrow();
            bulk.get().enter(stage);
            if (unmade.isPresent()) {
                bulk.get().load(tables, host);
            }
        } else if (own.containsKey(rules)) {
            current = own.get(rules);
            own.get(rules).refill(host.take(tables));
        } else {
            PreparedRun prepared = run.stage(stage, host.counts(tables), unmade.isPresent());
            own.put(
                    rules,
                    opener.open(prepared, new InitialMemory(host.take(tables), unmade.orElse(List.of()), Map.of())));
            current = own.get(rules);
        }
        reactionsAtEntry = reactions();
    }

    /** Those that a stage reads. It adds to others, unless they hold a declared relation, without seeing what they have. */
    private BitSet tablesOf(Program rules) {
        BitSet tables = new BitSet();
        Catalog catalog = run.plan().catalog();
        for (Rule rule : rules.rules()) {
            Stream.concat(rule.filters().stream().map(Filter::pattern), rule.presences().stream())
                    .forEach(pattern -> catalog.tablesOf(pattern).forEach(tables::set));
            rule.products().stream()
                    .flatMap(product -> catalog.tablesOf(product).stream())
                    .filter(table -> catalog.declaration(table).isPresent())
                    .forEach(tables::set);
        }
        return tables;
    }
}
