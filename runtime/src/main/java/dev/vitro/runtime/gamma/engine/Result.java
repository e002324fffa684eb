package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.kernels.gamma.plan.TableStatistics;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.terms.Column;
import dev.vitro.runtime.gamma.terms.Merge;
import dev.vitro.runtime.gamma.terms.TermSort;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * A copy of the memory on the hosts, without {@code frozen}. Each rank holds and sorts its own share, and rank 0 merges
 * the shares as it writes.
 */
public final class Result {
    /** The sort keeps two lists of rows and two of keys. */
    private static final int SORT_BYTES = 2 * (Integer.BYTES + Long.BYTES);

    private final Names names;
    private final Communicator ranks;
    private final Map<Integer, Terms> byArity = new TreeMap<>();
    private final long unmade;
    private List<TableStatistics> census;

    /**
     * Collective.
     *
     * @param only the relations to keep; all, if there are none
     */
    public Result(Engine engine, Names names, Set<Constant> only, Communicator ranks) {
        this.names = names;
        this.ranks = ranks;
        unmade = engine.makeAll();
        Map<Integer, Long> expected = new TreeMap<>();
        engine.terms().forEach((shape, count) -> {
            boolean wanted =
                    only.isEmpty() || shape.relation().filter(only::contains).isPresent();
            expected.merge(shape.arity(), wanted ? count : 0, Long::sum);
        });
        expected.forEach((arity, rows) -> byArity.put(arity, withRoom(arity, rows)));
        long frozen = names.bits(Constant.FROZEN);
        engine.stream(
                shape -> only.isEmpty() || shape.relation().map(only::contains).orElse(true), batch -> {
                    Column relations = batch.column(0);
                    IntPredicate wanted = row ->
                            !(batch.arity() == 0 && relations.bits(row) == frozen && relations.kind(row) == Kind.NAME)
                                    && (only.isEmpty() || only.contains(batch.constant(0, row, names)));
                    Terms all = byArity.get(batch.arity());
                    if (!relations.isUniform()) {
                        IntStream.range(0, batch.size()).filter(wanted).forEach(row -> all.add(batch, row));
                    } else if (batch.size() > 0 && wanted.test(0)) {
                        all.addAll(batch);
                    }
                });
    }

    /** The bytes of Java's heap that terms may take. */
    public static long room() {
        return Runtime.getRuntime().maxMemory() / 4 * 3;
    }

    /** The most that a term with so many columns takes while it is sorted. */
    public static long bytesPerTerm(int columns) {
        return SORT_BYTES + (Long.BYTES + 1L) * columns;
    }

    public Names names() {
        return names;
    }

    public Communicator ranks() {
        return ranks;
    }

    /** See {@link Engine#makeAll}. */
    public long unmade() {
        return unmade;
    }

    /** Collective: all ranks' terms, for each arity that has any. */
    public List<TableStatistics> census() {
        if (census == null) {
            census = InputSummary.total(
                            byArity.values().stream().map(Terms::census).toList(), ranks)
                    .stream()
                    .filter(each -> each.terms() > 0)
                    .toList();
        }
        return census;
    }

    /** Collective: hands rank 0 all the terms, in small batches and in the order of a run's output. */
    public void forEach(Consumer<Terms> sink) {
        List<Iterator<Terms>> sorted = new ArrayList<>();
        byArity.values().forEach(terms -> sorted.add(TermSort.sort(terms)));
        TermChannel channel = new TermChannel(ranks);
        if (ranks.isFirst()) {
            IntStream.range(1, ranks.size()).forEach(rank -> sorted.add(channel.from(rank)));
            new Merge(names, sink).run(sorted);
        } else {
            new Merge(names, batch -> channel.send(0, batch)).run(sorted);
            channel.end(0);
        }
    }

    /** For a little more than an even share of so many terms. */
    private Terms withRoom(int arity, long ofAllRanks) {
        Terms terms = new Terms(arity);
        long rows = Math.min(ofAllRanks, ofAllRanks / ranks.size() / 16 * 17 + 32);
        if (rows < room() / bytesPerTerm(arity + 1)) {
            terms.reserve((int) Math.min(rows, 1 << 30));
        }
        return terms;
    }
}
