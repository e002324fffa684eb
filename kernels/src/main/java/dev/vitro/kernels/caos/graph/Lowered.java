package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Value;
import java.util.Map;
import java.util.Optional;

/** What an expression lowers to. */
sealed interface Lowered {
    record Scalar(Node node) implements Lowered {}

    /** The directions that it may be, each with the truth that it is. Exactly one holds. */
    record Directions(Map<Value.Direction, Node> cases, Optional<DirectionTable> menu) implements Lowered {
        Directions(Map<Value.Direction, Node> cases) {
            this(cases, Optional.empty());
        }
    }

    default Optional<DirectionTable> menu() {
        return Optional.empty();
    }

    default Node node() {
        return ((Scalar) this).node();
    }

    default Map<Value.Direction, Node> cases() {
        return ((Directions) this).cases();
    }
}
