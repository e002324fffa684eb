package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.AgentOp;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

/**
 * Writes an agents' behaviour for a CPU, as three loops over a {@link Batch}. The first is scalar: it reads cells,
 * visits other agents and draws. The second computes the rest on vectors, and assigns the columns that stay in place.
 * The third is scalar again, and stores to places that depend on the results. As no store in the first waits for a
 * load, the cache misses of many agents overlap.
 */
final class BatchedFlow {
    private static final int CACHE_LINE = 64;
    private static final int ROWS_AHEAD = 4096;

    private final AgentLayout layout;
    private final Flow flow;
    private final Actions actions;
    private final Batch batch;

    BatchedFlow(AgentFrame frame, Symbol.Kind kind, Flow flow, Actions actions) {
        this.flow = flow;
        this.actions = actions;
        layout = frame.layout(kind);
        batch = new Batch(frame, kind, frame.fetched(flow));
    }

    /** Births wait until all visits are over, so none may lie within one. */
    static boolean suits(Flow flow) {
        return flow.actions().stream()
                .allMatch(action -> !(action instanceof Action.Loop loop) || AgentPass.mostBirths(loop.body()) == 0);
    }

    /**
     * @param stored the columns to assign in place
     * @param needed what the last statements use
     */
    void write(Map<AgentLayout.Column, Node> stored, List<Node> needed, BiConsumer<Body, LaneValues> last) {
        List<Action> visits = new ArrayList<>();
        List<Action> births = new ArrayList<>();
        List<Node> outputs = new ArrayList<>(needed);
        boolean marks =
                AgentKernels.markedBy(actions.frame().plan(), actions.pass()).isPresent();
        for (Action action : flow.actions()) {
            if (action instanceof Action.Loop loop) {
                visits.add(loop);
            } else {
                births.add(action);
                outputs.addAll(actions.needs((Action.Spawn) action));
            }
        }
        List<Node> roots =
                Stream.concat(stored.values().stream(), outputs.stream()).toList();
        List<Node> inputs = Node.cone(roots, BatchedFlow::isInput).stream()
                .filter(BatchedFlow::isInput)
                .toList();
        batch.eachAgent((body, values) -> {
            actions.perform(body, values, new Flow(List.of(), flow.checks(), visits));
            batch.keep(
                    body,
                    values,
                    Batch.SCALAR,
                    inputs.stream().filter(node -> column(node).isEmpty()).toList());
        });
        batch.eachVector((body, values) -> {
            for (Node node : inputs) {
                column(node)
                        .ifPresent(column -> values.provide(
                                node,
                                new LaneValues.Term(
                                        body.define(
                                                Batch.VECTOR.type(column.element()),
                                                node.name().orElse(""),
                                                vectorOf(body, column)),
                                        column.element())));
            }
            prefetchRows(body);
            values.evaluate(roots);
            batch.keep(body, values, Batch.VECTOR, outputs);
            stored.forEach((column, node) ->
                    body.code().line(vectorOf(body, column) + " = " + values.as(node, column.element()) + ";"));
        });
        if (marks) {
            batch.locate(0);
        }
        batch.eachAgent((body, values) -> {
            actions.perform(body, values, new Flow(List.of(), List.of(), births));
            last.accept(body, values);
        });
        batch.finish();
    }

    /** Phases that take turns hide the table's streams from the processor, and cellmates lie some way down them. */
    private void prefetchRows(Body body) {

        BiConsumer<String, Integer> stream = (element, bytes) -> {
            for (int row = 0; row < Layout.LANES; row += CACHE_LINE / bytes) {
                body.code().line("PREFETCH(" + element.replace("#", "self + " + (ROWS_AHEAD + row)) + ");");
            }
        };
        layout.columns()
                .forEach(column ->
                        stream.accept(column.name() + "[#]", column.element().bytes()));
        if (body.plan().binning().hasRings(layout.kind())) {
            stream.accept("NEXT(" + AgentValues.links(layout.kind()) + ", #)", 2 * Integer.BYTES);
        }
    }

    /** Whether vector code takes the node as given. */
    private static boolean isInput(Node node) {
        Op op = node.op();
        return op instanceof AgentOp
                || op instanceof Op.Lookup
                || op instanceof Op.Load
                || op instanceof Op.LinkedCall
                || op instanceof Op.Position;
    }

    /** The column in which the agent's own row holds the node's value. */
    private Optional<AgentLayout.Column> column(Node node) {
        if (node.op() instanceof Op.Position position) {
            return Optional.of(layout.position(position.axis()));
        }
        return node.op() instanceof AgentOp.Member member && node.operand(0).op() instanceof AgentOp.Self
                ? Optional.of(layout.value(member.value()))
                : Optional.empty();
    }

    private static String vectorOf(Body body, AgentLayout.Column column) {
        return body.library().vectorAt(column.element(), Layout.LANES, column.name() + "[self]");
    }
}
