package dev.vitro.viewer.play;

import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Lattice;
import dev.vitro.runtime.plot.Area;
import java.util.Map;
import java.util.Optional;

/**
 * What the window wants to see of a grid. It may be out of date, as the program can change under it.
 *
 * @param field by name; if there is none such, the program's choice
 * @param depths the position along each axis past the second; by default the middle
 * @param density the pixels in a unit of the window's coordinates
 */
public record Look(
        String field,
        Map<Integer, Integer> depths,
        Camera camera,
        Area stage,
        float density,
        Optional<Lattice.Spot> pointer) {

    Box slice(Axes axes) {
        Box slice = axes.slice(2, Optional.empty());
        for (int axis = 2; axis < axes.rank(); axis++) {
            int depth = depths.getOrDefault(axis, slice.start(axis));
            slice = slice.along(axis, Math.max(0, Math.min(depth, axes.get(axis).extent() - 1)), 1);
        }
        return slice;
    }
}
