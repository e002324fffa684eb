package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Field;
import java.util.Map;
import java.util.Set;

/**
 * What files supply before the inits run.
 *
 * @param fields the range of each loaded field's values
 */
public record Preset(Map<Field, Range> fields, Set<Symbol.Global> globals, boolean plainInits) {
    public static final Preset NOTHING = new Preset(Map.of(), Set.of(), true);
}
