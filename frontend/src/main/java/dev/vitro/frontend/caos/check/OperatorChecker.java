package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.MathFunction;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.UnaryOp;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.syntax.Expression;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;

/** Types C's operators, and folds them on literals. */
final class OperatorChecker {
    static final Expr TRUE = new Expr.Literal(Type.Basic.BOOL, Value.of(true));
    static final Expr FALSE = new Expr.Literal(Type.Basic.BOOL, Value.of(false));

    private final Diagnostics diagnostics;
    private final Conversions conversions;

    /** A checked expression and how it was written. */
    record Operand(Expr value, Expression syntax) {
        Type type() {
            return value.type();
        }

        Span span() {
            return syntax.span();
        }

        Expr as(Type type) {
            return Conversions.convert(value, type, span());
        }
    }

    OperatorChecker(Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
        conversions = new Conversions(diagnostics);
    }

    static Expr and(Expr left, Expr right) {
        return new Expr.Conditional(Type.Basic.BOOL, left, right, FALSE);
    }

    static Expr or(Expr left, Expr right) {
        return new Expr.Conditional(Type.Basic.BOOL, left, TRUE, right);
    }

    Expr prefix(Word operator, Operand operand) {
        String purpose = operator.toString();
        if (operator.text().equals("!")) {
            return unary(UnaryOp.NOT, conversions.implicit(operand.value(), Type.Basic.BOOL, operand.span(), purpose));
        }
        if (operator.text().equals("-") && operand.type() == Type.Basic.DIR) {
            return unary(UnaryOp.NEGATE, operand.value());
        }
        Expr number = conversions.number(operand.value(), operand.span(), purpose);
        if (operator.text().equals("~")) {
            requireWhole(operator, operand);
            return unary(UnaryOp.COMPLEMENT, number);
        }
        return operator.text().equals("-") ? unary(UnaryOp.NEGATE, number) : number;
    }

    Expr infix(Word operator, Operand left, Operand right) {
        BinaryOp op = named(operator);
        if (left.type() == Type.Basic.DIR || right.type() == Type.Basic.DIR) {
            return onDirections(operator, op, left, right);
        }
        boolean bitwise = op == BinaryOp.AND || op == BinaryOp.OR || op == BinaryOp.XOR;
        if (bitwise || op == BinaryOp.REMAINDER || op == BinaryOp.SHIFT_LEFT || op == BinaryOp.SHIFT_RIGHT) {
            requireWhole(operator, left);
            requireWhole(operator, right);
        }
        if (op.compares()) {
            refuseTwoEnums(operator.span(), "compare", left, right);
        }
        boolean keepsType =
                op == BinaryOp.EQUAL || op == BinaryOp.NOT_EQUAL || bitwise && left.type() == Type.Basic.BOOL;
        Type type = keepsType && left.type().equals(right.type()) ? left.type() : commonNumber(left, right);
        return binary(op, left.as(type), right.as(type), operator.span());
    }

    Expr ternary(Expr condition, Operand then, Operand otherwise, Span span) {
        Type type = then.type();
        if (!type.equals(otherwise.type())) {
            refuseTwoEnums(span, "choose between", then, otherwise);
            if (type == Type.Basic.DIR || otherwise.type() == Type.Basic.DIR) {
                throw mismatch(span, "choose between", then, otherwise);
            }
            type = commonNumber(then, otherwise);
        }
        return new Expr.Conditional(type, condition, then.as(type), otherwise.as(type));
    }

    /** The lesser or the greater of two numbers; of a NaN and a number, the number. */
    Expr extreme(boolean least, Operand a, Operand b, Word function) {
        for (Operand each : List.of(a, b)) {
            conversions.number(each.value(), each.span(), function.toString());
        }
        Type type = commonNumber(a, b);
        List<Expr> both = List.of(a.as(type), b.as(type));
        if (type.isReal()) {
            return new Expr.MathCall(type, least ? MathFunction.FMIN : MathFunction.FMAX, both);
        }
        return evaluatingOnce(
                function,
                both,
                held -> new Expr.Conditional(
                        type,
                        binary(least ? BinaryOp.LESS : BinaryOp.GREATER, held.get(1), held.get(0), function.span()),
                        held.get(1),
                        held.get(0)));
    }

    Expr isNan(Operand operand, Word function) {
        Expr number = conversions.number(operand.value(), operand.span(), function.toString());
        return evaluatingOnce(
                function,
                List.of(number),
                held -> binary(BinaryOp.NOT_EQUAL, held.get(0), held.get(0), function.span()));
    }

    /** A formula that mentions its arguments several times, as a function of them. */
    private static Expr evaluatingOnce(Word name, List<Expr> arguments, Function<List<Expr>, Expr> formula) {
        List<Symbol.Local> locals = arguments.stream()
                .map(each -> new Symbol.Local("argument", each.type(), OptionalInt.empty(), name.span()))
                .toList();
        Expr result = formula.apply(locals.stream()
                .<Expr>map(local -> new Expr.LocalValue(local, Optional.empty()))
                .toList());
        return new Expr.RoutineCall(
                new Symbol.Routine(name.text(), result.type(), locals, new Stmt.Return(result), name.span()),
                arguments);
    }

    /** On operands of one type. */
    Expr binary(BinaryOp op, Expr left, Expr right, Span span) {
        Type type = op.compares() ? Type.Basic.BOOL : left.type();
        if (right instanceof Expr.Literal second) {
            if (op.divides() && !type.isReal() && second.value().asLong() == 0) {
                diagnostics.warn(span, "this divides by zero", "the run stops if it gets here");
            } else if (left instanceof Expr.Literal first) {
                Value result = op.apply(left.type(), first.value(), second.value());
                if (result instanceof Value.Direction direction) {
                    requireInReach(direction, span);
                }
                return new Expr.Literal(type, result);
            }
        }
        return new Expr.Binary(type, op, left, right, span);
    }

    private static Expr unary(UnaryOp op, Expr operand) {
        return operand instanceof Expr.Literal literal
                ? new Expr.Literal(literal.type(), op.apply(literal.type(), literal.value()))
                : new Expr.Unary(op, operand);
    }

    private BinaryOp named(Word operator) {
        for (BinaryOp op : BinaryOp.values()) {
            if (op.symbol().equals(operator.text())) {
                return op;
            }
        }
        throw diagnostics.error(operator.span(), "`=` assigns, but a test is needed here", "compare with `==`");
    }

    private Expr onDirections(Word operator, BinaryOp op, Operand left, Operand right) {
        if (op != BinaryOp.XOR && op != BinaryOp.EQUAL && op != BinaryOp.NOT_EQUAL) {
            throw diagnostics.error(
                    operator.span(),
                    operator + " does not apply to directions",
                    "`a^b` joins two directions, `-d` reverses one, and `offset(d, AXIS)` gives a number");
        }
        if (left.type() != right.type()) {
            Operand other = left.type() == Type.Basic.DIR ? right : left;
            if (op == BinaryOp.XOR && other.syntax() instanceof Expression.Infix && other.type() == Type.Basic.BOOL) {
                throw diagnostics.error(
                        operator.span(), "a comparison binds tighter than `^`", "use parentheses, as in `d == (a^b)`");
            }
            throw mismatch(operator.span(), op == BinaryOp.XOR ? "join" : "compare", left, right);
        }
        return binary(op == BinaryOp.XOR ? BinaryOp.ADD : op, left.value(), right.value(), operator.span());
    }

    private void requireInReach(Value.Direction direction, Span span) {
        for (int offset : direction.offsets()) {
            if (Math.abs(offset) > Limits.REACH) {
                throw diagnostics.error(span, "this direction reaches further than " + Limits.REACH + " cells");
            }
        }
    }

    private void requireWhole(Word operator, Operand operand) {
        if (operand.type().isReal()) {
            throw diagnostics.error(
                    operand.span(),
                    operator + " needs an `int`, but this is " + Conversions.describe(operand.type()),
                    switch (operator.text()) {
                        case "%" -> "for a remainder of reals, write `fmod(a, b)`";
                        case "^" -> "`^` is exclusive or; for a power, write `pow(a, b)`";
                        default -> "cast it: `(int) (...)`";
                    });
        }
    }

    private void refuseTwoEnums(Span span, String verb, Operand left, Operand right) {
        if (left.type() instanceof Type.Enumeration
                && right.type() instanceof Type.Enumeration
                && !left.type().equals(right.type())) {
            throw mismatch(span, verb, left, right);
        }
    }

    private Diagnostics.Abandoned mismatch(Span span, String verb, Operand left, Operand right) {
        return diagnostics.error(
                span,
                "cannot " + verb + " " + Conversions.describe(left.type()) + " and "
                        + Conversions.describe(right.type()));
    }

    private static Type commonNumber(Operand left, Operand right) {
        if (left.type() == Type.Basic.FLOAT || right.type() == Type.Basic.FLOAT) {
            Operand other = left.type() == Type.Basic.FLOAT ? right : left;
            return other.type() == Type.Basic.DOUBLE && !Numerals.isAdaptable(other.syntax())
                    ? Type.Basic.DOUBLE
                    : Type.Basic.FLOAT;
        }
        if (left.type() == Type.Basic.DOUBLE || right.type() == Type.Basic.DOUBLE) {
            return Type.Basic.DOUBLE;
        }
        return left.type() == Type.Basic.LONG || right.type() == Type.Basic.LONG ? Type.Basic.LONG : Type.Basic.INT;
    }
}
