package dev.vitro.runtime.gamma.distributed;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** One shard's reactions, kept until rank 0 can trace them. Shards react on different terms, so theirs may go in any order. */
final class TraceBuffer implements Engine.Trace {
    private final List<Rule> rules;
    private final Names names;
    private final Map<Rule, Integer> numbers = new IdentityHashMap<>();
    private Packer entries = new Packer();

    TraceBuffer(PreparedRun run) {
        rules = run.program().rules();
        names = run.plan().names();
        rules.forEach(rule -> numbers.put(rule, numbers.size()));
    }

    @Override
    public void reaction(Rule rule, Constant[] variables) {
        entries.number(numbers.get(rule));
        for (Constant value : variables) {
            entries.number(Kind.of(value).ordinal()).number(names.bits(value));
        }
    }

    @Override
    public void frozenAdded() {
        throw new IllegalStateException("only the run loop adds `frozen`");
    }

    /** Collective: passes the entries of every rank on to the trace of rank 0. */
    void flush(Communicator ranks, Engine.Trace trace) {
        for (ByteBuffer bytes : ranks.gather(entries.bytes())) {
            for (Unpacker in = new Unpacker(bytes); bytes.hasRemaining(); ) {
                Rule rule = rules.get((int) in.number());
                Constant[] variables = new Constant[rule.variables()];
                Arrays.setAll(variables, unused -> names.constant(Kind.ofTag((int) in.number()), in.number()));
                trace.reaction(rule, variables);
            }
        }
        entries = new Packer();
    }
}
