package dev.vitro.bench;

import java.math.BigInteger;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** What a Gamma benchmark must end with, worked out without rewriting, and the number that its CHR version prints. */
record FinalMemory(List<String> terms, long printedByChr) {
    static FinalMemory max(int n) {
        return only(scrambled(n).max().orElseThrow());
    }

    static FinalMemory gcd(int n) {
        return only(BigInteger.valueOf(5L * n + 3).gcd(BigInteger.valueOf(5)).longValue());
    }

    static FinalMemory histogram(int n) {
        int[] counts = new int[10007];
        scrambled(n).forEach(value -> counts[(int) (value % counts.length)]++);
        return counted(IntStream.range(0, counts.length)
                .filter(key -> counts[key] > 0)
                .mapToObj(key -> "occ[" + key + ", " + counts[key] + "]"));
    }

    static FinalMemory primes(int n) {
        return counted(IntStream.rangeClosed(2, n)
                .filter(candidate -> IntStream.rangeClosed(2, (int) Math.sqrt(candidate))
                        .noneMatch(divisor -> candidate % divisor == 0))
                .mapToObj(Integer::toString));
    }

    static FinalMemory sort(int n) {
        long[] ascending = LongStream.rangeClosed(1, n)
                .map(i -> i * i * 48271 % 1000003)
                .sorted()
                .toArray();
        return new FinalMemory(
                IntStream.rangeClosed(1, n)
                        .mapToObj(i -> "at[" + i + ", " + ascending[n - i] + ", t]")
                        .toList(),
                ascending[n - 1]);
    }

    static FinalMemory labels(int n) {
        BitSet reached = new BitSet();
        Deque<Long> pending = new ArrayDeque<>(List.of(0L));
        while (!pending.isEmpty()) {
            long node = pending.pop();
            if (!reached.get((int) node)) {
                reached.set((int) node);
                pending.addAll(List.of((node * node + 1) % n, (node * 48271 + 11) % n));
            }
        }
        return new FinalMemory(
                List.of("active[count]", "reached[" + reached.cardinality() + "]"), reached.cardinality());
    }

    private static LongStream scrambled(int n) {
        return LongStream.rangeClosed(1, n).map(i -> i * 48271 % Integer.MAX_VALUE);
    }

    private static FinalMemory only(long number) {
        return new FinalMemory(List.of("" + number), number);
    }

    private static FinalMemory counted(Stream<String> terms) {
        List<String> all = terms.toList();
        return new FinalMemory(all, all.size());
    }
}
