package dev.vitro.runtime.gamma.device;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.GammaKernels;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.Firings;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;

/** Counts what has fired, and reads the records that kernels write of reactions, for the trace or for a message. */
final class ReactionLog {
    /** Records cross to the host in pieces of this many longs. */
    private static final int LONGS_AT_ONCE = 1 << 20;

    /** By reaction. */
    final long[] fired;

    final Optional<Engine.Trace> trace;
    private final DeviceRun run;
    private final int recordLength;

    ReactionLog(DeviceRun run, Optional<Engine.Trace> trace) {
        this.run = run;
        this.trace = trace;
        fired = new long[run.plan.reactions().size()];
        recordLength = run.kernels.recordLength();
    }

    Buffer records(long count) {
        return run.scratch(DeviceRun.Scratch.RECORDS, count * recordLength * Long.BYTES);
    }

    /** How many records so many reactions need: one for a fault, and one each if they are traced. */
    long recordsFor(long reactions) {
        return run.kernels.traced() ? reactions + 1 : 1;
    }

    /** The most records that one launch may write; the same whether or not it is traced, as is then the run. */
    int mostRecords() {
        return (int) (Math.min(1 << 28, run.store.queue.device().info().memory() / 16) / (recordLength * Long.BYTES));
    }

    /** Counts the firings that a kernel reported, and gives their total. */
    long count(IntUnaryOperator byReaction) {
        long total = 0;
        for (int reaction = 0; reaction < fired.length; reaction++) {
            fired[reaction] += byReaction.applyAsInt(reaction);
            total += byReaction.applyAsInt(reaction);
        }
        return total;
    }

    /** Passes records on to the trace, if there is one. */
    void trace(long first, int count, boolean byPriority) {
        int atOnce = byPriority ? count : LONGS_AT_ONCE / recordLength;
        for (int from = 0; from < count && trace.isPresent(); from += atOnce) {
            List<long[]> records = read(first + from, Math.min(atOnce, count - from));
            if (byPriority) {
                records.sort(Comparator.comparingLong(record -> record[1]));
            }
            records.forEach(record -> trace.get().reaction(rule(record), variables(record)));
        }
    }

    /** Explains the fault of a recorded match. */
    VitroException failure(long index) {
        long[] record = read(index, 1).get(0);
        return Firings.explained(rule(record), variables(record));
    }

    private List<long[]> read(long first, int count) {
        ByteBuffer bytes =
                ByteBuffer.allocate(count * recordLength * Long.BYTES).order(ByteOrder.LITTLE_ENDIAN);
        records(0).read(first * recordLength * Long.BYTES, bytes);
        List<long[]> records = new ArrayList<>();
        for (LongBuffer longs = bytes.asLongBuffer(); longs.hasRemaining(); ) {
            long[] record = new long[recordLength];
            longs.get(record);
            if (record[0] >= 0) {
                records.add(record);
            }
        }
        return records;
    }

    private Rule rule(long[] record) {
        return run.plan.reactions().get((int) record[0]).source();
    }

    private Constant[] variables(long[] record) {
        Constant[] variables = new Constant[rule(record).variables()];
        for (int index = 0; index < variables.length; index++) {
            int at = GammaKernels.placeInRecord(index);
            variables[index] = run.plan.names().constant(Kind.ofTag((int) record[at]), record[at + 1]);
        }
        return variables;
    }
}
