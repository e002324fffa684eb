package dev.vitro.runtime.gamma;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.plan.Names;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;

/** The terms that the host gathers before a run. Names are numbered as they come, until {@link #take}. */
public final class Input {
    private static final int BATCH = 1 << 16;

    private final Map<Constant.Name, Integer> numbers = new LinkedHashMap<>();
    private final Map<Integer, Terms> open = new TreeMap<>();
    private final Deque<Terms> batches = new ArrayDeque<>();
    private Terms latest = new Terms(0);
    private long room = Result.room();

    public int number(Constant.Name name) {
        return numbers.computeIfAbsent(name, unused -> numbers.size());
    }

    public long bits(Constant constant) {
        return constant instanceof Constant.Name name ? number(name) : Names.bitsOfNumber(constant);
    }

    /** A batch with room for one more term. */
    public Terms batch(int arity) {
        if (latest.arity() != arity || latest.size() == 0 || latest.size() == BATCH) {
            latest = open.get(arity);
            if (latest == null || latest.size() == BATCH) {
                room -= latest == null ? 0 : BATCH * Result.bytesPerTerm(arity + 1);
                if (room < 0) {
                    throw VitroException.refused(
                            Diagnostic.error("the initial terms do not fit in this machine's memory"));
                }
                latest = new Terms(arity);
                open.put(arity, latest);
                batches.add(latest);
            }
        }
        return latest;
    }

    public void add(Term term) {
        batch(term.arity()).add(term, this::bits);
    }

    Set<Constant.Name> names() {
        return numbers.keySet();
    }

    Set<Integer> arities() {
        return open.keySet();
    }

    /** Hands over each batch, with the names' final numbers, and forgets it. */
    void take(Names names, Consumer<Terms> sink) {
        int[] renumbered = new int[numbers.size()];
        numbers.forEach((name, number) -> renumbered[number] = (int) names.bits(name));
        while (!batches.isEmpty()) {
            Terms batch = batches.remove();
            for (int column = 0; column <= batch.arity(); column++) {
                batch.column(column).renumberNames(renumbered);
            }
            sink.accept(batch);
        }
    }
}
