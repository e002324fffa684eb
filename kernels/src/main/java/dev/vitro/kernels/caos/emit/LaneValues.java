package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.ir.Scalar.CHAR;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.Check;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Scalar;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The values of a flow's nodes in one row, with a lane for each cell or agent. A vector's integers are as narrow as
 * their ranges allow and its truths are masks; a scalar's integers and truths are ints. A node that is the same for all
 * cells is computed as a scalar.
 */
final class LaneValues {
    /** A larger expression gets a variable, so that lines stay readable. */
    private static final int LARGEST_INLINE = 12;

    final Body body;
    final int lanes;
    final int row;

    private final Map<Node, CExpr> values = new HashMap<>();

    LaneValues(Body body, int lanes, int row) {
        this.body = body;
        this.lanes = lanes;
        this.row = row;
    }

    /** For an inner scope, which sees the values so far. */
    LaneValues nested() {
        LaneValues nested = new LaneValues(body, lanes, row);
        nested.values.putAll(values);
        return nested;
    }

    /** Takes a node's value from elsewhere. */
    void provide(Node node, CExpr value) {
        values.put(node, value);
    }

    boolean has(Node node) {
        return node.isConstant() || values.containsKey(node);
    }

    void evaluate(List<Node> roots) {
        Map<Node, Integer> uses = Node.uses(roots, this::has);
        for (Node node : Node.cone(roots, this::has)) {
            if (!has(node)) {
                CExpr value = node.op().accept(new OpWriter(this, node));
                values.put(node, value);
                if (uses.get(node) > 1
                        || node.name().isPresent()
                        || node.op() == Op.Basic.SUM
                        || value.size() > LARGEST_INLINE) {
                    putInVariable(node);
                }
            }
        }
    }

    /** Evaluates nodes into variables. */
    void keep(List<Node> nodes) {
        evaluate(nodes);
        nodes.forEach(this::putInVariable);
    }

    private void putInVariable(Node node) {
        CExpr value = of(node);
        if (!value.operands().isEmpty()) {
            values.put(node, body.define(Body.variableFor(node, value.type()), value));
        }
    }

    /** An evaluated node, as it was computed. */
    CExpr of(Node node) {
        if (node.op() instanceof Op.Argument) {
            return body.library.uniforms().argument(node);
        }
        return node.isConstant() ? Library.literal(natural(node, 1), node.value()) : values.get(node);
    }

    /** An evaluated node as another type; an integer keeps its low bits. */
    CExpr as(Node node, Scalar type) {
        return as(node, type, lanes);
    }

    CExpr as(Node node, Scalar type, int width) {
        boolean becomesMask = node.type() == Type.Basic.BOOL && width > 1;
        if (node.op() instanceof Op.Constant) {
            return Library.literal(
                    type.of(width), becomesMask ? new Value.Int(-node.range().lo()) : node.value());
        }
        CExpr value = of(node);
        return (becomesMask && value.type().lanes() == 1 ? value.negated() : value)
                .lanesTo(type)
                .to(type.of(width));
    }

    /** Evaluates a node, and gives a variable that holds its value as it is now. */
    CExpr copy(Node node, Scalar type) {
        evaluate(List.of(node));
        return node.isConstant() ? as(node, type) : body.define(Body.variableFor(node, type.of(lanes)), as(node, type));
    }

    /** The same for scalar code, or for a node that is the same for all cells. */
    CExpr scalar(Node node) {
        evaluate(List.of(node));
        return node.isConstant()
                ? of(node)
                : body.define(Body.variableFor(node, natural(node, 1)), as(node, natural(node, 1), 1));
    }

    /** Declares a variable that a loop changes. */
    void declare(Node variable, Node initial) {
        Scalar type = natural(variable, lanes);
        evaluate(List.of(initial));
        values.put(variable, body.code.let(Body.variableFor(variable, type.of(lanes)), as(initial, type)));
    }

    /** The type of the lanes in which a node is kept. */
    static Scalar natural(Node node, int width) {
        return !node.hasRange() || width > 1 ? node.type() == Type.Basic.BOOL ? CHAR : node.narrowest() : INT;
    }

    /** An evaluated index into so many entries, as a scalar if it is the same in all lanes, and 0 wherever it is outside. */
    CExpr index(Node node, Range domain) {
        int width = node.variation() == Node.Variation.CELL ? lanes : 1;
        CExpr raw = body.let("index", as(node, UINT, width).minus(domain.lo()).shiftRight(domain.shift()));
        boolean isSafe = node.variation() != Node.Variation.CELL && node.range().within(domain.lo(), domain.hi());
        return isSafe ? raw : body.let("index", raw.lt(domain.count()).select(raw, C.literal(raw.type(), 0)));
    }

    CExpr indexInto(Node array, Node index) {
        return index(index, Range.between(0, array.operands().size() - 1));
    }

    void store(Action.Store store) {
        CExpr value = copy(store.value(), natural(store.array(), lanes));
        evaluate(List.of(store.index()));
        CExpr index = indexInto(store.array(), store.index());
        if (index.type().lanes() == 1) {
            body.code.store(of(store.array()).at(index), value);
        }
        for (int lane = 0; index.type().lanes() > 1 && lane < lanes; lane++) {
            body.code.store(of(store.array()).at(index.lane(lane)).lane(lane), value.lane(lane));
        }
    }

    void report(Check check) {
        evaluate(List.of(check.failed()));
        CExpr failed = body.let("failed", of(check.failed()));
        List<CExpr> each = new ArrayList<>();
        CExpr first = C.of(lanes - 1);
        for (int lane = lanes - 1; lane >= 0; lane--) {
            each.add(0, failed.lane(lane));
            first = lane + 1 < lanes ? failed.lane(lane).select(C.of(lane), first) : first;
        }
        body.report(check.fault(), row, C.join(Operator.BIT_OR, each), first);
    }
}
