package dev.vitro.runtime.format.gis;

import dev.vitro.runtime.format.NpyType;
import java.util.Optional;
import java.util.function.ObjIntConsumer;

/**
 * A raster that is to be written.
 *
 * @param rows fills an array with the row of a number, with NaN for no data
 */
public record RasterBand(
        int width, int height, NpyType type, Optional<Georeference> georeference, ObjIntConsumer<double[]> rows) {}
