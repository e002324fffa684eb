package dev.vitro.kernels.caos.graph;

import dev.vitro.kernels.caos.Field;
import java.util.Map;

/**
 * What files supply before the inits run.
 *
 * @param fields the range of each loaded field's values
 */
public record Preset(Map<Field, Range> fields, boolean plainInits) {}
