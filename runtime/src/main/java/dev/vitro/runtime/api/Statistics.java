package dev.vitro.runtime.api;

import java.util.List;
import java.util.Map;

/**
 * How far a {@link Solution} has got, and where it runs.
 *
 * @param schedule empty on the reference engine
 * @param parts among how many devices the terms are shared
 * @param rounds the scheduler's steps
 * @param terms by the tables that hold them, such as {@code edge[_, _]}; {@code _} stands for any other relation
 */
public record Statistics(
        String device, String schedule, int parts, long rounds, List<Rule> rules, Map<String, Long> terms) {
    /** @param label what traces call it, such as {@code line 7} */
    public record Rule(String label, String text, long reactions) {}
}
