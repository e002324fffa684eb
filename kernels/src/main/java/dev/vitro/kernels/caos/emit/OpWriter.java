package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.DRAWER;
import static dev.vitro.kernels.caos.emit.Variables.SEED;
import static dev.vitro.kernels.caos.emit.Variables.SELF;
import static dev.vitro.kernels.caos.emit.Variables.STREAM_OFFSET;
import static dev.vitro.kernels.caos.emit.Variables.T;
import static dev.vitro.kernels.caos.emit.Variables.TIMESTEPS;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.CHAR;
import static dev.vitro.kernels.ir.Scalar.FLOAT;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.SHORT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.RandomStream;
import dev.vitro.kernels.caos.graph.AgentOp;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.TurnOp;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.AgentPlan;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Writes one node, whose operands have been evaluated.
 *
 * <p>Lanes also compute on padding, whose values may lie outside every range, so nothing here may trap or read out of
 * bounds on any input.
 */
final class OpWriter implements Op.Visitor<CExpr>, AgentOp.AgentVisitor<CExpr> {
    private final LaneValues values;
    private final Body body;
    private final Node node;
    private final int lanes;
    private final Scalar natural;
    private final LaneInputs inputs;

    OpWriter(LaneValues values, Node node) {
        this.values = values;
        this.node = node;
        body = values.body;
        lanes = node.variation() == Node.Variation.CELL ? values.lanes : 1;
        natural = LaneValues.natural(node, lanes);
        inputs = new LaneInputs(body, lanes, values.row);
    }

    @Override
    public CExpr visit(Op.Constant op) {
        return values.of(node);
    }

    @Override
    public CExpr visit(Op.Argument op) {
        return values.of(node);
    }

    @Override
    public CExpr visit(Op.Load op) {
        return inputs.read(op.field(), op.offset(), C.of(0));
    }

    @Override
    public CExpr visit(Op.Gather op) {
        return inputs.gather(
                op.loads(),
                values.index(node.operand(0), Range.between(0, op.loads().size() - 1)),
                natural);
    }

    @Override
    public CExpr visit(Op.Position op) {
        return op.axis() == 0
                ? body.wrapped(0, Body.counting(X, 1, lanes), 0)
                : body.position(op.axis(), values.row).to(INT.of(lanes));
    }

    @Override
    public CExpr visit(Op.Given op) {
        return switch (op) {
            case TIMESTEP -> T;
            case TIMESTEPS -> TIMESTEPS;
            case OWNED -> inputs.owned();
            case SELF -> SELF;
            case STAGED -> throw new IllegalArgumentException("only a loader has staged values");
        };
    }

    @Override
    public CExpr visit(Op.Uniform op) {
        Uniforms uniforms = body.library.uniforms();
        if (node.operands().isEmpty()) {
            return uniforms.read(op.slot());
        }
        CExpr index = values.index(node.operand(0), Range.between(0, op.count() - 1));
        return Body.byLane(natural, lanes, lane -> uniforms.load(op.slot(), index.lane(lane)));
    }

    @Override
    public CExpr visit(Op.Lot op) {
        CExpr drawers = variable(node.operand(0), ULONG);
        return Body.byLane(
                LONG,
                lanes,
                lane -> agentBits(C.literal(ULONG, op.place()), drawers.lane(lane), C.of(0))
                        .to(LONG));
    }

    @Override
    public CExpr visit(Op.Variable op) {
        throw new IllegalArgumentException("a variable outside its loop");
    }

    @Override
    public CExpr visit(Op.Array op) {
        CType type = natural.of(lanes).array(node.operands().size());
        return body.code.let("array", C.compound(type, operands(natural)));
    }

    /** It is not shared with an equal expression, since the array may have changed. */
    @Override
    public CExpr visit(Op.Element op) {
        CExpr array = values.of(node.operand(0));
        CExpr index = values.indexInto(node.operand(0), node.operand(1));
        CExpr element = index.type().lanes() == 1
                ? array.at(index)
                : Body.byLane(natural, lanes, lane -> array.at(index.lane(lane)).lane(lane));
        return body.code.let(Body.variableFor(node, element.type()), element);
    }

    @Override
    public CExpr visit(Op.Datum op) {
        CExpr table = body.library.dataset(node.narrowest(), op.values());
        CExpr index = values.index(node.operand(0), Range.between(0, op.values().size() - 1));
        return Body.byLane(natural, lanes, lane -> table.at(index.lane(lane)));
    }

    @Override
    public CExpr visit(Op.LinkedCall op) {
        if (op.equals(Op.LinkedCall.ENTRY)) {
            return as(node.operand(0), natural);
        }
        List<CExpr> operands = node.operands().stream()
                .map(operand -> variable(operand, LaneValues.natural(operand, 1)))
                .toList();
        CFunction function = body.library.linked(op.function());
        return Body.byLane(natural, lanes, lane -> {
            List<CExpr> own =
                    operands.stream().map(operand -> operand.lane(lane)).toList();
            return own.get(0).select(function.call(own.subList(1, own.size())), C.of(0));
        });
    }

    @Override
    public CExpr visit(Op.Basic op) {
        return switch (op) {
            case NEGATE ->
                node.isReal()
                        ? operand(0).negated()
                        : lanes > 1 ? operand(0).complement() : operand(0).not();
            case SUM -> wrapping(Operator.ADD);
            case SELECT -> select();
            case CONVERT -> convert(node.operand(0));
            case LEADING_BIT -> {
                long exponent = natural == FLOAT
                        ? Float.floatToIntBits(Float.POSITIVE_INFINITY)
                        : Double.doubleToLongBits(Double.POSITIVE_INFINITY);
                yield as(node.operand(0), natural)
                        .bitsAs(natural.unsigned().of(lanes))
                        .bitAnd(exponent)
                        .bitsAs(natural.of(lanes));
            }
            case THRESHOLD -> {
                CExpr p = variable(node.operand(0), node.operand(0).narrowest());
                yield p.gt(0)
                        .select(p.lt(1).select(p, p.constant(1)), p.constant(0))
                        .times(1 << RandomStream.DIGITS)
                        .lanesTo(INT);
            }
            case SCALE ->
                joined(Operator.MULTIPLY, LONG).shiftRight(RandomStream.DIGITS).lanesTo(INT);
        };
    }

    @Override
    public CExpr visit(Op.Binary op) {
        Node a = node.operand(0);
        Node b = node.operand(1);
        Operator operator = operator(op.operator());
        if (a.type() == Type.Basic.BOOL) {
            return joined(operator, narrowestMask());
        } else if (op.operator().compares()
                && (isSplitCount(a) || isSplitCount(b))
                && a.hasRange()
                && a.range().join(b.range()).lo() >= 0) {
            // Where such a count is a byte, drivers keep an unsigned minimum or maximum of it in bytes.
            return joined(operator, holding(a.range().join(b.range())).unsigned());
        } else if (a.isReal() || op.operator().compares()) {
            return joined(operator, a.hasRange() ? holding(a.range().join(b.range())) : a.narrowest());
        }
        return switch (op.operator()) {
            case DIVIDE, REMAINDER -> divide(operator, a, b);
            case SHIFT_RIGHT -> {
                Scalar narrow = holding(a.range());
                yield joined(
                        operator,
                        a.hasRange() && b.isConstant() && b.range().within(0, Byte.SIZE * narrow.bytes() - 1)
                                ? narrow
                                : full());
            }
            case SHIFT_LEFT -> joined(operator, full().unsigned()).lanesTo(full());
            case AND, OR, XOR -> joined(operator, natural);
            default -> wrapping(operator);
        };
    }

    @Override
    public CExpr visit(Op.Call op) {
        List<CExpr> arguments = node.operands().stream()
                .map(operand -> variable(operand, natural))
                .toList();
        return MathCalls.of(body.library, node, arguments);
    }

    @Override
    public CExpr visit(Op.Lookup op) {
        boolean isMask = node.type() == Type.Basic.BOOL && lanes > 1;
        List<Value> entries = isMask
                ? op.table().stream()
                        .<Value>map(entry -> new Value.Int(-entry.asLong()))
                        .toList()
                : op.table();
        CExpr table = body.library.table(isMask ? CHAR : node.narrowest(), entries);
        CExpr index = values.index(node.operand(0), op.domain());
        return Body.byLane(natural, lanes, lane -> table.at(index.lane(lane)));
    }

    @Override
    public CExpr visit(Op.Chance op) {
        CExpr mask = inputs.sliced(SHORT, "vitro_chance", place(op.place(), 1), as(node.operand(0), INT));
        return lanes > 1 ? mask : mask.to(INT);
    }

    @Override
    public CExpr visit(Op.Pick op) {
        return inputs.sliced(INT, "vitro_pick", place(op.place(), 0), C.of(op.count()));
    }

    @Override
    public CExpr visit(Op.Sample op) {
        IntFunction<CExpr> word = number -> inputs.word(
                node.operands().isEmpty()
                        ? C.literal(ULONG, RandomStream.wordPlace(op.place(), number))
                        : C.call(
                                ULONG,
                                "vitro_mix",
                                place(op.place(), 0).complement().plus(number)));
        if (op.distribution() == Expr.Distribution.NORMAL) {
            return normal(word.apply(0), word.apply(1));
        }
        int digits = natural == FLOAT ? RandomStream.FLOAT_DIGITS : Integer.SIZE;
        return word.apply(0)
                .shiftRight(C.of(Integer.SIZE - digits))
                .lanesTo(natural)
                .times(C.real(natural, Math.scalb(1.0, -digits)));
    }

    @Override
    public CExpr visit(AgentOp op) {
        return op.dispatch(this);
    }

    @Override
    public CExpr visit(TurnOp op) {
        return op.dispatch(body.cells.turn().writerOf(values, node));
    }

    @Override
    public CExpr visit(AgentOp.Member op) {
        return column(body.plan.agents().layout(op.kind()).value(op.value()), 0).to(natural);
    }

    @Override
    public CExpr visit(AgentOp.Order op) {
        AgentPlan agents = body.plan.agents();
        return C.call(
                INT,
                "vitro_order",
                column(agents.layout(op.first()).identity(), 0),
                column(agents.layout(op.second()).identity(), 1));
    }

    @Override
    public CExpr visit(AgentOp.Length op) {
        return C.call(INT, "vitro_length", Variables.table(op.kind()).links, operand(0));
    }

    @Override
    public CExpr visit(AgentOp.Nth op) {
        return C.call(INT, "vitro_nth", Variables.table(op.kind()).links, operand(0), operand(1));
    }

    @Override
    public CExpr visit(AgentOp.AgentDraw op) {
        CExpr bits = agentBits(place(op.place(), 1), DRAWER, operand(0));
        return node.isReal()
                ? normal(bits.shiftRight(Integer.SIZE), bits)
                : bits.shiftRight(Long.SIZE - RandomStream.DIGITS).to(INT);
    }

    /** {@link AgentStream#bits}. */
    static CExpr agentBits(CExpr place, CExpr drawer, CExpr salt) {
        return C.call(ULONG, "vitro_bits", SEED.bitXor(place), drawer, T.plus(STREAM_OFFSET), salt);
    }

    /** The place of a draw whose operands are turns from this one on. */
    private CExpr place(long known, int firstTurn) {
        CExpr place = C.literal(ULONG, known);
        for (int i = firstTurn; i < node.operands().size(); i++) {
            place = body.let("place", C.call(ULONG, "vitro_mix", place.plus(operand(i))));
        }
        return place;
    }

    private CExpr normal(CExpr first, CExpr second) {
        String function = natural == FLOAT ? "normalf" : "normal";
        body.library.include(function, lanes);
        return C.call(natural.of(lanes), "vitro_" + function + (lanes > 1 ? lanes : ""), first, second);
    }

    /** Of the agent in an operand's row. */
    private CExpr column(AgentLayout.Column column, int operand) {
        return body.library.column(column).at(operand(operand));
    }

    /** Scalar code would choose by branches. */
    private CExpr select() {
        if (lanes == 1 && node.hasRange() && body.cells.isScattered()) {
            return C.call(INT, "vitro_select", operands(INT));
        }
        Scalar type = node.type() == Type.Basic.BOOL ? narrowestMask() : natural;
        return as(node.operand(0), lanes > 1 ? type.signed() : INT)
                .select(as(node.operand(1), type), as(node.operand(2), type));
    }

    private Scalar narrowestMask() {
        Scalar narrowest = lanes > 1 ? LONG : INT;
        for (Node operand : node.operands()) {
            CType type = values.of(operand).type();
            narrowest = type.lanes() > 1 && type.scalar().bytes() < narrowest.bytes() ? type.scalar() : narrowest;
        }
        return narrowest;
    }

    /** The low bits of these operations depend on low bits alone, so they run in the result's type: unsigned if it may overflow. */
    private CExpr wrapping(Operator operator) {
        boolean mayOverflow = node.range().mayWrap()
                || natural.bytes() < Integer.BYTES
                || node.operands().size() > 2 && node.range().magnitude() > 1 << 20;
        return joined(operator, mayOverflow ? natural.unsigned() : natural).lanesTo(natural);
    }

    private boolean isSplitCount(Node operand) {
        return operand.op() instanceof Op.Load load
                && body.plan.binning().splitFields().contains(load.field());
    }

    private CExpr divide(Operator operator, Node dividend, Node divisor) {
        if (node.hasRange() && divisor.isConstant() && divisor.range().magnitude() > 1) {
            return joined(
                    operator, holding(dividend.range().join(divisor.range()).join(node.range())));
        }
        // Dividing by 0, or the least int by -1, traps on x86.
        CExpr a = variable(dividend, full());
        CExpr b = variable(divisor, full());
        CExpr result = a.apply(operator, b.eq(0).bitOr(b.eq(-1)).select(b.constant(1), b));
        return operator == Operator.DIVIDE
                ? b.eq(-1).select(a.lanesTo(full().unsigned()).negated().lanesTo(full()), result)
                : result;
    }

    private CExpr convert(Node operand) {
        if (operand.type() == Type.Basic.BOOL) {
            return lanes > 1 ? operand(0).negated() : operand(0);
        } else if (!node.hasRange() || !operand.isReal()) {
            return as(operand, natural);
        }
        CExpr value = variable(operand, operand.narrowest());
        if (operand.narrowest() == Scalar.DOUBLE) {
            return MathCalls.clampedToInt(body, value).lanesTo(INT);
        }
        // No float is the greatest int.
        CExpr least = value.constant(Integer.MIN_VALUE);
        CExpr tooLarge = body.let("too_large", value.ge(-(long) Integer.MIN_VALUE));
        CExpr inRange = tooLarge.bitOr(value.ne(value))
                .select(value.constant(0), value.gt(least).select(value, least));
        return tooLarge.lanesTo(INT).select(C.literal(INT.of(lanes), Integer.MAX_VALUE), inRange.lanesTo(INT));
    }

    private static Operator operator(BinaryOp op) {
        return switch (op) {
            case ADD -> Operator.ADD;
            case SUBTRACT -> Operator.SUBTRACT;
            case MULTIPLY -> Operator.MULTIPLY;
            case DIVIDE -> Operator.DIVIDE;
            case REMAINDER -> Operator.REMAINDER;
            case SHIFT_LEFT -> Operator.SHIFT_LEFT;
            case SHIFT_RIGHT -> Operator.SHIFT_RIGHT;
            case AND -> Operator.BIT_AND;
            case OR -> Operator.BIT_OR;
            case XOR -> Operator.BIT_XOR;
            case EQUAL -> Operator.EQUAL;
            case NOT_EQUAL -> Operator.NOT_EQUAL;
            case LESS -> Operator.LESS;
            case LESS_EQUAL -> Operator.LESS_EQUAL;
            case GREATER -> Operator.GREATER;
            case GREATER_EQUAL -> Operator.GREATER_EQUAL;
        };
    }

    /** What holds any integer of the node's type. */
    private Scalar full() {
        return node.hasRange() ? INT : LONG;
    }

    private Scalar holding(Range range) {
        return lanes > 1 ? range.narrowest() : INT;
    }

    private CExpr joined(Operator operator, Scalar type) {
        return C.join(operator, operands(type));
    }

    private List<CExpr> operands(Scalar type) {
        List<CExpr> operands = new ArrayList<>();
        for (Node operand : node.operands()) {
            operands.add(as(operand, type));
        }
        return operands;
    }

    private CExpr operand(int position) {
        return values.of(node.operand(position));
    }

    private CExpr variable(Node operand, Scalar type) {
        return body.let("v", as(operand, type));
    }

    private CExpr as(Node operand, Scalar type) {
        return values.as(operand, type, lanes);
    }
}
