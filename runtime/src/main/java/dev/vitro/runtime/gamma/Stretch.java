package dev.vitro.runtime.gamma;

import dev.vitro.kernels.gamma.plan.Plan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.List;

/** The places from {@code first} up to {@code end} of one of a plan's generators. */
public record Stretch(int generator, long first, long end) {
    /** All that a plan's generators make. */
    public static List<Stretch> all(Plan plan) {
        List<Stretch> all = new ArrayList<>();
        for (Plan.Generator generator : plan.generators()) {
            all.add(new Stretch(all.size(), 0, generator.count()));
        }
        return all;
    }

    public static Stretch of(List<Long> numbers) {
        return new Stretch(numbers.get(0).intValue(), numbers.get(1), numbers.get(2));
    }

    /** The same places in their order, in as few stretches as can be. */
    public static List<Stretch> joined(List<Stretch> stretches) {
        Deque<Stretch> joined = new ArrayDeque<>();
        for (Stretch each : stretches.stream()
                .sorted(Comparator.comparingInt(Stretch::generator).thenComparingLong(Stretch::first))
                .toList()) {
            boolean follows = !joined.isEmpty()
                    && joined.getLast().generator == each.generator
                    && joined.getLast().end == each.first;
            joined.add(follows ? new Stretch(each.generator, joined.removeLast().first, each.end) : each);
        }
        return List.copyOf(joined);
    }

    /** One of some even shares of each stretch. */
    public static List<Stretch> share(List<Stretch> stretches, int share, int shares) {
        return stretches.stream()
                .map(each -> new Stretch(each.generator, each.cut(share, shares), each.cut(share + 1, shares)))
                .filter(each -> each.first < each.end)
                .toList();
    }

    /** The terms that some stretches give a table. */
    public static long terms(List<Stretch> stretches, Plan plan, int table) {
        long terms = 0;
        for (Stretch each : stretches) {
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
