package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.circuit.Circuit;
import dev.vitro.kernels.caos.circuit.Instructions;
import dev.vitro.kernels.caos.circuit.Synthesis;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.Section;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The circuits of a program whose behaviours bit planes can run, and of those of its observers that they can count. */
public final class Circuits {

    private final Map<Flow, Circuit> circuits = new IdentityHashMap<>();

    private final Instructions instructions;
    private final int rowAxis;

    private Circuits(Instructions instructions, int rowAxis) {
        this.rowAxis = rowAxis;
        this.instructions = instructions;
    }

    static Circuits none() {
        return new Circuits(Instructions.SELECTING, 1);
    }

    static Optional<Circuits> of(Dataflow dataflow, Instructions instructions) {
        if (dataflow.fields().stream().anyMatch(field -> field.type().isReal())) {
            return Optional.empty();
        }
        Circuits all = new Circuits(instructions, dataflow.rowAxis());
        for (Section section : dataflow.behaviours()) {
            if (!all.include(
                    section.flow(),
                    section.fields().stream().map(dataflow.ranges()::get).toList())) {
                return Optional.empty();
            }
        }
        for (Measure measure : dataflow.measures()) {
            List<Range> ranges =
                    measure.flow().results().stream().map(Node::range).toList();
            if (measure.folds().stream().allMatch(Fold.ADD::equals)
                    && ranges.stream().allMatch(Fold::addsInInts)) {
                all.include(measure.flow(), ranges);
            }
        }
        return Optional.of(all);
    }

    public Optional<Circuit> of(Flow flow) {
        return Optional.ofNullable(circuits.get(flow));
    }

    private boolean include(Flow flow, List<Range> encodings) {
        Synthesis.of(flow, encodings, instructions, rowAxis).ifPresent(circuit -> circuits.put(flow, circuit));
        return circuits.containsKey(flow);
    }
}
