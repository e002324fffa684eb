package dev.vitro.kernels.caos.circuit;

/** An integer in a circuit: {@code base} plus the unsigned number that the signals spell, least significant first. */
record Binary(long base, int[] bits) {

    static Binary bit(int signal) {
        return new Binary(0, new int[] {signal});
    }

    int at(int bit) {
        return bit < bits.length ? bits[bit] : Wiring.FALSE;
    }
}
