package dev.vitro.kernels.caos;

import dev.vitro.frontend.caos.model.Type;
import java.util.function.LongUnaryOperator;

/**
 * The draws of code that meets agents, which {@code agents.cl} follows bit for bit. Agents do not lie side by side as
 * cells do, so they cannot share the blocks of the {@link RandomStream}. Each place, time step and salt seeds a
 * SplitMix64 sequence (Steele, Lea and Flood, 2014), and whoever draws takes the term at its own number.
 *
 * @param drawer an agent's identity, or {@link #drawerAt} a cell
 * @param salt stands for the turns of the enclosing loops that visit or spawn agents
 */
public record AgentStream(long key, long drawer, int timestep, int salt) {
    /** Folds a cell's position into one number. */
    public static final long AXIS_MULTIPLIER = 0x5851F42D4C957F2DL;

    /** Folds the turns of nested loops into one salt. */
    public static final int SALT_MULTIPLIER = 0x9E3779B1;

    /** The cells that a sequential {@code claim any} tries at random, before it draws among the empty ones. */
    public static final int CLAIM_TRIES = 32;

    public static long drawerAt(int[] cell) {
        long drawer = 0;
        for (int axis = cell.length - 1; axis >= 0; axis--) {
            drawer = drawer * AXIS_MULTIPLIER + cell[axis];
        }
        return drawer;
    }

    /**
     * The image of an index under a random permutation of those below a size: a Feistel network with cycle walking,
     * and a rotation that makes each image equally likely.
     */
    public static long shuffled(long index, long size, LongUnaryOperator bits) {
        int half = Math.max(4, (Long.SIZE - Long.numberOfLeadingZeros(size - 1) + 1) / 2);
        long mask = (1L << half) - 1;
        long image = index;
        do {
            long left = image >>> half;
            long right = image & mask;
            for (long round = 0; round < 6; round++) {
                long mixed = left ^ bits.applyAsLong(round << 32 | right) & mask;
                left = right;
                right = mixed;
            }
            image = left << half | right;
        } while (image >= size);
        return (image + Long.remainderUnsigned(bits.applyAsLong(-1), size)) % size;
    }

    /** Different drawers never get the same bits. */
    public long bits(long place) {
        long sequence = RandomStream.mix((key ^ place) + ((long) timestep << 32 | Integer.toUnsignedLong(salt)));
        return RandomStream.mix(sequence + drawer * 0x9E3779B97F4A7C15L);
    }

    /** A whole number of {@link RandomStream#DIGITS} bits. */
    public int digits(long place) {
        return (int) (bits(place) >>> Long.SIZE - RandomStream.DIGITS);
    }

    public double uniform(long place, Type type) {
        int digits = type == Type.Basic.FLOAT ? RandomStream.FLOAT_DIGITS : RandomStream.DIGITS;
        return (double) (bits(place) >>> Long.SIZE - digits) / (1 << digits);
    }

    public double normal(long place, Type type) {
        return RandomStream.normal(bits(place) >>> 32, bits(place) & 0xFFFFFFFFL, type);
    }
}
