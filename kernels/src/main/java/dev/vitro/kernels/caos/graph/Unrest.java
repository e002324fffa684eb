package dev.vitro.kernels.caos.graph;

import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Finds the cells at which behaviours that draw or read the time may do anything. */
public final class Unrest {
    private final Graph graph = new Graph();
    private final Outcomes outcomes;

    private Unrest(List<Section> behaviours) {
        outcomes = new Outcomes(graph, behaviours);
    }

    /** Whether the cells alone decide what the behaviours do, so that a state which comes again has the same future. */
    public static boolean areRepeatable(List<Section> behaviours) {
        return behaviours.stream().map(Section::flow).allMatch(Unrest::isRepeatable);
    }

    /** The same for one flow. */
    public static boolean isRepeatable(Flow flow) {
        return flow.nodes().stream().allMatch(Outcomes::isRepeatable);
    }

    /**
     * Its one result is 0 only at a cell that no behaviour would change or fault at, whatever the draws and the time.
     * Absent if that cannot be told, or holds nowhere.
     */
    public static Optional<Flow> of(Dataflow dataflow) {
        if (dataflow.behaviours().stream()
                .anyMatch(section -> !section.flow().actions().isEmpty())) {
            return Optional.empty();
        }
        Unrest unrest = new Unrest(dataflow.behaviours());
        Node restless = unrest.graph.truth(false);
        for (Section section : dataflow.behaviours()) {

            restless = unrest.graph.or(restless, unrest.acts(section, dataflow));
        }
        return restless.isConstant() ? Optional.empty() : Optional.of(new Flow(List.of(unrest.graph.stored(restless))));
    }

    private Node acts(Section section, Dataflow dataflow) {
        Flow flow = section.flow();

        Node acts = graph.truth(false);
        for (Check check : flow.checks()) {
            acts = graph.or(acts, outcomes.mayBe(outcomes.of(check.failed()), true));
        }
        List<Integer> here = Collections.nCopies(dataflow.shape().rank(), 0);
        for (int i = 0; i < section.fields().size(); i++) {
            int field = section.fields().get(i);
            Outcomes.Outcome result = outcomes.of(flow.results().get(i));
            Node old = graph.opaque(
                    new Op.Load(field, here),
                    Graph.stored(dataflow.fields().get(field).type()),
                    List.of(),
                    dataflow.ranges().get(field));
            acts = graph.or(acts, graph.or(result.varies(), outcomes.differ(graph.stored(result.value()), old)));
        }
        return acts;
    }
}
