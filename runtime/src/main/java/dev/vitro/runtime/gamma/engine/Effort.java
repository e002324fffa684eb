package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * What devices have spent on a run.
 *
 * @param waits how often the host waited for one
 * @param probes the rows that each rule's searches have looked at, by its place in the program's text
 * @param plans each rule's searches in words, as they were last planned
 */
public record Effort(long launches, long waits, Map<Span, Long> probes, Map<Span, List<String>> plans) {
    static final Effort NONE = new Effort(0, 0, Map.of(), Map.of());

    /** Adds up counts that go by a plan's reactions. */
    public static Map<Span, Long> byRule(Plan plan, long[] byReaction) {
        Map<Span, Long> byRule = new LinkedHashMap<>();
        for (Reaction reaction : plan.reactions()) {
            byRule.merge(reaction.source().span(), byReaction[reaction.number()], Long::sum);
        }
        return byRule;
    }

    Effort plus(Effort other) {
        Map<Span, Long> both = new HashMap<>(probes);
        other.probes.forEach((rule, count) -> both.merge(rule, count, Long::sum));
        Map<Span, List<String>> latest = new HashMap<>(plans);
        latest.putAll(other.plans);
        return new Effort(launches + other.launches, waits + other.waits, both, latest);
    }
}
