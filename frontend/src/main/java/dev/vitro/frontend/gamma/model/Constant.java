package dev.vitro.frontend.gamma.model;

import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;

/** A number or a name. Equality is identity, so 1 is not 1.0; the order is that of a run's output. */
public sealed interface Constant extends Expr.Leaf, Comparable<Constant> {
    Name FROZEN = new Name("frozen");

    record Int(long value) implements Constant {
        @Override
        public String toString() {
            return Long.toString(value);
        }
    }

    /** A finite double. */
    record Real(double value) implements Constant {
        public Real {
            value += 0.0; // -0.0 is 0.0
        }

        @Override
        public String toString() {
            return Double.toString(value).replace('E', 'e');
        }
    }

    record Name(String text) implements Constant {
        private static final Set<String> RESERVED = Set.of("when", "if", "then", "and", "or", "not", "mod", "div");

        /** Whether the text is read as this name without quotes. */
        public boolean isPlain() {
            if (text.isEmpty() || RESERVED.contains(text)) {
                return false;
            }
            int first = text.codePointAt(0);
            boolean plain = Character.isLetter(first) && Character.getType(first) != Character.UPPERCASE_LETTER;
            for (int at = 0; plain && at < text.length(); at = text.offsetByCodePoints(at, 1)) {
                plain = continuesName(text.codePointAt(at));
            }
            return plain;
        }

        private static boolean continuesName(int character) {
            return switch (Character.getType(character)) {
                case Character.NON_SPACING_MARK, Character.COMBINING_SPACING_MARK, Character.ENCLOSING_MARK -> true;
                default -> Character.isLetterOrDigit(character) || "_'?!".indexOf(character) >= 0;
            };
        }

        /** The name written between quotes, whose escapes are known to be right. */
        public static Name unquote(String quoted) {
            return new Name(quoted.substring(1, quoted.length() - 1).translateEscapes());
        }

        @Override
        public String toString() {
            return isPlain()
                    ? text
                    : '"' + text.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
        }
    }

    /** The number that the text spells, with an optional sign; nothing if it spells none, or one out of range. */
    static Optional<Constant> number(String text) {
        return number(text, Double::parseDouble);
    }

    /** The same, with a quicker reader of doubles. */
    static Optional<Constant> number(String text, ToDoubleFunction<String> reader) {
        if (!isNumeral(text)) {
            return Optional.empty();
        }
        if (text.indexOf('.') < 0 && text.indexOf('e') < 0 && text.indexOf('E') < 0) {
            try {
                return Optional.of(new Int(Long.parseLong(text)));
            } catch (NumberFormatException tooLarge) {
                return Optional.empty();
            }
        }
        double value = reader.applyAsDouble(text);
        return Double.isFinite(value) ? Optional.of(new Real(value)) : Optional.empty();
    }

    /** Whether the text has the form of a number, of any size. */
    static boolean isNumeral(String text) {
        int at = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
        int end = afterDigits(text, at);
        int digits = end - at;
        if (text.startsWith(".", end)) {
            at = end + 1;
            end = afterDigits(text, at);
            digits += end - at;
        }
        if (digits > 0 && (text.startsWith("e", end) || text.startsWith("E", end))) {
            at = end + (text.startsWith("-", end + 1) || text.startsWith("+", end + 1) ? 2 : 1);
            end = afterDigits(text, at);
            digits = end - at;
        }
        return digits > 0 && end == text.length();
    }

    private static int afterDigits(String text, int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return at;
    }

    /** Numbers by their exact values, then names by code point. 1 and 1.0 tie. */
    static int compareByValue(Constant a, Constant b) {
        if (a instanceof Name x && b instanceof Name y) {
            return compareText(x.text, y.text);
        }
        if (a instanceof Name || b instanceof Name) {
            return a instanceof Name ? 1 : -1;
        }
        if (a instanceof Int x) {
            return b instanceof Int y ? Long.compare(x.value, y.value) : compareExactly(x.value, ((Real) b).value);
        }
        return b instanceof Real y ? Double.compare(((Real) a).value, y.value) : -compareByValue(b, a);
    }

    private static int compareExactly(long whole, double real) {
        if ((double) whole != real) {
            return whole < real ? -1 : 1;
        }
        return real >= 0x1p63 ? -1 : Long.compare(whole, (long) real);
    }

    private static int compareText(String a, String b) {
        for (int at = 0; at < Math.min(a.length(), b.length()); at++) {
            if (a.charAt(at) != b.charAt(at)) {
                return Integer.compare(a.codePointAt(at), b.codePointAt(at));
            }
        }
        return Integer.compare(a.length(), b.length());
    }

    @Override
    default int compareTo(Constant other) {
        int byValue = compareByValue(this, other);
        return byValue != 0 ? byValue : Boolean.compare(this instanceof Real, other instanceof Real);
    }
}
