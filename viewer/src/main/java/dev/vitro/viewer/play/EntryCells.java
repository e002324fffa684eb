package dev.vitro.viewer.play;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.Encoding;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** An {@code observeall} entry that is computed from the attributes. Its cells are pooled on the host. */
record EntryCells(Engine engine, Observer.Entry entry, ByteBuffer bytes) implements Cells {
    /** Every cell in view leaves the device, which would be too slow on a larger grid. */
    private static final long MOST_CELLS = 1 << 24;

    /** By name, those that show something other than an attribute. */
    static Map<String, Cells> of(Setup setup, Engine engine, List<String> taken) {
        Map<String, Cells> computed = new LinkedHashMap<>();
        ByteBuffer bytes = Buffer.onHost(RUN * Double.BYTES);
        for (Observer observer : setup.program().observers()) {
            if (observer instanceof Observer.Snapshot snapshot
                    && setup.program().rank() > 1
                    && Axes.of(setup).slice(2, Optional.empty()).cells() <= MOST_CELLS) {
                snapshot.entries().stream()
                        .filter(entry ->
                                !(entry.value() instanceof Expr.AttributeValue) && !taken.contains(entry.name()))
                        .forEach(entry -> computed.putIfAbsent(entry.name(), new EntryCells(engine, entry, bytes)));
            }
        }
        return computed;
    }

    @Override
    public Type type() {
        return entry.value().type();
    }

    @Override
    public void read(Box run, double[] into) {
        engine.read(entry, run, bytes.clear());
        Encoding.get(type(), bytes.flip(), into, run.extent(0));
    }
}
