package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.MathFunction;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Scalar;
import java.util.List;

/** Writes the maths functions. One that is a single instruction must not become a call, which spills every register. */
final class MathCalls {
    /** How far below a value to look for what keeps it from being -0. */
    private static final int DEPTH = 200;

    private MathCalls() {}

    /** The arguments are variables. */
    static CExpr of(Library library, Node call, List<CExpr> arguments) {
        MathFunction function = ((Op.Call) call.op()).function();
        CExpr a = arguments.get(0);
        CExpr b = arguments.get(arguments.size() - 1);
        CType type = a.type();
        return switch (function) {
            case FABS ->
                a.bitsAs(type.scalar().unsigned().of(type.lanes()))
                        .shiftLeft(1)
                        .shiftRight(1)
                        .bitsAs(type);
            case FMIN, FMAX -> {
                boolean least = function == MathFunction.FMIN;
                yield call.operands().stream().allMatch(operand -> isOrdinary(operand, DEPTH))
                        ? instruction(library, function.spelling(), arguments)
                        : (least ? b.lt(a) : b.gt(a)).bitOr(a.ne(a)).select(b, a);
            }
            case FLOOR, CEIL, TRUNC -> instruction(library, function.spelling(), arguments);
            case SQRT ->
                instruction(
                        library,
                        "sqrt_" + (type.scalar() == Scalar.FLOAT ? "float" : "double")
                                + (type.lanes() > 1 ? type.lanes() : ""),
                        arguments);
            default -> C.call(type, function.spelling(), arguments);
        };
    }

    /** A variable of doubles within the range of an int, with 0 for NaN. */
    static CExpr clampedToInt(Body body, CExpr value) {
        CExpr number = body.let("number", value.eq(value).select(value, value.constant(0)));
        CExpr raised = body.let(
                "raised", instruction(body.library, "fmax", List.of(number, value.constant(Integer.MIN_VALUE))));
        return instruction(body.library, "fmin", List.of(raised, value.constant(Integer.MAX_VALUE)));
    }

    private static CExpr instruction(Library library, String name, List<CExpr> arguments) {
        library.include("maths", 1);
        return C.call(arguments.get(0).type(), "vitro_" + name, arguments);
    }

    /** Whether it is surely neither -0 nor a signalling NaN, on which processors' own minima and maxima disagree. */
    private static boolean isOrdinary(Node node, int depth) {
        if (node.op() instanceof Op.Constant) {
            return Double.compare(node.value().asDouble(), -0.0) != 0;
        } else if (node.op() == Op.Basic.CONVERT) {
            return !node.operand(0).isReal();
        } else if (node.is(BinaryOp.MULTIPLY)) {
            return node.operand(0) == node.operand(1);
        } else if (depth == 0) {
            return false;
        } else if (node.is(BinaryOp.ADD) || node.is(BinaryOp.SUBTRACT)) {
            return isOrdinary(node.operand(0), depth - 1) || node.is(BinaryOp.ADD) && isOrdinary(node.operand(1), 0);
        }
        return node.op() instanceof Op.Call call
                && switch (call.function()) {
                    case FABS -> node.operand(0).op() instanceof Op.Binary;
                    case SQRT, FMIN, FMAX ->
                        node.operands().stream().allMatch(operand -> isOrdinary(operand, depth / 2));
                    default -> false;
                };
    }
}
