package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.runtime.format.Counts;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Runs an engine to the program's end, adding {@code frozen} and changing stages whenever that is due. */
public final class RunLoop {
    private static final int MOST_CAUSES = 3;

    private final PreparedRun run;
    private final Engine engine;
    private final Optional<Engine.Trace> trace;
    private long rounds;

    public RunLoop(PreparedRun run, Engine engine, Optional<Engine.Trace> trace) {
        this.run = run;
        this.engine = engine;
        this.trace = trace;
    }

    /**
     * @param stop is asked before each round
     * @return why it stopped before the end, if it did
     */
    public Optional<String> run(long mostReactions, BooleanSupplier stop) {
        try {
            while (!stop.getAsBoolean()) {
                Engine.State state = advance(mostReactions);
                if (state == Engine.State.AT_LIMIT) {
                    return Optional.of("reached the limit of " + Counts.of(mostReactions, "reaction"));
                }
                if (state == Engine.State.AT_REST) {
                    return Optional.empty();
                }
            }
            return Optional.of("interrupted after " + Counts.of(reactions(), "reaction"));
        } catch (Engine.Full full) {
            return Optional.of(explained(full));
        }
    }

    /**
     * For a caller that sets its own pace: advances the engine once, towards a total of reactions.
     *
     * @return whether the program has ended
     */
    public boolean advanceTowards(long mostReactions) {
        try {
            return advance(mostReactions) == Engine.State.AT_REST;
        } catch (Engine.Full full) {
            throw VitroException.failed(Diagnostic.error(explained(full)));
        }
    }

    /** Advances until every match of the {@code @once} rules that have begun has fired. Gives why it cannot, if so. */
    public Optional<String> finishOnce() {
        try {
            while (engine.owesOnce()) {
                advance(Long.MAX_VALUE);
            }
            return Optional.empty();
        } catch (Engine.Full full) {
            return Optional.of(explained(full));
        }
    }

    /** At rest only when neither {@code frozen} nor another stage is due. */
    private Engine.State advance(long mostReactions) {
        Engine.State state = engine.advance(Math.max(0, mostReactions - reactions()));
        rounds++;
        if (state != Engine.State.AT_REST) {
            return state;
        }
        if (!engine.awaitsFrozen(run.program())) {
            return engine.enterNextStage() ? Engine.State.RUNNING : state;
        }
        engine.add(Terms.of(Term.FROZEN, run.plan().names()));
        trace.ifPresent(Engine.Trace::frozenAdded);
        return Engine.State.RUNNING;
    }

    private String explained(Engine.Full full) {
        return "out of memory: " + full.getMessage() + causes();
    }

    /** How many times the engine has been advanced. */
    public long rounds() {
        return rounds;
    }

    public long reactions() {
        long total = 0;
        for (long fired : engine.reactions().values()) {
            total += fired;
        }
        return total;
    }

    /** Without {@code frozen}. */
    public long terms() {
        long total = 0;
        for (Map.Entry<Catalog.Shape, Long> entry : engine.terms().entrySet()) {
            total += entry.getKey().isFrozen() ? 0 : entry.getValue();
        }
        return total;
    }

    /** The relations that hold the most terms, and the rules that added the most. */
    private String causes() {
        Map<String, Long> relations = new LinkedHashMap<>();
        engine.terms().forEach((shape, terms) -> relations.put("`" + shape + "` has ", terms));
        Map<String, Long> rules = new LinkedHashMap<>();
        Map<Span, Long> reactions = engine.reactions();
        for (Rule rule : run.program().rules()) {
            rules.put(
                    "the rule at " + rule.span() + " added ",
                    reactions.getOrDefault(rule.span(), 0L)
                            * (rule.products().size() - rule.consumed().size()));
        }
        return largest(relations) + largest(rules);
    }

    private static String largest(Map<String, Long> terms) {
        return terms.entrySet().stream()
                .filter(entry -> entry.getValue() > 0)
                .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
                .limit(MOST_CAUSES)
                .map(entry -> "\n  " + entry.getKey() + Counts.of(entry.getValue(), "term"))
                .collect(Collectors.joining());
    }
}
