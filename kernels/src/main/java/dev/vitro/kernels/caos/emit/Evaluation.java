package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.caos.circuit.Circuit;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Variable;
import java.util.List;
import java.util.Optional;

/** How a flow is computed: with a lane for each cell, or as a circuit with a bit for each. */
sealed interface Evaluation permits LaneEvaluation, CircuitEvaluation {
    /** As a circuit if the flow has one, and otherwise in this many lanes. */
    static Evaluation of(Plan plan, Flow flow, int lanes) {
        Optional<Circuit> circuit = plan.circuits().of(flow);
        return circuit.isPresent() ? new CircuitEvaluation(plan, flow, circuit.get()) : new LaneEvaluation(flow, lanes);
    }

    int lanes();

    /** The cells that one body covers along a row. */
    int cells();

    /** Stores the results of so many rows in these fields. */
    void update(Body body, int rows, List<Integer> fields);

    /** The type in which a result is folded. */
    CType accumulator(Library library, int result, Fold fold);

    /** Folds the results of a row's owned cells into the accumulators. */
    void accumulate(Body body, int row, List<Fold> folds, List<Variable> accumulators);
}
