package dev.vitro.frontend.caos.model;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * What a user changes for one run.
 *
 * @param parameters each parameter's name, and its value as typed
 * @param extents all of them, in the order of the axes
 */
public record Overrides(
        Map<String, String> parameters, Optional<List<Integer>> extents, OptionalInt timesteps, long seed) {
    public static final Overrides NONE = new Overrides(Map.of(), Optional.empty(), OptionalInt.empty(), 0);
}
