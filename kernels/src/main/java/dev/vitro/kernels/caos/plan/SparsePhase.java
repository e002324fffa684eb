package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.caos.graph.Section;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * One sweep of the awake tiles, which writes the other copy of some planes.
 *
 * @param section absent if the planes are only copied, so that they end the time step where the {@link Layout} has them
 * @param swapped the planes whose values have moved to the other copy since the time step began
 */
public record SparsePhase(int number, Optional<Section> section, List<Plane> planes, Set<Plane> swapped) {
    /** Those of a time step. */
    static List<SparsePhase> of(List<Section> sections, Layout layout) {
        List<SparsePhase> phases = new ArrayList<>();
        Set<Plane> swapped = new HashSet<>();
        for (Section section : sections) {
            List<Plane> written = layout.planes().stream()
                    .filter(plane -> section.fields().contains(plane.field()))
                    .toList();
            phases.add(new SparsePhase(phases.size(), Optional.of(section), written, Set.copyOf(swapped)));
            for (Plane plane : written) {
                if (!swapped.remove(plane)) {
                    swapped.add(plane);
                }
            }
        }
        List<Plane> misplaced = layout.planes().stream()
                .filter(plane -> swapped.contains(plane) == (layout.offset(plane, 0, 0) == layout.offset(plane, 1, 0)))
                .toList();
        if (!misplaced.isEmpty()) {
            phases.add(new SparsePhase(phases.size(), Optional.empty(), misplaced, swapped));
        }
        return phases;
    }

    /** The byte at which the copy starts that this phase writes, in a time step that began at this parity. */
    public long target(Layout layout, Plane plane, int parity) {
        long first = layout.offset(plane, parity, 0);
        return swapped.contains(plane) ? first : layout.otherOffset(plane, first);
    }

    public String kernel() {
        return "vitro_sparse_" + number;
    }
}
