package dev.vitro.runtime.gamma.engine;

import dev.vitro.kernels.gamma.plan.Plan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** The iterations from {@code first} up to {@code end} of one of a plan's generators, which are its large {@code @init}s. */
public record InitRange(int generator, long first, long end) {
    /** All that a plan's generators make. */
    public static List<InitRange> all(Plan plan) {
        List<InitRange> all = new ArrayList<>();
        for (Plan.Generator generator : plan.generators()) {
            all.add(new InitRange(all.size(), 0, generator.count()));
        }
        return all;
    }

    public static InitRange of(List<Long> numbers) {
        return new InitRange(numbers.get(0).intValue(), numbers.get(1), numbers.get(2));
    }

    /** The same iterations in their order, in as few ranges as can be. */
    public static List<InitRange> joined(List<InitRange> ranges) {
        Deque<InitRange> joined = new ArrayDeque<>();
        for (InitRange each : ranges.stream()
                .sorted(Comparator.comparingInt(InitRange::generator).thenComparingLong(InitRange::first))
                .toList()) {
            boolean follows = !joined.isEmpty()
                    && joined.getLast().generator == each.generator
                    && joined.getLast().end == each.first;
            joined.add(follows ? new InitRange(each.generator, joined.removeLast().first, each.end) : each);
        }
        return List.copyOf(joined);
    }

    /** One of some even shares of each range. */
    public static List<InitRange> share(List<InitRange> ranges, int share, int shares) {
        return ranges.stream()
                .map(each -> new InitRange(each.generator, each.cut(share, shares), each.cut(share + 1, shares)))
                .filter(each -> each.first < each.end)
                .toList();
    }

    /** The terms that some ranges give a table. */
    public static long terms(List<InitRange> ranges, Plan plan, int table) {
        long terms = 0;
        for (InitRange each : ranges) {
            terms += (each.end - each.first)
                    * plan.generators().get(each.generator).termsByTable().getOrDefault(table, 0);
        }
        return terms;
    }

    /** For {@link #of}. */
    public List<Long> numbers() {
        return List.of((long) generator, first, end);
    }

    private long cut(int share, int shares) {
        return first + (end - first) / shares * share + Math.min(share, (end - first) % shares);
    }
}
