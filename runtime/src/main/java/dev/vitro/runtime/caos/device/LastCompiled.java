package dev.vitro.runtime.caos.device;

import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Structure;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.Placement;
import java.util.Optional;

/** The plan and the kernels of a thread's last run. Making them takes longer than a small run, and the next of a series can mostly use them again. */
public final class LastCompiled {
    /** A plan with its kernels. */
    record Compiled(Plan plan, CaosKernels kernels) {}

    /** What they were made for, beside the program. */
    record Key(Structure structure, Placement.Devices placement, Compilation.Options options) {}

    private record Entry(Key key, Compiled compiled) {}

    private final ThreadLocal<Entry> last = new ThreadLocal<>();

    Optional<Compiled> find(Key key, Dataflow dataflow) {
        return Optional.ofNullable(last.get())
                .filter(entry -> entry.compiled.plan.dataflow().setup().program()
                                == dataflow.setup().program()
                        && entry.key.equals(key))
                .map(entry -> new Compiled(
                        entry.compiled.plan.forRun(dataflow.setup()), entry.compiled.kernels.forRun(dataflow)));
    }

    void keep(Key key, Compiled compiled) {
        last.set(new Entry(key, compiled));
    }
}
