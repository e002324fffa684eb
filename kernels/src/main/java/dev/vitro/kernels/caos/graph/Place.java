package dev.vitro.kernels.caos.graph;

import dev.vitro.kernels.caos.RandomStream;
import java.util.ArrayList;
import java.util.List;

/**
 * The place of a draw, as {@link RandomStream#place} defines it. The turns of unrolled loops are folded into {@code
 * known}. From the first rolled loop on, the kernel takes them in, so rolling a loop does not change its draws.
 */
record Place(long known, List<Node> turns) {
    static Place of(int site, List<Node> turns) {
        List<Integer> known = new ArrayList<>();
        while (known.size() < turns.size() && turns.get(known.size()).isConstant()) {
            known.add((int) turns.get(known.size()).range().lo());
        }
        return new Place(RandomStream.place(site, known), List.copyOf(turns.subList(known.size(), turns.size())));
    }

    /** The operands of a draw that has one of its own. */
    List<Node> after(Node first) {
        List<Node> operands = new ArrayList<>(turns);
        operands.add(0, first);
        return operands;
    }
}
