package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import java.util.Optional;
import java.util.stream.Stream;

/** Kernels are unrolled in full, and a driver's time to build one grows faster than its length. */
final class BuildLimits {
    private static final int FIELDS = 1024;
    private static final int OPERATIONS = 50_000;

    private BuildLimits() {}

    static Optional<String> exceededBy(Program program) {
        return Optional.of(Field.of(program).size())
                .filter(fields -> fields > FIELDS)
                .map(fields -> "a cell stores " + fields + " values, and a device takes " + FIELDS);
    }

    static Optional<String> exceededBy(Dataflow dataflow) {
        return Stream.concat(Stream.of(dataflow.init().flow()), dataflow.readers().stream())
                .map(Flow::nodes)
                .filter(nodes -> nodes.size() > OPERATIONS)
                .findFirst()
                .map(nodes -> "a section unrolls to " + nodes.size() + " operations, and a device takes " + OPERATIONS);
    }
}
