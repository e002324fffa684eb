package dev.vitro.runtime.gamma.stages;

import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.Result;
import dev.vitro.runtime.gamma.engine.Router;
import dev.vitro.runtime.gamma.engine.TermChannel;
import dev.vitro.runtime.gamma.terms.Batcher;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** This rank's share of the terms that no engine holds, by table. */
final class HostTables {
    private final List<Catalog.Shape> shapes;
    private final Router router;
    private final Communicator ranks;
    private final List<Deque<Terms>> batches = new ArrayList<>();

    /** Of all ranks. */
    private long[] counts;

    HostTables(Plan plan, Communicator ranks) {
        this.ranks = ranks;
        shapes = plan.catalog().shapes();
        router = new Router(plan.catalog(), plan.names());
        shapes.forEach(shape -> batches.add(new ArrayDeque<>()));
    }

    /** Joins small batches, since each costs a transfer to a device. */
    void add(Terms terms) {
        router.split(terms, (table, part) -> {
            Terms last = batches.get(table).peekLast();
            if (last != null && last.size() + part.size() <= Batcher.ROWS) {
                last.addAll(part);
            } else {
                batches.get(table).add(part);
            }
        });
    }

    void drop(int table) {
        batches.get(table).clear();
    }

    /** Collective: counts the terms, after some have been added, dropped or loaded. */
    void count() {
        counts = ranks.reduce(
                Communicator.Reduction.SUM,
                batches.stream()
                        .mapToLong(
                                table -> table.stream().mapToLong(Terms::size).sum())
                        .toArray());
    }

    /** By table. */
    Map<Integer, Long> counts(BitSet tables) {
        Map<Integer, Long> chosen = new TreeMap<>();
        tables.stream().forEach(table -> chosen.put(table, counts[table]));
        return chosen;
    }

    Map<Catalog.Shape, Long> terms() {
        Map<Catalog.Shape, Long> terms = new LinkedHashMap<>();
        shapes.forEach(shape -> terms.put(shape, counts[terms.size()]));
        return terms;
    }

    /** Collective: throws {@link Engine.Full} unless the terms, with these, leave the room to write them all. */
    void requireRoom(Map<Catalog.Shape, Long> arriving) {
        double bytes = 0;
        for (int table = 0; table < counts.length; table++) {
            Catalog.Shape shape = shapes.get(table);
            bytes += (double) (counts[table] + arriving.getOrDefault(shape, 0L)) * Long.BYTES * (shape.arity() + 1);
        }
        if (ranks.any(bytes / ranks.size() > Result.room() / 2.0)) {
            throw new Engine.Full("the terms for the next stage do not fit in Java's memory");
        }
    }

    /** Every rank passes the same tables. */
    Deque<Terms> take(BitSet tables) {
        Deque<Terms> taken = new ArrayDeque<>();
        tables.stream().forEach(table -> {
            taken.addAll(batches.get(table));
            drop(table);
            counts[table] = 0;
        });
        return taken;
    }

    boolean hasAny(BitSet tables) {
        return tables.stream().anyMatch(table -> counts[table] > 0);
    }

    /** Collective: moves tables to rank 0. */
    void gather(BitSet tables) {
        List<Deque<Terms>> byRank = new ArrayList<>(List.of(take(tables)));
        while (byRank.size() < ranks.size()) {
            byRank.add(new ArrayDeque<>());
        }
        new TermChannel(ranks).allToAll(byRank, this::add);
    }

    /** Moves this rank's terms of some tables into an engine. If that is full, the rest stay here. */
    void load(BitSet tables, Engine engine) {
        tables.stream().forEach(table -> {
            for (Deque<Terms> left = batches.get(table); !left.isEmpty(); left.remove()) {
                engine.add(left.element());
            }
        });
    }

    void stream(Consumer<Terms> sink) {
        batches.forEach(table -> table.forEach(sink));
    }
}
