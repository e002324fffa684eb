package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Appearance;
import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Colour;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.MathFunction;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.syntax.Expression;
import dev.vitro.frontend.caos.syntax.Item;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Span;
import java.util.List;

/** Checks colours and {@code show}. A colour has no type of its own, as only {@code show} takes one. */
record AppearanceChecker(CheckerState state, ExpressionChecker expressions) {
    private static final int BRIGHTEST = 255;

    static Colour colour(Diagnostics diagnostics, Word written) {
        String digits = written.text().substring(1);
        if (digits.length() != 3 && digits.length() != 6) {
            diagnostics.error(
                    written.span(), "a colour has six hexadecimal digits, or three", "write `#2e8b3d` for a green");
            return new Colour(0);
        }
        return new Colour(Integer.parseInt(digits.length() == 3 ? digits.replaceAll(".", "$0$0") : digits, 16));
    }

    static Diagnostics.Abandoned misplacedColour(Diagnostics diagnostics, Span span) {
        return diagnostics.error(
                span, "a colour is no value", "it stands in `show (...)`, alone or in both branches of a `?:`");
    }

    static Diagnostics.Abandoned hexNeedsTwoAxes(Diagnostics diagnostics, Word hex) {
        return diagnostics.error(hex.span(), "`hex` needs a grid of two axes");
    }

    Appearance.Show show(Item.Show written) {
        Expression syntax = written.value();
        boolean colour = isColour(syntax);
        Expr value = state.within(CodeKind.OBSERVED, () -> colour ? packed(syntax) : expressions.check(syntax));
        if (value.type() == Type.Basic.DIR) {
            throw state.diagnostics()
                    .error(syntax.span(), "a `dir` cannot be shown", "`offset(d, AXIS)` gives a direction as a number");
        }
        state.limit(value, "this `show`", written.keyword().span());
        return new Appearance.Show(
                new Observer.Entry("show", value, written.keyword().span()), colour);
    }

    private boolean isColour(Expression syntax) {
        if (syntax instanceof Expression.Ternary choice) {
            return isColour(choice.then()) && isColour(choice.otherwise());
        }
        return syntax instanceof Expression.Colour
                || syntax instanceof Expression.Call call
                        && call.name().text().equals("rgb")
                        && !state.scope().isDeclaredSomewhere(call.name());
    }

    private Expr packed(Expression syntax) {
        if (syntax instanceof Expression.Ternary choice) {
            return new Expr.Conditional(
                    Type.Basic.INT,
                    expressions.condition(choice.condition()),
                    packed(choice.then()),
                    packed(choice.otherwise()));
        } else if (syntax instanceof Expression.Colour colour) {
            return Numerals.of(colour(state.diagnostics(), colour.text()).rgb());
        }
        Expression.Call call = (Expression.Call) syntax;
        expressions.calls().requireCount(call, 3);
        OperatorChecker operators = new OperatorChecker(state.diagnostics());
        Expr packed = Numerals.of(0);
        for (Expression channel : call.arguments()) {
            Expr shifted = operators.binary(BinaryOp.SHIFT_LEFT, packed, Numerals.of(Byte.SIZE), call.span());
            packed = operators.binary(BinaryOp.OR, shifted, level(channel, operators), call.span());
        }
        return packed;
    }

    /** From 0 to 1, as the nearest of 0 to 255. What lies outside is clamped, and a NaN is 0. */
    private Expr level(Expression channel, OperatorChecker operators) {
        Type real = Type.Basic.FLOAT;
        Span span = channel.span();
        Expr low =
                new Expr.MathCall(real, MathFunction.FMAX, List.of(expressions.check(channel, real, "`rgb`"), real(0)));
        Expr clamped = new Expr.MathCall(real, MathFunction.FMIN, List.of(low, real(1)));
        Expr scaled = operators.binary(BinaryOp.MULTIPLY, clamped, real(BRIGHTEST), span);
        return Conversions.convert(operators.binary(BinaryOp.ADD, scaled, real(0.5), span), Type.Basic.INT, span);
    }

    private static Expr real(double value) {
        return new Expr.Literal(Type.Basic.FLOAT, new Value.Real(value));
    }
}
