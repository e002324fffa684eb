package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BEGIN;
import static dev.vitro.kernels.caos.emit.Variables.END;
import static dev.vitro.kernels.caos.emit.Variables.FIRST;
import static dev.vitro.kernels.caos.emit.Variables.SELF;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UINT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.AgentOp;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Runs an agents' behaviour on a CPU, as three or four loops over each batch of agents, which hand on values in private arrays.
 * The first is scalar, and may be two: it draws, reads cells and runs loops. The second computes the rest on vectors, and assigns the
 * columns that stay in place. The third is scalar again, and stores to places that depend on the results. As no store in
 * the first waits for a load, the cache misses of many agents overlap.
 */
final class AgentBatches {
    private static final int SIZE = 64;
    private static final int CACHE_LINE = 64;
    private static final int ROWS_AHEAD = 4096;

    /** The row of the batch's first agent, how many it has, and the position of one among them. */
    private static final Variable BATCH = new Variable("batch", LONG);

    private static final Variable LENGTH = new Variable("length", LONG);
    private static final Variable LANE = new Variable("lane", LONG);

    private final AgentFrame frame;
    private final AgentPass pass;
    private final AgentCode agent;
    private final AgentLayout layout;
    private final Block code = new Block();
    private final Map<Node, Variable> arrays = new LinkedHashMap<>();

    /** The indices of the agents' cells. They are unsigned, as their terms may wrap where the sum does not. */
    private final Variable cells;

    private List<Op.Load> toPrefetch;

    AgentBatches(AgentFrame frame, AgentPass pass, AgentCode agent) {
        this.frame = frame;
        this.pass = pass;
        this.agent = agent;
        layout = frame.layout(pass.actor().orElseThrow());
        toPrefetch = frame.fetched(pass.section().flow());
        boolean isSmall = frame.plan.layout().cellPitch(frame.grid.rank) >> Integer.SIZE == 0;
        cells = new Variable("cells", (isSmall ? UINT : ULONG).array(SIZE + AgentLayout.AHEAD));
    }

    /** Births wait until all loops are over, so none may lie within one. */
    static boolean suit(Flow flow) {
        return flow.allActions().stream().filter(Action.Spawn.class::isInstance).allMatch(flow.actions()::contains);
    }

    void write() {
        List<Action> first = new ArrayList<>();
        List<Action> births = new ArrayList<>();
        List<Node> outputs = new ArrayList<>(agent.needed());
        for (Action action : agent.flow().actions()) {
            if (action instanceof Action.Spawn spawn) {
                births.add(spawn);
                outputs.add(spawn.condition());
                // Births are rare, so a child's values wait for one, apart from what the first loop alone has.
                Node.cone(spawn.values(), AgentBatches::isOfLoop).stream()
                        .filter(AgentBatches::isOfLoop)
                        .forEach(outputs::add);
            } else {
                first.add(action);
            }
        }
        List<Node> roots = Stream.concat(agent.stored().values().stream(), outputs.stream())
                .toList();
        List<Node> inputs = Node.cone(roots, AgentBatches::isInput).stream()
                .filter(AgentBatches::isInput)
                .toList();
        locate(toPrefetch.isEmpty() ? 0 : AgentLayout.AHEAD);
        // On their own, the draws keep their constants in registers.
        eachAgent(values ->
                keep(values, inputs.stream().filter(AgentBatches::isPlainDraw).toList()));
        eachAgent(values -> {
            ActionWriter.perform(first, List.of(values));
            agent.flow().checks().forEach(values::report);
            keep(values, inputs.stream().filter(node -> column(node).isEmpty()).toList());
        });
        eachVector(inputs, roots, outputs);
        if (frame.plan.agents().markedBy(pass).isPresent()) {
            locate(0);
        }
        eachAgent(values -> {
            new ActionWriter(List.of(values), agent.births()).perform(births);
            agent.last().accept(values);
        });
        frame.code.declare(cells);
        arrays.values().forEach(frame.code::declare);
        frame.code.count(BATCH, FIRST.plus(BEGIN), FIRST.plus(END), C.of(SIZE), () -> {
            frame.code.let(LENGTH, C.min(C.of(SIZE), FIRST.plus(END).minus(BATCH)));
            frame.code.add(code);
        });
    }

    /** Finds the indices of the agents' cells, and of those of some agents after them. */
    private void locate(int ahead) {
        Scalar type = cells.at(0).type().scalar();
        List<CExpr> terms = new ArrayList<>();
        for (int axis = 0; axis < layout.rank(); axis++) {
            CExpr positions = frame.library
                    .column(layout.position(axis))
                    .at(BATCH.plus(LANE))
                    .vector(Layout.LANES);
            terms.add(positions
                    .lanesTo(type)
                    .times(C.literal(type, frame.plan.layout().cellPitch(axis))));
        }
        terms.add(frame.grid.cellCorner().to(type));
        code.count(
                LANE,
                C.of(0),
                LENGTH.plus(ahead),
                C.of(Layout.LANES),
                () -> code.store(cells.at(LANE).vector(Layout.LANES), C.join(Operator.ADD, terms)));
    }

    /** Loops over the agents one by one, unless there is nothing to do. */
    private void eachAgent(Consumer<LaneValues> statements) {
        LaneValues values = new LaneValues(new Body(frame.library, frame), 1, 0);
        arrays.forEach((node, array) -> values.provide(
                node, isTruth(node) ? array.at(LANE).bitAnd(1) : array.at(LANE).to(LaneValues.natural(node, 1))));
        statements.accept(values);
        if (!values.body.code.isEmpty()) {
            code.count(LANE, C.of(0), LENGTH, () -> {
                code.let(SELF, BATCH.plus(LANE));
                frame.identify(code, layout.kind(), cells.at(LANE));
                frame.prefetch(code, cells.at(LANE.plus(AgentLayout.AHEAD)).to(LONG), toPrefetch);
                code.add(values.body.code);
            });
            toPrefetch = List.of();
        }
    }

    private void eachVector(List<Node> inputs, List<Node> roots, List<Node> outputs) {
        Body body = new Body(frame.library, frame);
        LaneValues values = new LaneValues(body, Layout.LANES, 0);
        arrays.forEach((node, array) -> values.provide(node, array.at(LANE).vector(Layout.LANES)));
        for (Node node : inputs) {
            column(node)
                    .map(column -> frame.own(column).vector(Layout.LANES))
                    .ifPresent(vector ->
                            values.provide(node, body.define(Body.variableFor(node, vector.type()), vector)));
        }
        prefetchRows(body.code);
        values.evaluate(roots);
        keep(values, outputs);
        agent.stored()
                .forEach((column, node) ->
                        body.code.store(frame.own(column).vector(Layout.LANES), values.as(node, column.element())));
        code.count(LANE, C.of(0), LENGTH, C.of(Layout.LANES), () -> {
            code.let(SELF, BATCH.plus(LANE));
            code.add(body.code);
        });
    }

    /** Keeps the values of some nodes for later loops. The arrays hold truths as vectors do: as masks. */
    private void keep(LaneValues values, List<Node> nodes) {
        List<Node> missing = nodes.stream()
                .distinct()
                .filter(node -> node.variation() == Node.Variation.CELL && !arrays.containsKey(node))
                .toList();
        values.evaluate(missing);
        for (Node node : missing) {
            Scalar type = LaneValues.natural(node, Layout.LANES);
            arrays.put(node, Body.variableFor(node, type.array(SIZE)));
            CExpr value = values.as(node, type);
            values.body.code.store(
                    arrays.get(node).at(LANE).vector(values.lanes),
                    isTruth(node) && values.lanes == 1 ? value.negated() : value);
        }
    }

    /** The three loops take turns, so the processor does not see that each column is read in order. */
    private void prefetchRows(Block into) {
        BiConsumer<UnaryOperator<CExpr>, Integer> stream = (element, bytes) -> {
            for (int row = 0; row < Layout.LANES; row += CACHE_LINE / bytes) {
                into.call("PREFETCH", element.apply(SELF.plus(ROWS_AHEAD + row)));
            }
        };
        layout.columns()
                .forEach(column -> stream.accept(
                        frame.library.column(column)::at, column.element().bytes()));
        if (frame.plan.binning().hasRings(layout.kind())) {
            stream.accept(Variables.table(layout.kind())::next, 2 * Integer.BYTES);
        }
    }

    /** Whether vector code takes the node as given. */
    private static boolean isInput(Node node) {
        return node.variation() == Node.Variation.CELL
                && (!node.isPure() || node.op() instanceof Op.Lookup || node.op() == Op.Basic.SCALE);
    }

    /** Whether it depends on nothing of the agent but its draws. */
    private static boolean isPlainDraw(Node node) {
        return Node.cone(List.of(node)).stream()
                .allMatch(each ->
                        each.isConstant() || each.op() instanceof AgentOp.AgentDraw || each.op() == Op.Basic.SCALE);
    }

    private static boolean isOfLoop(Node node) {
        return node.op() instanceof Op.Variable || node.op() instanceof Op.Element;
    }

    private static boolean isTruth(Node node) {
        return node.type() == Type.Basic.BOOL;
    }

    /** The column in which the agent's own row holds the node's value. */
    private Optional<AgentLayout.Column> column(Node node) {
        if (node.op() instanceof Op.Position position) {
            return Optional.of(layout.position(position.axis()));
        }
        return node.op() instanceof AgentOp.Member member && node.operand(0).op() == Op.Given.SELF
                ? Optional.of(layout.value(member.value()))
                : Optional.empty();
    }
}
