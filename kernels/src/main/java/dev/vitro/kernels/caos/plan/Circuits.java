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

    private Circuits() {}

    static Circuits none() {
        return new Circuits();
    }

    /** A behaviour that meets agents is scalar code. It can read bit planes, but would write them too slowly. */
    static Optional<Circuits> of(Dataflow dataflow, Instructions instructions) {
        if (!dataflow.turns().isEmpty()
                || dataflow.fields().stream().anyMatch(field -> field.type().isReal())) {
            return Optional.empty();
        }
        Circuits all = new Circuits();
        for (Section section : dataflow.behaviours()) {
            List<Range> ranges =
                    section.fields().stream().map(dataflow.ranges()::get).toList();
            if (section.isScheduled()
                    ? !all.include(section.flow(), ranges, dataflow, instructions)
                    : !ranges.isEmpty()) {
                return Optional.empty();
            }
        }
        if (dataflow.hasAgents() && all.circuits.isEmpty()) {
            return Optional.empty();
        }
        for (Measure measure : dataflow.measures()) {
            List<Range> ranges =
                    measure.flow().results().stream().map(Node::range).toList();
            if (measure.observer().kind().isEmpty()
                    && measure.folds().stream().allMatch(Fold.ADD::equals)
                    && ranges.stream().allMatch(Fold::addsInInts)) {
                all.include(measure.flow(), ranges, dataflow, instructions);
            }
        }
        return Optional.of(all);
    }

    public Optional<Circuit> of(Flow flow) {
        return Optional.ofNullable(circuits.get(flow));
    }

    /** Adds the circuit of a flow whose one result is 0 or 1, and says whether there is one. */
    boolean includeTruth(Flow flow, Dataflow dataflow, Threading threading) {
        return include(flow, List.of(Range.TRUTH), dataflow, threading.instructions());
    }

    /** The same for a section whose draws are guarded, and are made only where they are needed. */
    boolean includeLazy(Section section, Dataflow dataflow, Threading threading) {
        List<Range> ranges =
                section.fields().stream().map(dataflow.ranges()::get).toList();
        Synthesis.of(section.flow(), ranges, threading.instructions(), dataflow.rowAxis(), true)
                .ifPresent(circuit -> circuits.put(section.flow(), circuit));
        return circuits.containsKey(section.flow());
    }

    private boolean include(Flow flow, List<Range> encodings, Dataflow dataflow, Instructions instructions) {
        if (!dataflow.hasAgents() || flow.loads().stream().allMatch(load -> Plane.canSlice(dataflow, load.field()))) {
            Synthesis.of(flow, encodings, instructions, dataflow.rowAxis(), false)
                    .ifPresent(circuit -> circuits.put(flow, circuit));
        }
        return circuits.containsKey(flow);
    }
}
