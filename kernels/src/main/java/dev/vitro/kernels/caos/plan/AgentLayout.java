package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.AgentUpdate;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;

/**
 * Where the agents of one kind lie in their table: a column for the identity, for the position along each axis, for
 * each value and, if they claim cells, for the way back along each axis and for the vacancy. This is also the order of a record's words.
 * A column starts at the table's room, in rows, times its offset.
 */
public record AgentLayout(Symbol.Kind kind, int rank, List<Column> columns) {
    /** Kernels prefetch for the agent this many rows on. */
    public static final int AHEAD = 64;

    /** The rows that a table has after its last agent, for those and for whole vectors. */
    public static final int SLACK = AHEAD + Layout.LANES;

    /** The name is an identifier in the kernels. */
    public record Column(String name, Scalar element, int offset) {}

    public static AgentLayout of(Symbol.Kind kind, Dataflow dataflow) {
        int rank = dataflow.setup().program().rank();
        AgentLayout layout = new AgentLayout(kind, rank, new ArrayList<>());
        layout.add("id", Scalar.LONG);
        for (int axis = 0; axis < rank; axis++) {
            // A ghost lies outside the grid.
            layout.add(
                    "axis" + axis,
                    Range.between(-Limits.REACH, dataflow.shape().extent(axis) + Limits.REACH)
                            .narrowest());
        }
        for (Field field : Field.of(kind.attributes())) {
            layout.add(
                    layout.columns.size() + "_"
                            + Variable.identifier(field.attribute().name()),
                    Range.external(field.type()));
        }
        List<AgentUpdate> updates = dataflow.behaviours().stream()
                .flatMap(section -> section.agentUpdate().stream())
                .filter(update -> update.kind() == kind)
                .toList();
        for (int axis = 0; axis < rank && dataflow.claims(kind); axis++) {
            layout.add("back" + axis, updates.stream().anyMatch(AgentUpdate::claimsFar) ? Scalar.INT : Scalar.SHORT);
        }
        if (updates.stream().anyMatch(update -> !update.claimsAny().is(0))) {
            layout.add("vacancy", Scalar.INT);
        }
        return layout;
    }

    /** What the kernels' names for a kind's arguments and columns start with. */
    public static String prefix(Symbol.Kind kind) {
        return "k" + kind.number() + "_" + Variable.identifier(kind.name());
    }

    public int rowBytes() {
        return columns.stream().mapToInt(column -> column.element.bytes()).sum();
    }

    public Column identity() {
        return columns.get(0);
    }

    public Column position(int axis) {
        return columns.get(1 + axis);
    }

    public Column value(int number) {
        return columns.get(1 + rank + number);
    }

    /** Zero along every axis for an agent that claims nothing. */
    public Column back(int axis) {
        return value(kind.values() + axis);
    }

    /** Zero unless the agent is claiming any empty cell. */
    public Column vacancy() {
        return columns.get(columns.size() - 1);
    }

    private void add(String name, Scalar element) {
        columns.add(new Column(prefix(kind) + "_" + name, element, rowBytes()));
    }
}
