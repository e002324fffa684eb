package dev.vitro.runtime.caos.picture;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import java.nio.FloatBuffer;
import java.util.Arrays;

/**
 * Gathers the cells under each pixel into one value, in such a way that a single cell still shows. Of more than two
 * states, the last one present wins. Anything else is shown halfway between its mean and the middle of its extremes.
 */
public final class Pooling {
    private static final int BAND = 1 << 18;

    private interface CellAction {
        void accept(int pixel, float value);
    }

    private final Region region;
    private final float[] least;
    private final float[] greatest;
    private final float[] sum;

    public Pooling(Region region) {
        this.region = region;
        sum = new float[region.width() * region.height()];
        // A pixel of one cell needs only the sum, which saves two thirds of the memory.
        least = new float[region.shift() == 0 ? 0 : sum.length];
        greatest = new float[least.length];
        Arrays.fill(least, Float.POSITIVE_INFINITY);
        Arrays.fill(greatest, Float.NEGATIVE_INFINITY);
    }

    static Raster of(Cells cells, Region region) {
        Pooling pooling = new Pooling(region);
        eachCell(cells, region, (pixel, value) -> pooling.add(pixel, value, value, value));
        return pooling.finish(cells.type());
    }

    /** Pools each channel as a number, in bands of rows so that little memory is needed. */
    static Raster ofColours(Cells cells, Region region) {
        float[] colours = new float[region.width() * region.height()];
        Box box = region.box();
        long band = Math.max(1, BAND / region.width());
        for (long top = 0; top < region.height(); top += band) {
            int start = (int) (box.start(1) + (top << region.shift()));
            Region part = new Region(
                    box.along(1, start, (int) Math.min(band << region.shift(), box.end(1) - start)), region.shift());
            Pooling[] channels = {new Pooling(part), new Pooling(part), new Pooling(part)};
            eachCell(cells, part, (pixel, colour) -> {
                for (int channel = 0; channel < channels.length; channel++) {
                    float level = (int) colour >> Byte.SIZE * channel & 0xff;
                    channels[channel].add(pixel, level, level, level);
                }
            });
            for (int channel = 0; channel < channels.length; channel++) {
                float[] levels =
                        channels[channel].finish(Type.Basic.INT).values().array();
                for (int pixel = 0; pixel < levels.length; pixel++) {
                    colours[(int) top * region.width() + pixel] += Math.round(levels[pixel]) << Byte.SIZE * channel;
                }
            }
        }
        return new Raster(region, FloatBuffer.wrap(colours));
    }

    private static void eachCell(Cells cells, Region region, CellAction action) {
        Box box = region.box();
        int shift = region.shift();
        double[] values = new double[0];
        for (Box part : cells.parts(box)) {
            values = values.length < part.cells() ? new double[(int) part.cells()] : values;
            cells.read(part, values);
            int first = part.start(0) - box.start(0);
            int count = part.extent(0);
            for (int y = 0; y < part.extent(1); y++) {
                int row = (part.start(1) + y - box.start(1) >> shift) * region.width();
                for (int i = 0; i < count; i++) {
                    action.accept(row + (first + i >> shift), (float) values[y * count + i]);
                }
            }
        }
    }

    public static boolean takesGreatest(Type type) {
        return type.states().size() > 2;
    }

    /** Adds some of a pixel's cells. */
    public void add(int pixel, float theirLeast, float theirGreatest, float theirSum) {
        if (least.length > 0) {
            least[pixel] = theirLeast < least[pixel] ? theirLeast : least[pixel];
            greatest[pixel] = theirGreatest > greatest[pixel] ? theirGreatest : greatest[pixel];
        }
        sum[pixel] += theirSum;
    }

    public Raster finish(Type type) {
        if (region.shift() == 0) {
            return new Raster(region, FloatBuffer.wrap(sum));
        }
        if (takesGreatest(type)) {
            return new Raster(region, FloatBuffer.wrap(greatest));
        }
        int width = region.width();
        for (int y = 0, pixel = 0; pixel < sum.length; y++) {
            float rows = region.cellsOf(1, y);
            for (int x = 0; x < width; x++, pixel++) {
                float mean = sum[pixel] / (rows * region.cellsOf(0, x));
                sum[pixel] = least[pixel] / 4 + greatest[pixel] / 4 + mean / 2;
            }
        }
        return new Raster(region, FloatBuffer.wrap(sum));
    }
}
