package dev.vitro.runtime.caos.picture;

import dev.vitro.runtime.plot.Interval;
import java.nio.FloatBuffer;

/** A value for each pixel of a region, row after row, and its {@link AgentMarks}. */
public record Raster(Region region, FloatBuffer values, byte[] marks) {
    public Raster(Region region, FloatBuffer values) {
        this(region, values, new byte[0]);
    }

    public Raster with(AgentMarks agents) {
        return new Raster(region, values, agents.in(region));
    }

    /** Of the values that are finite. */
    public Interval range() {
        float least = Float.POSITIVE_INFINITY;
        float greatest = Float.NEGATIVE_INFINITY;
        for (int pixel = 0; pixel < values.limit(); pixel++) {
            float value = values.get(pixel);
            if ((value < least || value > greatest) && Float.isFinite(value)) {
                least = Math.min(least, value);
                greatest = Math.max(greatest, value);
            }
        }
        return new Interval(least, greatest);
    }
}
