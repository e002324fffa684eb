package dev.vitro.frontend.caos.model;

/** The functions of C's maths library that Java's lacks, good to about 13 digits. */
final class SpecialFunctions {
    private static final double LOG_2 = 0x1.62e42fefa39efp-1;
    private static final double ROOT_PI = Math.sqrt(Math.PI);

    /** Beyond this, the square of an argument swamps 1. */
    private static final double HUGE = 0x1p28;

    /** From here up, Stirling's series is exact to a double's precision. */
    private static final int STIRLING_FROM = 20;

    private SpecialFunctions() {}

    static double log2(double x) {
        if (!(x > 0 && Double.isFinite(x))) {
            return StrictMath.log(x);
        }
        int exponent = x > 0.5 && x < 2 ? 0 : (int) logb(x);
        return exponent + StrictMath.log(Math.scalb(x, -exponent)) / LOG_2;
    }

    static double logb(double x) {
        if (x == 0 || !Double.isFinite(x)) {
            return StrictMath.log(Math.abs(x));
        }
        return Math.abs(x) < Double.MIN_NORMAL ? Math.getExponent(x * 0x1p54) - 54 : Math.getExponent(x);
    }

    /** Halves go away from zero. */
    static double round(double x) {
        double whole = Math.floor(Math.abs(x));
        return Math.copySign(Math.abs(x) - whole >= 0.5 ? whole + 1 : whole, x);
    }

    static double asinh(double x) {
        double a = Math.abs(x);
        return Math.copySign(
                a > HUGE ? StrictMath.log(a) + LOG_2 : StrictMath.log1p(a + a * a / (1 + Math.sqrt(1 + a * a))), x);
    }

    static double acosh(double x) {
        if (x < 1) {
            return Double.NaN;
        }
        return x > HUGE ? StrictMath.log(x) + LOG_2 : StrictMath.log1p(x - 1 + Math.sqrt((x - 1) * (x + 1)));
    }

    static double atanh(double x) {
        double a = Math.abs(x);
        return Math.copySign(StrictMath.log1p(2 * a / (1 - a)) / 2, x);
    }

    static double erf(double x) {
        if (Math.abs(x) >= 1) {
            return Math.copySign(1 - erfc(Math.abs(x)), x);
        }
        double series = 1;
        for (int odd = 61; odd > 1; odd -= 2) {
            series = 1 + series * 2 * x * x / odd;
        }
        return 2 / ROOT_PI * x * StrictMath.exp(-x * x) * series;
    }

    /** By Laplace's continued fraction in the tail. */
    static double erfc(double x) {
        if (!(x >= 1)) {
            return 1 - erf(x);
        }
        double fraction = x;
        for (int k = 250; k > 0; k--) {
            fraction = x + k / 2.0 / fraction;
        }
        return StrictMath.exp(-x * x) / ROOT_PI / fraction;
    }

    static double gamma(double x) {
        boolean whole = x == Math.rint(x);
        if (x <= 0) {
            return x == 0 ? 1 / x : whole ? Double.NaN : Math.PI / (sinPi(x) * gamma(1 - x));
        }
        if (x > 172) {
            return Double.POSITIVE_INFINITY;
        }
        double product = 1;
        if (whole) {
            for (int factor = 2; factor < x; factor++) {
                product *= factor;
            }
            return product;
        }
        double z = x;
        for (; z < STIRLING_FROM; z++) {
            product *= z;
        }
        double root = StrictMath.pow(z, (z - 0.5) / 2);
        return root * StrictMath.exp(-z) * root * Math.sqrt(2 * Math.PI) * StrictMath.exp(stirlingTail(z)) / product;
    }

    static double logGamma(double x) {
        if (Double.isInfinite(x)) {
            return Double.POSITIVE_INFINITY;
        }
        if (x <= 0) {
            return StrictMath.log(Math.PI / Math.abs(sinPi(x))) - logGamma(1 - x);
        }
        return x < STIRLING_FROM
                ? StrictMath.log(gamma(x))
                : (x - 0.5) * StrictMath.log(x) - x + StrictMath.log(2 * Math.PI) / 2 + stirlingTail(x);
    }

    private static double stirlingTail(double z) {
        double s = 1 / (z * z);
        return (1.0 / 12 - s * (1.0 / 360 - s * (1.0 / 1260 - s * (1.0 / 1680 - s / 1188)))) / z;
    }

    private static double sinPi(double x) {
        double whole = Math.rint(x);
        return StrictMath.sin(Math.PI * (x - whole)) * (whole % 2 == 0 ? 1 : -1);
    }
}
