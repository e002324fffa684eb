package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import java.math.BigDecimal;
import java.util.Locale;

/** Reads a value as a user types it. */
public final class ValueText {
    private static final String DECIMAL = "[+-]?(\\d+\\.?\\d*|\\.\\d+)([eE][+-]?\\d{1,9})?";

    private ValueText() {}

    static Value parse(Symbol.Parameter parameter, String typed) {
        return parse("the parameter `" + parameter.name() + "`", parameter.type(), typed);
    }

    /** @param what says in an error whose value it is */
    public static Value parse(String what, Type type, String typed) {
        String text = typed.strip();
        if (type instanceof Type.Enumeration enumeration) {
            return new Value.Int(Suggestions.positionOf(
                    text,
                    enumeration.values(),
                    () -> wrong(what, text, "one of " + String.join(", ", enumeration.values()))));
        }
        if (type == Type.Basic.BOOL) {
            return switch (text.toLowerCase(Locale.ROOT)) {
                case "true", "1" -> Value.of(true);
                case "false", "0" -> Value.of(false);
                default -> throw VitroException.refused(wrong(what, text, "true or false"));
            };
        }
        return type.isReal() ? real(what, type, text) : whole(what, text);
    }

    private static Value whole(String what, String text) {
        try {
            return new Value.Int(new BigDecimal(text).intValueExact());
        } catch (NumberFormatException | ArithmeticException notAnInt) {
            throw VitroException.refused(
                    wrong(what, text, "a whole number from " + Integer.MIN_VALUE + " to " + Integer.MAX_VALUE));
        }
    }

    private static Value real(String what, Type type, String text) {
        if (text.matches("(?i)[+-]?inf(inity)?")) {
            return new Value.Real(text.startsWith("-") ? Double.NEGATIVE_INFINITY : Double.POSITIVE_INFINITY);
        }
        if (!text.matches(DECIMAL + "[fF]?")) {
            Diagnostic error = wrong(what, text, "a number");
            throw VitroException.refused(
                    text.replace(',', '.').matches(DECIMAL) ? error.withHelp("write decimals with a point") : error);
        }
        Value value = new Value.Real(Double.parseDouble(text)).convertedTo(type);
        if (Double.isInfinite(value.asDouble())) {
            throw VitroException.refused(wrong(what, text, "a number that fits a " + type));
        }
        return value;
    }

    private static Diagnostic wrong(String what, String text, String wanted) {
        return Diagnostic.error(what + " must be " + wanted + ", not `" + text + "`");
    }
}
