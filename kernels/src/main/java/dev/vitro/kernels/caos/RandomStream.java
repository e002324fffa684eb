package dev.vitro.kernels.caos;

import dev.vitro.frontend.caos.model.Type;
import java.util.List;

/**
 * The definition of CAOS's random draws, which {@code philox.cl} and {@code draws.cl} follow bit for bit.
 *
 * <p>The generator is Philox4x32-7 (Salmon, Moraes, Dror and Shaw, 2011). Its key comes from the seed and the draw's
 * place, and its counter from the cell and the time step. Chances and picks are bit-sliced: each output word holds one
 * binary digit of the draws of 32 neighbouring cells, most significant first, so a kernel stops generating as soon as
 * its cells' outcomes are settled. {@code random()} takes a whole word for each cell.
 *
 * <p>A cell is given by its position, counted from 0 along each axis.
 */
public final class RandomStream {
    /** The binary digits of a sliced draw. */
    public static final int DIGITS = 30;

    /** The binary digits of a uniform {@code float}. */
    public static final int FLOAT_DIGITS = 24;

    /** Folds the positions along the third and later axes into one counter word. */
    public static final int DEEP_MULTIPLIER = 0x2C9277B5;

    private static final int ROUNDS = 7;

    private final long key;

    public RandomStream(long seed) {
        key = mix(seed);
    }

    /** What a kernel combines with a place, by exclusive or, to get Philox's key. */
    public long key() {
        return key;
    }

    /** The place of a draw, from its site and the turns of the loops around it, outermost first and from 0. */
    public static long place(int site, List<Integer> turns) {
        long place = mix(~site);
        for (int turn : turns) {
            place = mix(place + turn);
        }
        return place;
    }

    /** The place of the first or second whole word of a draw, apart from the sliced digits of the same place. */
    public static long wordPlace(long place, int word) {
        return mix(~place + word);
    }

    /** Whether {@code with (probability)} runs. */
    public boolean chance(long place, int[] cell, int timestep, double probability) {
        return sliced(place, cell, timestep) < (int) (probability * (1 << DIGITS));
    }

    /** Which of {@code count} members {@code forone} or {@code choose} takes. */
    public int pick(long place, int[] cell, int timestep, int count) {
        return (int) ((long) sliced(place, cell, timestep) * count >> DIGITS);
    }

    public double uniform(long place, int[] cell, int timestep) {
        return uniform(place, cell, timestep, Type.Basic.DOUBLE);
    }

    public double normal(long place, int[] cell, int timestep) {
        return normal(place, cell, timestep, Type.Basic.DOUBLE);
    }

    /** A {@code float} takes only the digits that it can hold, since rounding could give 1. */
    public double uniform(long place, int[] cell, int timestep, Type type) {
        long word = word(wordPlace(place, 0), cell, timestep);
        return type == Type.Basic.FLOAT ? (word >> Integer.SIZE - FLOAT_DIGITS) * 0x1p-24 : word * 0x1p-32;
    }

    public double normal(long place, int[] cell, int timestep, Type type) {
        return normal(word(wordPlace(place, 0), cell, timestep), word(wordPlace(place, 1), cell, timestep), type);
    }

    static double normal(long first, long second, Type type) {
        return type == Type.Basic.FLOAT ? floatNormal(first, second) : normal(first, second);
    }

    /** The transform below without division or root, which devices may round differently for a {@code float}. */
    private static float floatNormal(long first, long second) {
        int bits = Float.floatToRawIntBits(((first >> 1) + 0.5f) * 0x1p-31f);
        int exponent = (bits - 0x3F3504F3) >> 23;
        float t = Float.intBitsToFloat(bits - (exponent << 23)) - 1;
        float series = 0;
        for (int k = 16; k > 0; k--) {
            series = 1f / k - t * series;
        }
        float square = -2 * (t * series + exponent * 0x1.62e43p-1f);
        float inverseRoot = Float.intBitsToFloat(0x5F3759DF - (Float.floatToRawIntBits(square) >>> 1));
        for (int step = 0; step < 3; step++) {
            inverseRoot = inverseRoot * (1.5f - 0.5f * square * inverseRoot * inverseRoot);
        }
        float angle = ((second >> 8) - 0x800000 + 0.5f) * 0x1.921fb6p-23f;
        float sine = 1;
        for (int k = 10; k > 0; k -= 2) {
            sine = 1 - sine * (angle * angle) * (1f / (k * (k + 1)));
        }
        return square * inverseRoot * (angle * sine);
    }

    /** Box and Muller's transform, with series in place of the library's functions so that every device agrees. */
    static double normal(long first, long second) {
        long bits = Double.doubleToRawLongBits((first + 0.5) * 0x1p-32);
        long exponent = (bits - 0x3FE6A09E667F3BCDL) >> 52;
        double mantissa = Double.longBitsToDouble(bits - (exponent << 52));
        double s = (mantissa - 1) / (mantissa + 1);
        double series = 0;
        for (int k = 15; k > 0; k -= 2) {
            series = series * (s * s) + 1.0 / k;
        }
        double logarithm = 2 * s * series + exponent * 0x1.62e42fefa39efp-1;
        double angle = ((second + 0.5) * 0x1p-32 - 0.5) * Math.PI;
        double sine = 1;
        for (int k = 16; k > 0; k -= 2) {
            sine = 1 - sine * (angle * angle) * (1.0 / (k * (k + 1)));
        }
        return Math.sqrt(-2 * logarithm) * (angle * sine);
    }

    private int sliced(long place, int[] cell, int timestep) {
        int digits = 0;
        for (int block = 0; block < 8; block++) {
            for (int word : generate(place, cell[0] >> 5, cell, timestep, block)) {
                digits = digits << 1 | word >>> cell[0] & 1;
            }
        }
        return digits >>> (32 - DIGITS);
    }

    /** Sixteen cells share four counters, laid out so that a vector of four needs no shuffle. */
    private long word(long place, int[] cell, int timestep) {
        int x = cell[0];
        return Integer.toUnsignedLong(generate(place, (x >> 4) * 4 + (x & 3), cell, timestep, 0)[x >> 2 & 3]);
    }

    private int[] generate(long place, int group, int[] cell, int timestep, int block) {
        int deep = 0;
        for (int axis = cell.length - 1; axis >= 2; axis--) {
            deep = deep * DEEP_MULTIPLIER + cell[axis];
        }
        return philox(new int[] {group, cell.length > 1 ? cell[1] : 0, timestep, deep << 3 | block}, key ^ place);
    }

    static int[] philox(int[] counter, long key) {
        int a = counter[0];
        int b = counter[1];
        int c = counter[2];
        int d = counter[3];
        for (int round = 0; round < ROUNDS; round++) {
            long first = Integer.toUnsignedLong(a) * 0xD2511F53L;
            long second = Integer.toUnsignedLong(c) * 0xCD9E8D57L;
            a = (int) (second >>> 32) ^ b ^ ((int) key + round * 0x9E3779B9);
            b = (int) second;
            c = (int) (first >>> 32) ^ d ^ ((int) (key >>> 32) + round * 0xBB67AE85);
            d = (int) first;
        }
        return new int[] {a, b, c, d};
    }

    /** SplitMix64's output function. */
    static long mix(long value) {
        long z = value + 0x9E3779B97F4A7C15L;
        z = (z ^ z >>> 30) * 0xBF58476D1CE4E5B9L;
        z = (z ^ z >>> 27) * 0x94D049BB133111EBL;
        return z ^ z >>> 31;
    }
}
