package dev.vitro.viewer.play;

import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.caos.picture.Swatch;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * The fields of a grid as they are drawn at one moment. A grid of one axis has time as its second.
 *
 * @param rows how many of the rows have values yet
 */
public record GridState(GridState.Outline outline, int rows, IntFunction<Cells> fields, AgentMarks agents) {
    /**
     * @param names those of the fields
     * @param shown the one that is seen until the user chooses another
     */
    public record Outline(Axes axes, List<String> names, Optional<String> shown, List<Swatch> kinds) {
        /** The field of this name or, if there is none, the one that is shown first. */
        public int numberOf(String name) {
            return Math.max(0, names.indexOf(names.contains(name) ? name : shown.orElse(name)));
        }
    }

    static GridState of(Outline outline, IntFunction<Cells> fields, AgentMarks agents) {
        return new GridState(outline, outline.axes().get(1).extent(), fields, agents);
    }
}
