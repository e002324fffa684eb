package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Span;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Something that watches the grid. */
public sealed interface Observer extends Construct {
    record Entry(String name, Expr value, Span span) {}

    /** An observer whose expressions combine reductions through {@link Expr.Total}. */
    sealed interface Reducing extends Observer {
        List<Reduction> reductions();

        /** The agents that the reductions run over, if not over cells. */
        default Optional<Symbol.Kind> kind() {
            return Optional.empty();
        }
    }

    /**
     * The {@code by} of a series, whose entries' totals are these reductions over one group and then its key.
     *
     * @param members a {@link Snapshot} or a {@link Roster}, never written, of the reductions' operands and then the key
     */
    record Grouping(List<Reduction> reductions, Observer members) {}

    /**
     * {@code observe}: a row of a table at each time step at which {@code when} holds. With a grouping, it has a row for
     * each key, and no reductions of its own.
     */
    record Series(
            String name,
            Optional<Symbol.Kind> kind,
            Expr when,
            List<Reduction> reductions,
            Optional<Grouping> grouping,
            List<Entry> entries,
            Span span)
            implements Reducing {
        /** A condition on the time alone, which holds wherever {@code when} may. */
        public Expr schedule() {
            return TimeConditions.necessaryFor(when);
        }

        @Override
        public List<? extends Construct> children() {
            List<Construct> all = new ArrayList<>(expressions(when, entries, reductions));
            grouping.ifPresent(groups -> all.add(groups.members()));
            return all;
        }
    }

    /** {@code until}: ends the run, and with a message marks it as stopped short. */
    record Until(Expr condition, List<Reduction> reductions, Optional<String> message) implements Reducing {
        @Override
        public List<Expr> children() {
            return expressions(condition, List.of(), reductions);
        }
    }

    /** The reductions whose results the program itself goes on with. It is never among a program's observers. */
    record Feedback(Optional<Symbol.Kind> kind, List<Reduction> reductions) implements Reducing {
        @Override
        public List<Expr> children() {
            return reductions.stream().map(Reduction::operand).toList();
        }
    }

    /** {@code observeall}: each entry's value at every cell. */
    record Snapshot(String name, Expr when, List<Entry> entries, Span span) implements Observer {
        @Override
        public List<Expr> children() {
            return expressions(when, entries, List.of());
        }
    }

    /** {@code observeall KIND}: a row of a table for each agent. */
    record Roster(String name, Symbol.Kind kind, Expr when, List<Entry> entries, Span span) implements Observer {
        @Override
        public List<Expr> children() {
            return expressions(when, entries, List.of());
        }
    }

    private static List<Expr> expressions(Expr condition, List<Entry> entries, List<Reduction> reductions) {
        List<Expr> all = new ArrayList<>(List.of(condition));
        for (Entry entry : entries) {
            all.add(entry.value());
        }
        for (Reduction reduction : reductions) {
            all.add(reduction.operand());
        }
        return all;
    }
}
