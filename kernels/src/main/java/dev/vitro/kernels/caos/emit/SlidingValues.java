package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.plan.Repeats;
import dev.vitro.kernels.caos.plan.Tiling;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Computes a flow's {@link Repeats} once along a row. Each turn of the sweep computes a series at its last column, and
 * takes the other columns from that vector and the one before.
 */
final class SlidingValues {
    /** A row's values before the sweep and in a turn, and the series to which its nodes belong. */
    private record Row(LaneValues before, LaneValues values, Map<Node, Repeats.Series> series) {}

    private final List<Row> rows = new ArrayList<>();

    private SlidingValues() {}

    /**
     * The values of each row, with the series among them.
     *
     * @param start what runs before the first turn, at its position
     */
    static List<LaneValues> of(LaneEvaluation evaluation, Body start, Body turn) {
        Flow flow = evaluation.flow();
        int lanes = evaluation.lanes();
        Tiling tiling = turn.plan.schedule().tiling();
        SlidingValues sliding = new SlidingValues();
        List<Row> rows = sliding.rows;
        for (int row = 0; row < tiling.rows(); row++) {
            rows.add(new Row(new LaneValues(start, lanes, row), new LaneValues(turn, lanes, row), new HashMap<>()));
        }
        for (Repeats.Series series : new Repeats(flow).series(tiling, lanes)) {
            series.uses().forEach(use -> rows.get(use.row()).series.put(use.node(), series));
        }
        for (Row row : rows) {
            sliding.slideFor(row, flow.roots());
            // Finishing a row before the next one's series begin keeps fewer values alive.
            if (!row.series.isEmpty() && flow.actions().isEmpty()) {
                row.values.keep(flow.results());
            }
        }
        return rows.stream().map(Row::values).toList();
    }

    private void slideFor(Row row, List<Node> roots) {
        for (Node node : Node.cone(roots, row.series::containsKey)) {
            if (row.series.containsKey(node) && !row.values.has(node)) {
                slide(row.series.get(node));
            }
        }
    }

    private void slide(Repeats.Series series) {
        Row leading = rows.get(series.last().row());
        slideFor(leading, series.last().node().operands());
        CExpr latest = computed(leading.values, series.last().node());
        CExpr first =
                computed(rows.get(series.first().row()).before, series.first().node());
        // Only as many lanes as the series spans are ever taken from the end of the previous vector.
        Variable previous = leading.before.body.code.let("previous", window(first, first, series.span()));
        Body turn = leading.values.body;
        for (Repeats.Use use : series.uses()) {
            int from = leading.values.lanes - (series.last().column() - use.column());
            CExpr value = from == leading.values.lanes ? latest : turn.let("slid", window(previous, latest, from));
            rows.get(use.row()).values.provide(use.node(), value);
        }
        turn.code.store(previous, latest);
    }

    private static CExpr computed(LaneValues values, Node node) {
        values.keep(List.of(node));
        return values.of(node);
    }

    /** The vector that starts at a lane of two that stand in a row. */
    private static CExpr window(CExpr left, CExpr right, int from) {
        int lanes = left.type().lanes();
        return Body.byLane(
                left.type().scalar(),
                lanes,
                lane -> from + lane < lanes ? left.lane(from + lane) : right.lane(from + lane - lanes));
    }
}
