package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;

/** The rules by which a value becomes one of another type. */
final class Conversions {
    private final Diagnostics diagnostics;

    Conversions(Diagnostics diagnostics) {
        this.diagnostics = diagnostics;
    }

    static String describe(Type type) {
        if (type instanceof Type.Enumeration) {
            return "the enum `" + type + "`";
        }
        return type == Type.Basic.INT || type == Type.Basic.LONG ? "an `int`" : "a `" + type + "`";
    }

    /** Converts where no cast is needed. The purpose completes "... needs a double". */
    Expr implicit(Expr value, Type wanted, Span span, String purpose) {
        Type found = value.type();
        boolean widens = found != Type.Basic.DIR && (wanted.isReal() || wanted == Type.Basic.INT && !found.isReal());
        if (found.equals(wanted) || widens) {
            return convert(value, wanted, span);
        }
        Diagnostic error =
                Diagnostic.error(span, purpose + " needs " + describe(wanted) + ", but this is " + describe(found));
        if (wanted == Type.Basic.DIR || found == Type.Basic.DIR) {
            throw diagnostics.error(
                    found == Type.Basic.DIR
                            ? error.withHelp("`offset(d, AXIS)` gives a direction as a number")
                            : error);
        }
        if (wanted instanceof Type.Enumeration enumeration) {
            throw diagnostics.error(error.withHelp("use one of its values, such as `"
                    + enumeration.values().get(0) + "`, or cast: `(" + wanted + ") (...)`"));
        }
        if (wanted == Type.Basic.BOOL) {
            String zero = found instanceof Type.Enumeration enumeration
                    ? enumeration.values().get(0)
                    : "0";
            throw diagnostics.error(error.withHelp("compare it, as in `... != " + zero + "`"));
        }
        throw diagnostics.error(error.withHelp("a cast drops the fraction: `(int) (...)`"));
    }

    Expr cast(Expr value, Type wanted, Span span) {
        Type found = value.type();
        if (found.equals(wanted) || found == Type.Basic.LONG && wanted == Type.Basic.INT) {
            return value;
        }
        if (found == Type.Basic.DIR || wanted == Type.Basic.DIR) {
            throw diagnostics.error(span, "no cast turns " + describe(found) + " into " + describe(wanted));
        }
        if (!(wanted instanceof Type.Enumeration enumeration)) {
            return convert(value, wanted, span);
        }
        Expr position = found == Type.Basic.LONG ? value : convert(value, Type.Basic.INT, span);
        if (position instanceof Expr.Literal literal
                && literal.value().asLong() >= 0
                && literal.value().asLong() < enumeration.values().size()) {
            return new Expr.Literal(wanted, literal.value());
        }
        return new Expr.Convert(wanted, position, span);
    }

    /** To a number or a {@code bool}. */
    static Expr convert(Expr value, Type wanted, Span span) {
        if (value.type().equals(wanted)) {
            return value;
        }
        return value instanceof Expr.Literal literal
                ? new Expr.Literal(wanted, literal.value().convertedTo(wanted))
                : new Expr.Convert(wanted, value, span);
    }

    /** A {@code bool} or an enum as an {@code int}, and any number as it is. */
    Expr number(Expr value, Span span, String purpose) {
        return value.type().isReal() || value.type() == Type.Basic.LONG
                ? value
                : implicit(value, Type.Basic.INT, span, purpose);
    }
}
