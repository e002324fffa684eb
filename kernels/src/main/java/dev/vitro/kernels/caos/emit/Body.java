package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.FAULTS;
import static dev.vitro.kernels.caos.emit.Variables.SEED;
import static dev.vitro.kernels.caos.emit.Variables.STAGE;
import static dev.vitro.kernels.caos.emit.Variables.STREAM_OFFSET;
import static dev.vitro.kernels.caos.emit.Variables.T;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.kernels.caos.RandomStream;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * The statements for one vector of cells in each of a few rows. A value is computed once, however many rows ask for it.
 * They use the first cell's position, the bounds of the cells that the work item answers for, the time step and the stage.
 */
final class Body {
    final Library library;
    final Plan plan;
    final CellAccess cells;
    final Block code = new Block();

    private final Optional<Pass> overlapping;
    private final Map<CExpr, Variable> values = new HashMap<>();
    private final Deque<CExpr> defined = new ArrayDeque<>();

    Body(Library library, CellAccess cells) {
        this(library, cells, Optional.empty());
    }

    /** In a pass whose tiles overlap, a body also runs in the halos, at positions that have to wrap. */
    Body(Library library, CellAccess cells, Optional<Pass> overlapping) {
        this.library = library;
        this.cells = cells;
        this.overlapping = overlapping;
        plan = library.plan();
    }

    /** The value, in a variable unless it is as simple as one. */
    CExpr let(String name, CExpr value) {
        return value.operands().isEmpty() ? value : define(new Variable(name, value.type()), value);
    }

    /** A new variable for a node, with the name that the program gave it. */
    static Variable variableFor(Node node, CType type) {
        return node.name().isPresent() ? Variable.named(node.name().get(), type) : new Variable("v", type);
    }

    /** A copy of the value as it is now: in this variable, unless there is one already. */
    Variable define(Variable variable, CExpr value) {
        Variable known = values.putIfAbsent(value, variable);
        if (known != null) {
            return known;
        }
        defined.push(value);
        return code.let(variable, value);
    }

    /** Statements for an inner scope, whose variables end with it. */
    Runnable scoped(Runnable statements) {
        return () -> {
            int outer = defined.size();
            statements.run();
            while (defined.size() > outer) {
                values.remove(defined.pop());
            }
        };
    }

    /** The vector that starts at an element of a plane. */
    CExpr load(Plane plane, CExpr element, int lanes) {
        String name = plan.dataflow().fields().get(plane.field()).attribute().name();
        return define(Variable.named(name, plane.element().of(lanes)), element.vector(lanes));
    }

    /** An old element at an offset from a row. */
    CExpr old(Plane plane, List<Integer> offset, int row) {
        return cells.old(plane, plan.schedule().tiling().fromRow(offset, row));
    }

    /** A row's position in the grid along an axis. */
    CExpr position(int axis, int row) {
        return wrapped(axis, unwrapped(row).get(axis), 0);
    }

    /** Positions along an axis, in units of 2^{@code shift} cells, brought back into the grid. */
    CExpr wrapped(int axis, CExpr positions, int shift) {
        String name = Variables.axis(axis).position.name();
        CExpr raw = let(name, positions);
        if (overlapping.isEmpty()
                || !plan.shape().isCyclic(axis)
                || overlapping.get().reach(axis) == 0) {
            return raw;
        }
        int extent = plan.shape().extent(axis) >> shift;
        return let(name, raw.lt(0).select(raw.plus(extent), raw.ge(extent).select(raw.minus(extent), raw)));
    }

    /** An int that counts up from {@code first} across the lanes. */
    static CExpr counting(CExpr first, int step, int lanes) {
        return lanes == 1 ? first : first.to(INT.of(lanes)).plus(byLane(INT, lanes, lane -> C.of(lane * step)));
    }

    static CExpr byLane(Scalar type, int lanes, IntFunction<CExpr> value) {
        List<CExpr> parts = new ArrayList<>();
        for (int lane = 0; lane < lanes; lane++) {
            parts.add(value.apply(lane));
        }
        return C.compound(type.of(lanes), parts);
    }

    /** Whether the work item answers for a row. */
    CExpr ownsRow(int row) {
        List<CExpr> position = unwrapped(row);
        List<CExpr> tests = new ArrayList<>();
        for (int axis = 1; axis < position.size(); axis++) {
            tests.add(position.get(axis).ge(Variables.axis(axis).lo));
            tests.add(position.get(axis).lt(Variables.axis(axis).hi));
        }
        return C.join(Operator.AND, tests);
    }

    /** Philox's key and counter for a draw in a row, apart from the position along it. */
    CExpr drawIn(int row, CExpr place) {
        library.includeDraws();
        CExpr deep = C.of(0);
        for (int axis = plan.shape().rank() - 1; axis >= 2; axis--) {
            CExpr position = position(axis, row).to(UINT);
            deep = deep.is(0)
                    ? position
                    : deep.times(C.literal(UINT, RandomStream.DEEP_MULTIPLIER)).plus(position);
        }
        return let(
                "draw",
                C.call(
                        new CType.Named("vitro_draw"),
                        "vitro_draw_at",
                        SEED.bitXor(place),
                        position(1, row),
                        T.plus(STREAM_OFFSET),
                        deep));
    }

    /** Reports a fault, if {@code any} holds, at the cell that lies {@code lane} cells on. */
    void report(Fault fault, int row, CExpr any, CExpr lane) {
        List<CExpr> position = unwrapped(row);
        position.set(0, X.plus(lane));
        code.when(
                any,
                () -> code.call(
                        "vitro_fault",
                        FAULTS,
                        STAGE,
                        C.of(library.numberOf(fault)),
                        T,
                        code.let("failed_at", C.compound(INT.array(position.size()), position))));
    }

    private List<CExpr> unwrapped(int row) {
        return GridFrame.position(plan.schedule().tiling().offsetOfRow(row));
    }
}
