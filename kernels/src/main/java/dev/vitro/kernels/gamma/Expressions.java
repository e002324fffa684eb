package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.StoreCode.VALUE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.DOUBLE;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UINT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Range;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lowers Gamma's expressions, with only the checks that their domains call for. A failure is noted in FAULT. */
public final class Expressions {
    /** The first failure of the arithmetic since it was last cleared. Generated code must declare it. */
    public static final Variable FAULT = new Variable("fault", INT);

    /** Writes the test that a term is in memory, which each kind of store looks up in its own way. */
    public interface Presences {
        CExpr test(Expr.Presence presence, Expressions variables);
    }

    private final Names names;
    private final Presences presences;
    private final Map<Expr.Variable, Operand> variables = new LinkedHashMap<>();

    public Expressions(Names names, Presences presences) {
        this.names = names;
        this.presences = presences;
    }

    /** Adds the definitions that the lowered code needs. */
    public static void include(TranslationUnit code, boolean usesDouble) {
        for (Kind kind : Kind.values()) {
            code.define(StoreCode.macro(kind), kind.ordinal());
        }
        code.include(Expressions.class, "values.cl");
        if (usesDouble) {
            code.include(Expressions.class, "reals.cl");
        }
    }

    public static boolean mayFault(CExpr code) {
        return code == FAULT || code.operands().stream().anyMatch(Expressions::mayFault);
    }

    /** An operator that OpenCL has for numbers and vectors, without any check. */
    static CExpr plain(Operator operator, CExpr a, CExpr b) {
        return switch (operator) {
            case ADD -> a.plus(b);
            case SUBTRACT -> a.minus(b);
            case MULTIPLY -> a.times(b);
            case DIVIDE, DIV -> a.dividedBy(b);
            case MOD -> a.modulo(b);
            case BIT_AND -> a.bitAnd(b);
            case BIT_OR -> a.bitOr(b);
            case BIT_XOR -> a.apply(dev.vitro.kernels.ir.Operator.BIT_XOR, b);
            case SHIFT_LEFT -> a.apply(dev.vitro.kernels.ir.Operator.SHIFT_LEFT, b);
            case SHIFT_RIGHT -> a.apply(dev.vitro.kernels.ir.Operator.SHIFT_RIGHT, b);
            case LESS -> a.lt(b);
            case AT_MOST -> a.le(b);
            case GREATER -> a.gt(b);
            case AT_LEAST -> a.ge(b);
            case EQUAL -> a.eq(b);
            case UNEQUAL -> a.ne(b);
            case AND -> a.and(b);
            case OR -> a.or(b);
            case MIN -> C.min(a, b);
            case MAX -> C.max(a, b);
            case NEGATE -> a.negated();
            case NOT -> a.not();
            case ABS -> C.max(a, a.negated());
            case SQRT, FLOOR, EXP, LOG -> C.call(a.type(), StoreCode.lowerCase(operator), a);
            case POW -> C.call(a.type(), "pow", a, b);
        };
    }

    /** Whether a value comes before another in the order of a run's output, by which best values are chosen. */
    public static CExpr precedes(Operand a, Operand b) {
        if (!a.domain().isMixed() && b.domain().is(a.domain().kind())) {
            return a.code().lt(b.code());
        }
        return C.call(BOOL, "precedes", a.tagged(), b.tagged(), order(a, b));
    }

    /** Gives a variable its value, under the program's name for it. */
    public void declare(Block out, Expr.Variable variable, Operand value) {
        bind(variable, value.declare(out, variable.name()));
    }

    /** Declares the values of a generator's loops, at a place among their combinations. */
    public void declareLoops(Block out, Plan.Generator generator, CExpr place) {
        List<Range> loops = generator.loops();
        generator.terms().stream()
                .flatMap(term -> term.pattern().variables().stream())
                .distinct()
                .forEach(variable -> {
                    int number = variable.index();
                    Range loop = loops.get(number);
                    CExpr steps =
                            place.to(ULONG).dividedBy(Plan.Generator.count(loops.subList(number + 1, loops.size())));
                    CExpr step = number == 0 ? steps : steps.modulo(Plan.Generator.count(List.of(loop)));
                    declare(
                            out,
                            variable,
                            new Operand(
                                    Domain.of(loop),
                                    C.of(loop.least()).plus(step).to(LONG)));
                });
    }

    public void bind(Expr.Variable variable, Operand value) {
        variables.put(variable, value);
    }

    public Map<Expr.Variable, Operand> variables() {
        return variables;
    }

    /** The parts of a term. Those that take computing are put in variables. */
    public List<Operand> compute(Block out, Plan.Atom term) {
        List<Operand> parts = new ArrayList<>();
        for (Expr part : term.parts()) {
            parts.add(part instanceof Expr.Apply ? value(part).declare(out, "made") : value(part));
        }
        return parts;
    }

    /** Runs {@code reject} unless the test passes. An overflow passes, and is then in the flag that this gives. */
    public Optional<CExpr> require(Block out, Expr test, Runnable reject) {
        CExpr passes = test(test);
        if (!mayFault(passes)) {
            out.when(passes.not(), reject);
            return Optional.empty();
        }
        out.store(FAULT, ZERO);
        out.when(passes.select(FAULT.eq(C.named(INT, "UNDEFINED")), FAULT.ne(C.named(INT, "OVERFLOW"))), reject);
        return Optional.of(out.let("overflow", FAULT));
    }

    public CExpr test(Expr expr) {
        if (expr instanceof Expr.Presence presence) {
            return presences.test(presence, this);
        }
        Expr.Apply test = (Expr.Apply) expr;
        Operator operator = test.operator();
        if (!operator.isComparison()) {
            CExpr left = test(test.left());
            return plain(operator, left, operator.arity() == 1 ? left : test(test.right()));
        }
        Operand a = value(test.left());
        Operand b = value(test.right());
        if (comparesDirectly(a.domain(), b.domain())) {
            return plain(operator, a.code(), b.code());
        }
        CExpr order = order(a, b);

        // UNORDERED is positive too.
        return operator == Operator.GREATER
                ? order.eq(1)
                : operator == Operator.AT_LEAST ? order.to(UINT).lt(2) : plain(operator, order, ZERO);
    }

    public Operand value(Expr expr) {
        if (expr instanceof Expr.Variable variable) {
            return variables.get(variable);
        }
        if (expr instanceof Constant constant) {
            return new Operand(
                    Domain.of(constant, null, names),
                    constant instanceof Constant.Real real ? C.real(DOUBLE, real.value()) : C.of(names.bits(constant)));
        }
        Expr.Apply apply = (Expr.Apply) expr;
        Operator operator = apply.operator();
        Operand a = value(apply.left());
        Operand b = operator.arity() == 1 ? a : value(apply.right());
        Domain result = Domain.of(operator, a.domain(), b.domain());
        if (result.isEmpty()) {
            return new Operand(result, checked(LONG, "undefined", a.bits(), operator.arity() == 1 ? ZERO : b.bits()));
        }
        if (operator == Operator.FLOOR) {
            return new Operand(result, a.domain().reals() ? checked(LONG, "floor_of", a.tagged()) : integer(a));
        }
        if (!result.reals()) {
            return new Operand(result, onIntegers(operator, a, b));
        }
        if (operator.isReal()
                || a.domain().integers().isEmpty()
                || b.domain().integers().isEmpty()) {
            return new Operand(result, onReals(operator, real(a), real(b)));
        }
        CExpr second = operator.arity() == 1 ? value(new Constant.Int(0)).tagged() : b.tagged();
        CExpr mixed = checked(VALUE, "mixed_" + StoreCode.lowerCase(operator), a.tagged(), second);
        return new Operand(
                result, result.isMixed() ? mixed : mixed.member("bits", LONG).bitsAs(DOUBLE));
    }

    private static CExpr onIntegers(Operator operator, Operand left, Operand right) {
        Range x = left.domain().integers();
        Range y = right.domain().integers();
        CExpr a = integer(left);
        CExpr b = integer(right);
        boolean safe = !Range.image(operator, x, y).overflows();
        return switch (operator) {
            case MIN -> C.call(LONG, "lesser", a, b);
            case MAX -> C.call(LONG, "greater", a, b);
            case ABS -> checked(LONG, "magnitude", a);
            case NEGATE -> safe ? a.negated() : checked(LONG, "negate", a);
            case ADD, SUBTRACT, MULTIPLY ->
                safe ? plain(operator, a, b) : checked(LONG, StoreCode.lowerCase(operator), a, b);
            case BIT_AND, BIT_OR, BIT_XOR -> plain(operator, a, b);
            case SHIFT_LEFT, SHIFT_RIGHT ->
                operator == Operator.SHIFT_RIGHT && y.within(new Range(0, Long.SIZE - 1))
                        ? plain(operator, a, b)
                        : checked(LONG, StoreCode.lowerCase(operator), a, b);
            case DIVIDE, DIV, MOD -> {
                if (x.contains(Long.MIN_VALUE) && y.contains(-1)) {
                    yield checked(LONG, operator == Operator.MOD ? "modulo" : "quotient", a, b);
                }
                // Narrow and unsigned divisions are quicker. After a fault, any computed divisor may be 0.
                Scalar signed = x.within(Range.NARROW) && y.within(Range.NARROW) ? INT : LONG;
                Scalar type = x.least() >= 0 && y.least() >= 0 ? signed.unsigned() : signed;
                CExpr divisor = b instanceof CExpr.Literal && !b.is(0) ? b : checked(LONG, "divisor", b.to(type));
                yield plain(operator, a.to(type), divisor.to(type)).to(LONG);
            }
            default -> throw new IllegalArgumentException(operator + " gives no integer");
        };
    }

    private static CExpr onReals(Operator operator, CExpr a, CExpr b) {
        return switch (operator) {
            case MIN -> C.call(DOUBLE, "real_lesser", a, b);
            case MAX -> C.call(DOUBLE, "real_greater", a, b);
            case ABS -> C.call(DOUBLE, "real_magnitude", a);
            // Negation would make -0.0.
            case NEGATE -> C.real(DOUBLE, 0).minus(a);
            default -> checked(DOUBLE, "finite_real", plain(operator, a, b));
        };
    }

    /** A call of a function that notes its failure. */
    private static CExpr checked(CType result, String function, CExpr... operands) {
        List<CExpr> arguments = new ArrayList<>(List.of(operands));
        arguments.add(FAULT.address());
        return C.call(result, function, arguments);
    }

    private static CExpr order(Operand a, Operand b) {
        boolean reals = a.domain().reals() || b.domain().reals();
        return C.call(INT, reals ? "order_with_reals" : "order", a.tagged(), b.tagged());
    }

    private static boolean comparesDirectly(Domain a, Domain b) {
        return !a.isMixed()
                && !b.isMixed()
                && (a.kind() == b.kind()
                        || a.hasNumbers()
                                && b.hasNumbers()
                                && a.integers().within(Range.EXACT_IN_DOUBLE)
                                && b.integers().within(Range.EXACT_IN_DOUBLE));
    }

    private static CExpr integer(Operand operand) {
        return operand.domain().isMixed() ? checked(LONG, "integer_of", operand.code()) : operand.code();
    }

    private static CExpr real(Operand operand) {
        return operand.domain().isMixed()
                ? checked(DOUBLE, "real_of", operand.code())
                : operand.code().to(DOUBLE);
    }
}
