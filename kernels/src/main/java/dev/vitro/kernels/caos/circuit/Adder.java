package dev.vitro.kernels.caos.circuit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Sums weighted bits modulo a power of two, with a tree of full adders for each column. */
final class Adder {
    private final Wiring wiring;
    private final List<Deque<Integer>> columns = new ArrayList<>();
    private long constant;

    Adder(Wiring wiring, int width) {
        this.wiring = wiring;
        for (int column = 0; column < width; column++) {
            columns.add(new ArrayDeque<>());
        }
    }

    Adder plus(long value) {
        constant += value;
        return this;
    }

    Adder plus(BitVector number, long weight) {
        for (int bit = 0; bit < number.bits().length; bit++) {
            plusBit(number.at(bit), weight << bit);
        }
        return plus(number.base() * weight);
    }

    Adder plusProduct(BitVector a, BitVector b) {
        plus(a, b.base());
        plus(new BitVector(0, b.bits()), a.base());
        for (int i = 0; i < a.bits().length; i++) {
            for (int j = 0; j < b.bits().length && i + j < columns.size(); j++) {
                plusBit(wiring.and(a.at(i), b.at(j)), 1L << i + j);
            }
        }
        return this;
    }

    int[] total() {
        int[] total = new int[columns.size()];
        for (int column = 0; column < total.length; column++) {
            Deque<Integer> bits = columns.get(column);
            if ((constant >> column & 1) == 1) {
                bits.add(Wiring.TRUE);
            }
            while (bits.size() > 1) {
                int a = bits.poll();
                int b = bits.poll();
                int c = bits.isEmpty() ? Wiring.FALSE : bits.poll();
                bits.add(wiring.xor(wiring.xor(a, b), c));
                if (column + 1 < total.length) {
                    columns.get(column + 1).add(wiring.majority(a, b, c));
                }
            }
            total[column] = bits.isEmpty() ? Wiring.FALSE : bits.peek();
        }
        return total;
    }

    private void plusBit(int signal, long weight) {
        if (signal <= Wiring.TRUE) {
            constant += signal * weight;
        } else if (weight < 0 && weight != Long.MIN_VALUE) {
            // -w * s is w * (1 - s) - w.
            constant += weight;
            plusBit(Wiring.not(signal), -weight);
        } else {
            for (int column = 0; column < columns.size(); column++) {
                if ((weight >> column & 1) == 1) {
                    columns.get(column).add(signal);
                }
            }
        }
    }
}
