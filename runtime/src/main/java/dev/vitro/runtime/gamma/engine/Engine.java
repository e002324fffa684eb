package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Holds a multiset and fires rules on it. Names in {@link Terms} go by the numbers of the run's {@code Names}. */
public interface Engine extends AutoCloseable {
    enum State {
        /** There may be more to do. */
        RUNNING,
        /** No rule can fire. */
        AT_REST,
        /** A rule can fire, but no reaction was allowed. */
        AT_LIMIT
    }

    /** Is told of each reaction, in an order in which they could have fired one at a time. */
    interface Trace {
        Trace UNHEARD = new Trace() {
            @Override
            public void reaction(Rule rule, Constant[] variables) {}

            @Override
            public void frozenAdded() {}
        };

        void reaction(Rule rule, Constant[] variables);

        void frozenAdded();
    }

    /** The memory could not grow. It is still one that the rules could have given, and can be read. */
    final class Full extends RuntimeException {
        private static final long serialVersionUID = 1;

        public Full(String limit) {
            super(limit, null, false, false);
        }
    }

    /** Adds terms, at any time. Their values lie within the domains that the run's plan has for their columns. */
    void add(Terms terms);

    /**
     * Works for a fraction of a second at most. A round of many reactions may take it past {@code mostReactions}; with
     * 0 nothing fires, and calls go on until they have settled whether anything could.
     */
    State advance(long mostReactions);

    /** Whether a {@code @once} rule has a match that has yet to fire. Until none has, the memory is not all of the state. */
    default boolean owesOnce() {
        return false;
    }

    /** Whether {@code frozen} should be added when it next rests, given the program of the run. */
    default boolean awaitsFrozen(Program program) {
        return program.awaitsFrozen() && !isFrozen();
    }

    /** At rest: goes on to the next stage, and gives whether there is one. */
    default boolean enterNextStage() {
        return false;
    }

    /** Not while it {@link #owesOnce}. */
    default Progress progress() {
        return Progress.START;
    }

    /** Whether {@code frozen} is in memory. */
    boolean isFrozen();

    /** The reactions so far, by each rule's place in the program's text. */
    Map<Span, Long> reactions();

    /** The number of terms, by the shapes that are stored apart. Terms that {@code @init} has yet to make count. */
    Map<Catalog.Shape, Long> terms();

    /**
     * Makes what {@code @init} has yet to make.
     *
     * @return how many terms are left unmade, as there is no room for them
     */
    default long makeAll() {
        return 0;
    }

    /** Hands over a copy of this rank's terms that have been made, in batches and in no order. */
    default void stream(Consumer<Terms> sink) {
        stream(shape -> true, sink);
    }

    /** The same, but it may leave out the tables that are not wanted. */
    void stream(Predicate<Catalog.Shape> wanted, Consumer<Terms> sink);

    /** What {@code @init} has yet to make. */
    default List<InitRange> unmade() {
        return List.of();
    }

    /** Among how many devices the memory is shared. */
    default int parts() {
        return 1;
    }

    String device();

    String schedule();

    @Override
    void close();
}
