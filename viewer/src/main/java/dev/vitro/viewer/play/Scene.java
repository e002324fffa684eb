package dev.vitro.viewer.play;

import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.picture.Palette;
import dev.vitro.runtime.caos.picture.Raster;
import dev.vitro.runtime.plot.Chart;
import dev.vitro.runtime.plot.Trace;
import java.util.List;
import java.util.Optional;

/** All that the window draws of a subject at one moment. It never changes, so it passes between threads. */
public sealed interface Scene {
    /**
     * @param raster absent if none of the grid is in view
     * @param pointed the coordinates and the values of the cell under the pointer, or nothing
     */
    record Grid(
            GridState.Outline outline,
            int field,
            Box slice,
            Palette palette,
            Optional<Raster> raster,
            String pointed,
            List<Chart> observations,
            boolean showsAgents,
            boolean recording)
            implements Scene {
        public String fieldName() {
            return outline.names().get(field);
        }
    }

    /** Gamma's memory. The lines run over the number of reactions. */
    record Solution(List<Trace.Line> terms, List<Trace.Line> reactions, long size, List<String> sample)
            implements Scene {}
}
