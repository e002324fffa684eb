package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.syntax.Expression;
import dev.vitro.frontend.source.Span;
import java.math.BigInteger;
import java.util.Locale;

/** Reads numbers as they are written in a program. */
final class Numerals {
    private static final int MOST_DIGITS = 400;

    private Numerals() {}

    static Expr.Literal of(int value) {
        return new Expr.Literal(Type.Basic.INT, new Value.Int(value));
    }

    /** After a minus sign, an integer may be one larger. */
    static Expr.Literal read(Expression.Numeral numeral, boolean negated, CheckerState state) {
        Diagnostics diagnostics = state.diagnostics();
        Span span = numeral.span();
        String text = numeral.text().toLowerCase(Locale.ROOT);
        if (text.length() > MOST_DIGITS) {
            throw diagnostics.error(span, "this number has more than " + MOST_DIGITS + " digits");
        }
        if (numeral.decimal()) {
            Type written = text.endsWith("f") ? Type.Basic.FLOAT : Type.Basic.DOUBLE;
            Type type = state.scope().precision().of(written);
            String named =
                    "a `" + type + "`" + (type == written ? "" : ", which every `double` is in single precision");
            double value = type == Type.Basic.FLOAT ? Float.parseFloat(text) : Double.parseDouble(text);
            if (Double.isInfinite(value)) {
                throw diagnostics.error(span, "this number is too large for " + named);
            }
            if (value == 0 && Double.parseDouble(text) != 0) {
                diagnostics.warn(span, "this number becomes 0 as " + named, "a `float` reaches down to about 1e-38");
            }
            return new Expr.Literal(type, new Value.Real(value));
        }
        boolean hexadecimal = text.startsWith("0x");
        BigInteger value = hexadecimal ? new BigInteger(text.substring(2), 16) : new BigInteger(text);
        if (!hexadecimal && text.startsWith("0") && value.bitLength() > 3) {
            throw diagnostics.error(span, "a leading zero means octal in C, which CAOS lacks", "write `" + value + "`");
        }
        if ((hexadecimal ? value.shiftRight(1) : negated ? value.negate() : value).bitLength() >= Integer.SIZE) {
            throw diagnostics.error(
                    span,
                    "this number does not fit the 32 bits of an `int`",
                    value.bitLength() == Integer.SIZE
                            ? "write `0x" + value.toString(16) + "` for its bits, or `" + value + ".0` for a double"
                            : "write `" + value + ".0` for a double");
        }
        return of(value.intValue());
    }

    /** Whether the expression is made of unsuffixed numbers alone, and so becomes a {@code float} beside one. */
    static boolean isAdaptable(Expression syntax) {
        if (syntax instanceof Expression.Infix infix) {
            return isAdaptable(infix.right()) && isAdaptable(infix.left());
        }
        return syntax instanceof Expression.Prefix prefix
                ? isAdaptable(prefix.operand())
                : syntax instanceof Expression.Numeral;
    }
}
