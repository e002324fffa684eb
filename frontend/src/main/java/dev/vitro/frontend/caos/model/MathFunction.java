package dev.vitro.frontend.caos.model;

import java.util.List;
import java.util.Locale;

/**
 * A function of C's maths library that {@code extern} can bind, and that OpenCL has under the same name. {@code abs}
 * is for an {@code int}; the arguments and result of any other are all {@code double} or all {@code float}.
 */
public enum MathFunction {
    ABS,
    FABS,
    SQRT,
    CBRT,
    EXP,
    EXP2,
    EXPM1,
    LOG,
    LOG2,
    LOG10,
    LOG1P,
    LOGB,
    SIN,
    COS,
    TAN,
    ASIN,
    ACOS,
    ATAN,
    SINH,
    COSH,
    TANH,
    ASINH,
    ACOSH,
    ATANH,
    ERF,
    ERFC,
    TGAMMA,
    LGAMMA,
    FLOOR,
    CEIL,
    TRUNC,
    ROUND,
    RINT,
    POW(2),
    HYPOT(2),
    ATAN2(2),
    FMOD(2),
    REMAINDER(2),
    FMIN(2),
    FMAX(2),
    FDIM(2),
    COPYSIGN(2),
    NEXTAFTER(2),
    FMA(3);

    private final int arity;

    MathFunction(int arity) {
        this.arity = arity;
    }

    MathFunction() {
        this(1);
    }

    /** Its name in C and in OpenCL. */
    public String spelling() {
        return name().toLowerCase(Locale.ROOT);
    }

    public int arity() {
        return arity;
    }

    /** The result, of the given type. */
    public Value apply(Type type, List<Value> arguments) {
        if (this == ABS) {
            return new Value.Int(Math.abs(arguments.get(0).asLong())).convertedTo(type);
        }
        double x = arguments.get(0).asDouble();
        double y = arity > 1 ? arguments.get(1).asDouble() : 0;
        double z = arity > 2 ? arguments.get(2).asDouble() : 0;
        return new Value.Real(of(x, y, z, type == Type.Basic.FLOAT)).convertedTo(type);
    }

    private double of(double x, double y, double z, boolean single) {
        return switch (this) {
            case ABS -> Math.abs(x);
            case FABS -> Math.abs(x);
            case SQRT -> StrictMath.sqrt(x);
            case CBRT -> StrictMath.cbrt(x);
            case EXP -> StrictMath.exp(x);
            case EXP2 -> StrictMath.pow(2, x);
            case EXPM1 -> StrictMath.expm1(x);
            case LOG -> StrictMath.log(x);
            case LOG2 -> SpecialFunctions.log2(x);
            case LOG10 -> StrictMath.log10(x);
            case LOG1P -> StrictMath.log1p(x);
            case LOGB -> SpecialFunctions.logb(x);
            case SIN -> StrictMath.sin(x);
            case COS -> StrictMath.cos(x);
            case TAN -> StrictMath.tan(x);
            case ASIN -> StrictMath.asin(x);
            case ACOS -> StrictMath.acos(x);
            case ATAN -> StrictMath.atan(x);
            case SINH -> StrictMath.sinh(x);
            case COSH -> StrictMath.cosh(x);
            case TANH -> StrictMath.tanh(x);
            case ASINH -> SpecialFunctions.asinh(x);
            case ACOSH -> SpecialFunctions.acosh(x);
            case ATANH -> SpecialFunctions.atanh(x);
            case ERF -> SpecialFunctions.erf(x);
            case ERFC -> SpecialFunctions.erfc(x);
            case TGAMMA -> SpecialFunctions.gamma(x);
            case LGAMMA -> SpecialFunctions.logGamma(x);
            case FLOOR -> Math.floor(x);
            case CEIL -> Math.ceil(x);
            case TRUNC -> x < 0 ? Math.ceil(x) : Math.floor(x);
            case ROUND -> SpecialFunctions.round(x);
            case RINT -> Math.rint(x);
            case POW -> x == 1 || x == -1 && Double.isInfinite(y) ? 1 : StrictMath.pow(x, y);
            case HYPOT -> StrictMath.hypot(x, y);
            case ATAN2 -> StrictMath.atan2(x, y);
            case FMOD -> x % y;
            case REMAINDER -> StrictMath.IEEEremainder(x, y);
            case FMIN -> y < x || Double.isNaN(x) ? y : x;
            case FMAX -> x < y || Double.isNaN(x) ? y : x;
            case FDIM -> x <= y ? 0 : x - y;
            case COPYSIGN -> Math.copySign(x, y);
            case NEXTAFTER -> single ? Math.nextAfter((float) x, y) : Math.nextAfter(x, y);
            case FMA -> single ? Math.fma((float) x, (float) y, (float) z) : Math.fma(x, y, z);
        };
    }
}
