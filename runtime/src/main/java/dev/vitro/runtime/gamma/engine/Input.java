package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.terms.NameTable;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/**
 * The terms that the hosts gather before a run. Rank 0 reads them, and deals each batch to the next rank as it fills.
 * Names are numbered as they come, until {@link #take}.
 */
public final class Input {
    private static final int BATCH = 1 << 16;

    private final Communicator ranks;
    private final Courier courier;
    private NameTable names = new NameTable();
    private final Map<Integer, Terms> open = new TreeMap<>();
    private final Deque<Terms> own = new ArrayDeque<>();
    private Terms latest = new Terms(0);
    private long room = Result.room();
    private int nextRank;

    public Input(Communicator ranks) {
        this.ranks = ranks;
        courier = new Courier(ranks);
    }

    /** The number of a name that has been seen, by the first bytes of an array; else -1. */
    public int find(byte[] text, int length) {
        return names.find(text, length);
    }

    public long bits(Constant constant) {
        return constant instanceof Constant.Name name ? names.number(name) : Names.bitsOfNumber(constant);
    }

    /** A batch with room for one more term. */
    public Terms batch(int arity) {
        if (latest.arity() != arity || latest.size() == 0 || latest.size() == BATCH) {
            latest = open.computeIfAbsent(arity, Terms::new);
            if (latest.size() == BATCH) {
                deal(latest);
                latest = new Terms(arity);
                open.put(arity, latest);
                for (int column = 0; column <= arity; column++) {
                    latest.column(column).reserve(BATCH);
                }
            }
        }
        return latest;
    }

    public void add(Term term) {
        batch(term.arity()).add(term, this::bits);
    }

    /** Collective: once rank 0 has read everything, each rank has its share. It gives the names and the arities. */
    InputSummary finish() {
        if (ranks.isFirst()) {
            open.values().forEach(this::deal);
            for (int rank = 1; rank < ranks.size(); rank++) {
                courier.send(rank, List.of());
            }
        } else {
            courier.from(0).forEachRemaining(this::keep);
        }
        List<Constant.Name> all = names.names();
        names = new NameTable();
        return new InputSummary(all, List.copyOf(open.keySet()), List.of()).ofFirst(ranks);
    }

    /** Hands over each of this rank's batches, with the names' final numbers, and forgets it. */
    void take(int[] renumbered, Consumer<Terms> sink) {
        while (!own.isEmpty()) {
            Terms batch = own.remove();
            for (int column = 0; column <= batch.arity(); column++) {
                batch.column(column).renumberNames(renumbered);
            }
            sink.accept(batch);
        }
    }

    private void deal(Terms batch) {
        if (nextRank == 0) {
            keep(batch);
        } else {
            courier.send(nextRank, List.of(batch));
        }
        nextRank = (nextRank + 1) % ranks.size();
    }

    private void keep(Terms batch) {
        room -= batch.size() * Result.bytesPerTerm(batch.arity() + 1);
        if (room < 0) {
            throw VitroException.refused(Diagnostic.error("the initial terms do not fit in this machine's memory")
                    .withHelp("MPI ranks on several machines each take a share"));
        }
        own.add(batch);
    }
}
