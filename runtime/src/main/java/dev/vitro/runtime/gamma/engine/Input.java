package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.terms.Batcher;
import dev.vitro.runtime.gamma.terms.NameTable;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * The initial terms, on the host. Rank 0 reads them, and sends each full batch to the next rank in turn.
 * Names are numbered as they come, until {@link #take}.
 */
public final class Input {
    private final Communicator ranks;
    private final TermChannel channel;
    private NameTable names = new NameTable();
    private final Batcher byArity = new Batcher(Batcher.ROWS, this::distribute);
    private final Set<Integer> arities = new TreeSet<>();
    private final Deque<Terms> own = new ArrayDeque<>();

    private long room = Result.room();
    private int nextRank;

    Input(Communicator ranks) {
        this.ranks = ranks;
        channel = new TermChannel(ranks);
    }

    /** The number of the name whose UTF-8 starts an array, or -1 if it is new. */
    public int find(byte[] text, int length) {
        return names.find(text, length);
    }

    public long bits(Constant constant) {
        return constant instanceof Constant.Name name ? names.number(name) : Names.bitsOfNumber(constant);
    }

    /** A batch with room for one more term. */
    public Terms batch(int arity) {
        return byArity.batch(arity, arity);
    }

    public void add(Term term) {
        batch(term.arity()).add(term, this::bits);
    }

    /** Collective: once rank 0 has read everything, each rank has its share. It gives the names and the arities. */
    InputSummary finish() {
        if (ranks.isFirst()) {
            byArity.flush();
            for (int rank = 1; rank < ranks.size(); rank++) {
                channel.end(rank);
            }
        } else {
            channel.from(0).forEachRemaining(this::keep);
        }
        List<Constant.Name> all = names.names();
        names = new NameTable();
        return new InputSummary(all, List.copyOf(arities), List.of()).ofFirst(ranks);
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

    private void distribute(int arity, Terms batch) {
        arities.add(arity);
        if (nextRank == 0) {
            keep(batch);
        } else {
            channel.send(nextRank, batch);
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
