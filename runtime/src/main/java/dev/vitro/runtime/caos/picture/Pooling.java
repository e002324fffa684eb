package dev.vitro.runtime.caos.picture;

import dev.vitro.frontend.caos.model.Type;
import java.nio.FloatBuffer;
import java.util.Arrays;

/**
 * Gathers the cells under each pixel into one value, in such a way that a single cell still shows. Of more than two
 * states, the last one present wins. Anything else is shown halfway between its mean and the middle of its extremes.
 */
public final class Pooling {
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
