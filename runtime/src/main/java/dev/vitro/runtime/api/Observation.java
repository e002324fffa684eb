package dev.vitro.runtime.api;

import java.util.List;

/**
 * A row of an {@code observe} table.
 *
 * @param table the observer's name
 * @param values one for each of {@code names}: a {@link Long} for an integer, a {@code bool} or an enum value's
 *     position, else a {@link Double}, which is NaN where there were no agents to average
 */
public record Observation(String table, int timestep, List<String> names, List<Number> values) {
    public Number value(String name) {
        return values.get(Model.positionOf("entry", name, names));
    }
}
