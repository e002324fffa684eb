package dev.vitro.runtime.gamma;

import dev.vitro.kernels.gamma.plan.Plan;
import java.util.ArrayList;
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

    private long cut(int share, int shares) {
        return first + (end - first) / shares * share + Math.min(share, (end - first) % shares);
    }
}
