package dev.vitro.kernels.caos.plan;

import java.util.ArrayList;
import java.util.List;

/** Equal boxes that cover any block of a plan, from its aligned start. They are numbered with the first axis fastest. */
public record TileGrid(List<Integer> sides, List<Integer> counts) {
    static TileGrid of(Plan plan, List<Integer> sides) {
        List<Integer> counts = new ArrayList<>();
        for (int extent : plan.partition().largest()) {
            int axis = counts.size();
            int misalignment = axis == 0 && plan.partition().parts().get(0) > 1 ? plan.tileAlignment() - 1 : 0;
            counts.add((extent + misalignment - 1) / sides.get(axis) + 1);
        }
        return new TileGrid(List.copyOf(sides), counts);
    }

    public long count() {
        return product(counts);
    }

    /** A line is the boxes that differ only along the first axis. */
    public long lines() {
        return count() / counts.get(0);
    }

    long cellsEach() {
        return product(sides);
    }

    private static long product(List<Integer> factors) {
        return factors.stream().mapToLong(factor -> factor).reduce(1, Math::multiplyExact);
    }
}
