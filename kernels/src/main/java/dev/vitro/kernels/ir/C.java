package dev.vitro.kernels.ir;

import java.util.List;

/** Makes constants and calls, from which the methods of {@link CExpr} make everything else. */
public final class C {
    public static final CExpr TRUE = named(Scalar.BOOL, "true");
    public static final CExpr FALSE = named(Scalar.BOOL, "false");
    public static final CExpr GLOBAL_ID = workItem("get_global_id");
    public static final CExpr GLOBAL_SIZE = workItem("get_global_size");
    public static final CExpr LOCAL_ID = workItem("get_local_id");
    public static final CExpr GROUP_ID = workItem("get_group_id");
    public static final CExpr GROUPS = workItem("get_num_groups");

    private C() {}

    public static CExpr of(int number) {
        return literal(Scalar.INT, number);
    }

    public static CExpr of(long number) {
        return literal(Scalar.LONG, number);
    }

    /** A number, in every lane if the type is a vector's. */
    public static CExpr literal(CType type, long number) {
        return type.scalar().isReal() ? real(type, number) : new CExpr.Literal(type.scalar(), number, "").to(type);
    }

    public static CExpr real(CType type, double number) {
        return new CExpr.Literal(type.scalar(), Double.doubleToLongBits(number), "").to(type);
    }

    /** A constant that OpenCL, a {@code .cl} file or {@link TranslationUnit#define} names. */
    public static CExpr named(CType type, String name) {
        return new CExpr.Literal(type, 0, name);
    }

    /** A type as the argument of a macro. */
    public static CExpr type(CType type) {
        return named(CType.VOID, Printer.spelling(type));
    }

    /** A call of one of OpenCL's functions, or of one in a {@code .cl} file. */
    public static CExpr call(CType result, String function, CExpr... arguments) {
        return call(result, function, List.of(arguments));
    }

    public static CExpr call(CType result, String function, List<? extends CExpr> arguments) {
        return new CExpr.Call(result, function, List.copyOf(arguments));
    }

    /** A vector of these lanes, or the initialiser of an array or a struct. */
    public static CExpr compound(CType type, List<? extends CExpr> parts) {
        return type instanceof Scalar
                ? parts.get(0).to(type)
                : new CExpr.Operation(type, Operator.COMPOUND, List.copyOf(parts));
    }

    /** It may evaluate an operand twice. */
    public static CExpr min(CExpr a, CExpr b) {
        return call(Operator.ADD.resultOf(a.type(), b.type()), "MIN", a, b);
    }

    /** It may evaluate an operand twice. */
    public static CExpr max(CExpr a, CExpr b) {
        return call(Operator.ADD.resultOf(a.type(), b.type()), "MAX", a, b);
    }

    /** The operands joined from the left. Of none, {@code &&} gives true, {@code *} gives 1 and any other gives 0. */
    public static CExpr join(Operator operator, List<? extends CExpr> operands) {
        if (operands.isEmpty()) {
            return operator == Operator.AND ? TRUE : of(operator == Operator.MULTIPLY ? 1 : 0);
        }
        CExpr joined = operands.get(0);
        for (CExpr operand : operands.subList(1, operands.size())) {
            joined = joined.apply(operator, operand);
        }
        return joined;
    }

    private static CExpr workItem(String function) {
        return call(Scalar.ULONG, function, of(0));
    }
}
