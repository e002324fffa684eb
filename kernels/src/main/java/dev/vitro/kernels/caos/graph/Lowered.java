package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Value;
import java.util.Map;

/** What an expression lowers to. */
sealed interface Lowered {
    record Scalar(Node node) implements Lowered {}

    /** The directions that it may be, each with the truth that it is. Exactly one holds. */
    record Directions(Map<Value.Direction, Node> cases) implements Lowered {}

    default Node node() {
        return ((Scalar) this).node();
    }

    default Map<Value.Direction, Node> cases() {
        return ((Directions) this).cases();
    }
}
