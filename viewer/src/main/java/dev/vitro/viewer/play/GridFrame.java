package dev.vitro.viewer.play;

import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Cells;
import java.util.List;
import java.util.function.IntFunction;

/**
 * The fields of a grid as they are drawn at one moment. A grid of one axis has time as its second.
 *
 * @param rows how many of the rows have values yet
 */
public record GridFrame(GridFrame.Outline outline, int rows, IntFunction<Cells> fields, AgentMarks agents) {
    /** The names of the fields, and of the kinds of agent. */
    public record Outline(Axes axes, List<String> names, List<String> kinds) {}

    static GridFrame of(Outline outline, IntFunction<Cells> fields, AgentMarks agents) {
        return new GridFrame(outline, outline.axes().get(1).extent(), fields, agents);
    }
}
