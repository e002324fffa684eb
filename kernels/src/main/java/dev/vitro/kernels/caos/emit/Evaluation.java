package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.caos.circuit.Circuit;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.List;
import java.util.Optional;

/** How a flow is computed: with a lane for each cell, or as a circuit with a bit for each. */
sealed interface Evaluation permits LaneEvaluation, CircuitEvaluation {
    /** As a circuit if the flow has one, and otherwise in this many lanes. */
    static Evaluation of(Library library, Flow flow, int lanes) {
        Optional<Circuit> circuit = library.plan().circuits().of(flow);
        return circuit.isPresent()
                ? new CircuitEvaluation(library, flow, circuit.get())
                : new LaneEvaluation(flow, new Syntax(lanes));
    }

    Syntax syntax();

    /** The cells that one body covers along a row. */
    int cells();

    /** Stores the results of a row in these fields. */
    void update(Body body, int row, List<Integer> fields);

    /** The element type of the vector in which a result is folded. */
    Scalar accumulator(Library library, int result, Fold fold);

    /** The lanes of that vector. */
    default Syntax accumulatorSyntax(Library library, Fold fold) {
        return syntax();
    }

    /** Folds the results of a row's owned cells into the accumulators.  */
    void tally(Body body, int row, List<Fold> folds, List<String> accumulators);
}
