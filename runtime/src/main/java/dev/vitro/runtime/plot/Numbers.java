package dev.vitro.runtime.plot;

import dev.vitro.runtime.format.TableWriter;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Locale;

/** Numbers as labels show them. */
public final class Numbers {
    private static final int DIGITS = 4;

    private Numbers() {}

    /** Whole numbers in full, and others to four digits. */
    public static String brief(double value) {
        return value == Math.rint(value) && Math.abs(value) < 1e15
                ? String.format(Locale.ROOT, "%,d", (long) value)
                : rounded(value, DIGITS);
    }

    /** To some significant digits, with an exponent if the number is very large or small. */
    public static String rounded(double value, int digits) {
        if (!Double.isFinite(value)) {
            return TableWriter.spell(value);
        }
        BigDecimal rounded = new BigDecimal(value, new MathContext(digits)).stripTrailingZeros();
        int exponent = rounded.precision() - rounded.scale() - 1;
        return exponent >= -4 && exponent < 6
                ? rounded.toPlainString()
                : rounded.movePointLeft(exponent).stripTrailingZeros().toPlainString() + "e" + exponent;
    }
}
