package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Map;

/** What an expression lowers to. {@link Choices} says when a direction is which. */
sealed interface Lowered permits Lowered.Scalar, Lowered.Cases, Lowered.Offsets, DirectionTable {
    record Scalar(Node node) implements Lowered {}

    /** The few directions that it may be, each with the truth that it is. Exactly one holds. */
    record Cases(Map<Value.Direction, Node> truths) implements Lowered {}

    /** A direction of too many possible values to list unless a selector needs that. The span is where it was made. */
    record Offsets(List<Node> nodes, List<Range> ranges, Span span) implements Lowered {}

    default Node node() {
        return ((Scalar) this).node();
    }
}
