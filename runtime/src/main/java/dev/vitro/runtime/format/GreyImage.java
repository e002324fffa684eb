package dev.vitro.runtime.format;

import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.IndexColorModel;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReader;
import javax.imageio.stream.ImageInputStream;
import javax.imageio.stream.MemoryCacheImageInputStream;

/** A PNG image as grey levels from 0 to 1, seen against white. Pixels are numbered row by row. */
public final class GreyImage {
    private static final long MOST_PIXELS = 1L << 30;

    private final BufferedImage image;
    private final double[] palette;

    private GreyImage(BufferedImage image) {
        this.image = image;
        palette = image.getColorModel() instanceof IndexColorModel colours
                ? IntStream.range(0, 1 << colours.getPixelSize())
                        .mapToDouble(i -> grey(
                                colours.getRed(i), colours.getGreen(i), colours.getBlue(i), colours.getAlpha(i), 255))
                        .toArray()
                : new double[0];
    }

    public static GreyImage read(Path file) {
        ImageReader png = ImageIO.getImageReadersByFormatName("png").next();
        try (InputStream bytes = Files.newInputStream(file);
                ImageInputStream input = new MemoryCacheImageInputStream(bytes)) {
            png.setInput(input, true, true);
            long pixels = (long) png.getWidth(0) * png.getHeight(0);
            if (pixels > MOST_PIXELS) {
                throw FileErrors.malformed(file, "the image has " + pixels + " pixels; the most is " + MOST_PIXELS);
            }
            // Deflate packs at most 1032 bytes into one, so a damaged size is refused before it claims memory.
            if (pixels / 8 / 1032 > Files.size(file)) {
                throw new EOFException();
            }
            return new GreyImage(png.read(0));
        } catch (IIOException | IllegalArgumentException e) {
            throw FileErrors.malformed(file, "this is not a PNG image, or it is damaged");
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        } finally {
            png.dispose();
        }
    }

    public int width() {
        return image.getWidth();
    }

    public int height() {
        return image.getHeight();
    }

    /** Reads samples as they are stored: Java's own conversions would apply a gamma to grey ones. */
    public void read(long first, double[] into, int count) {
        ColorModel model = image.getColorModel();
        int bands = image.getRaster().getNumBands();
        int full = (1 << model.getComponentSize(0)) - 1;
        int step = model.getNumColorComponents() == 1 ? 0 : 1;
        int[] samples = new int[Math.min(count, width()) * bands];
        for (int done = 0; done < count; ) {
            int x = (int) ((first + done) % width());
            int run = Math.min(count - done, width() - x);
            image.getRaster().getPixels(x, (int) ((first + done) / width()), run, 1, samples);
            for (int at = 0; at < run * bands; at += bands) {
                into[done++] = palette.length > 0
                        ? palette[samples[at]]
                        : grey(
                                samples[at],
                                samples[at + step],
                                samples[at + 2 * step],
                                model.hasAlpha() ? samples[at + bands - 1] : full,
                                full);
            }
        }
    }

    /** The luma of ITU-R BT.601, in integers so that an opaque grey is exact. */
    private static double grey(long red, long green, long blue, long alpha, long full) {
        long luma = 299 * red + 587 * green + 114 * blue;
        return (double) (luma * alpha + 1000 * full * (full - alpha)) / (1000 * full * full);
    }
}
