package dev.vitro.kernels.caos.circuit;

/** An integer in a circuit: {@code base} plus the unsigned number that the signals spell, least significant first. */
record BitVector(long base, int[] bits) {

    static BitVector bit(int signal) {
        return new BitVector(0, new int[] {signal});
    }

    int at(int bit) {
        return bit < bits.length ? bits[bit] : Wiring.FALSE;
    }
}
