package dev.vitro.runtime.gamma.bulk;

import dev.vitro.kernels.gamma.bulk.Index;
import dev.vitro.kernels.gamma.bulk.SerialKernel;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * Semi-naive evaluation. A rule has a join for each of its slots on a growing set, driven by the terms that are new to
 * that join. A match is then found when the newest of its terms drives, at the latest.
 */
final class RecursionRun implements StratumRun {
    /** The most terms that one work item adds in a launch. */
    private static final int SERIAL_ROOM = 1 << 16;

    private final BulkDevice device;
    private final List<Relation> relations;
    private final List<JoinPass> passes;
    private final Supplier<SerialKernel> serial;

    /** By join, the first row that has yet to drive it. */
    private final int[] next;

    private int current = -1;
    private int smallRounds;

    /** @param passes those of a rule together */
    RecursionRun(BulkDevice device, List<Relation> relations, List<JoinPass> passes, Supplier<SerialKernel> serial) {
        this.device = device;
        this.relations = relations;
        this.passes = passes;
        this.serial = serial;
        next = new int[passes.size()];
        // A rule's first join finds all the matches among the terms that are there already.
        for (int pass = 1; pass < next.length; pass++) {
            boolean follows = passes.get(pass).join().reaction().number()
                    == passes.get(pass - 1).join().reaction().number();
            next[pass] = follows ? waiting(pass) : 0;
        }
    }

    @Override
    public Engine.State advance(long mostReactions) {
        while (current < 0 || passes.get(current).isDone()) {
            current = (current + 1) % next.length;
            if (current == 0) {
                smallRounds = waiting() <= device.schedule.serialRows() ? smallRounds + 1 : 0;
                if (smallRounds > device.schedule.serialAfter() && mostReactions > 0 && waiting() > 0) {
                    runSerially(mostReactions);
                    return Engine.State.RUNNING;
                }
            }
            if (waiting() == 0) {
                relations.forEach(relation -> relation.dropIndexes(Index::growing));
                return Engine.State.AT_REST;
            }
            if (waiting(current) > 0) {
                next[current] = passes.get(current).start(next[current]);
            }
        }
        return passes.get(current).advance(mostReactions) ? Engine.State.RUNNING : Engine.State.AT_LIMIT;
    }

    private int waiting(int pass) {
        return relations.get(passes.get(pass).join().driver()).terms() - next[pass];
    }

    private long waiting() {
        return IntStream.range(0, next.length).mapToLong(this::waiting).sum();
    }

    /** A parallel round follows, which deals with whatever stopped it. */
    private void runSerially(long mostReactions) {
        SerialKernel kernel = serial.get();
        current = -1;
        smallRounds = device.schedule.serialAfter() - 1;
        if (kernel.source.signature().bytes() > device.queue.device().info().parameterBytes()) {
            return;
        }
        int room = (int) Math.min(mostReactions, Math.min(SERIAL_ROOM, device.schedule.itemProbes()));
        int targets = next.length * SerialKernel.JOIN_FIELDS;
        int[] state = new int[targets + kernel.targets.size()];
        for (int pass = 0; pass < next.length; pass++) {
            state[pass * SerialKernel.JOIN_FIELDS] = next[pass];
        }
        for (int target = 0; target < kernel.targets.size(); target++) {
            Relation relation = relations.get(kernel.targets.get(target));
            relation.reserve(room, Optional.empty());
            state[targets + target] = relation.terms();
        }
        KernelArguments arguments = JoinPass.indexes(kernel.inputs, relations, room);
        JoinPass.bindTables(kernel.inputs, relations, arguments);
        Buffer buffer = device.write(BulkDevice.Scratch.TASKS, state);
        arguments
                .set(SerialKernel.STATE, buffer)
                .set(SerialKernel.ROOM, room)
                .set(SerialKernel.PROBES, device.schedule.itemProbes());
        device.launch(kernel.source, arguments, 1, 1);
        state = device.read(buffer, 0, state.length);
        for (int pass = 0; pass < next.length; pass++) {
            int reaction = passes.get(pass).join().reaction().number();
            next[pass] = state[pass * SerialKernel.JOIN_FIELDS];
            device.fired[reaction] += state[pass * SerialKernel.JOIN_FIELDS + 1];
            device.probes[reaction] += state[pass * SerialKernel.JOIN_FIELDS + 2];
        }
        for (int target = 0; target < kernel.targets.size(); target++) {
            relations.get(kernel.targets.get(target)).grewTo(state[targets + target]);
        }
    }
}
