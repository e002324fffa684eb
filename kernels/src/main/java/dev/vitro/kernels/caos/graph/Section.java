package dev.vitro.kernels.caos.graph;

import java.util.List;

/** New values for some fields: the flow has a result for each of these field numbers. */
public record Section(List<Integer> fields, Flow flow) {
    Section withFlow(Flow other) {
        return new Section(fields, other);
    }
}
