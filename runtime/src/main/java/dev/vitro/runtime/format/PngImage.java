package dev.vitro.runtime.format;

import dev.vitro.frontend.source.VitroException;
import java.awt.Point;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.awt.image.ColorModel;
import java.awt.image.IndexColorModel;
import java.awt.image.SampleModel;
import java.awt.image.WritableRaster;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import javax.imageio.IIOException;
import javax.imageio.ImageIO;
import javax.imageio.ImageReadParam;
import javax.imageio.ImageReader;
import javax.imageio.ImageTypeSpecifier;
import javax.imageio.stream.FileImageInputStream;
import javax.imageio.stream.ImageInputStream;
import org.w3c.dom.Element;

/** A PNG image, seen against white. It is decoded a few rows at a time. */
public record PngImage(Path file, int width, int height) {
    private static final int COLOUR_BITS = 24;
    private static final long MOST_PIXELS = 1L << 30;

    /** An interlaced image completes no row before its last pass, so it is decoded once for each strip of this size. */
    private static final int STRIP_PIXELS = 1 << 22;

    /** What is read of a pixel. */
    public enum Reading {
        /** Its luma, from 0 to 1. */
        GREY,
        /** A number for {@link #colourOf} and {@link #indexOf}. */
        COLOURS;

        /** The luma is that of ITU-R BT.601, in integers so that an opaque grey is exact. */
        private double of(long red, long green, long blue, long alpha, long full) {
            if (this == GREY) {
                long luma = 299 * red + 587 * green + 114 * blue;
                return (double) (luma * alpha + 1000 * full * (full - alpha)) / (1000 * full * full);
            }
            return level(red, alpha, full) << 16 | level(green, alpha, full) << 8 | level(blue, alpha, full);
        }

        private static long level(long sample, long alpha, long full) {
            return Math.round(255.0 * (sample * alpha + full * (full - alpha)) / (full * full));
        }
    }

    private interface Decoding<T> {
        T apply(ImageReader png) throws IOException;
    }

    /** Reads the size. */
    public static PngImage of(Path file) {
        return decode(file, png -> {
            long pixels = (long) png.getWidth(0) * png.getHeight(0);
            if (pixels > MOST_PIXELS) {
                throw FileErrors.malformed(file, "the image has " + pixels + " pixels; the most is " + MOST_PIXELS);
            }
            // Deflate packs at most 1032 bytes into one, so a damaged size is refused before it claims memory.
            if (pixels / 8 / 1032 > ((ImageInputStream) png.getInput()).length()) {
                throw new EOFException();
            }
            return new PngImage(file, png.getWidth(0), png.getHeight(0));
        });
    }

    /** As {@code 0xRRGGBB}. */
    public static int colourOf(long pixel) {
        return (int) pixel & 0xffffff;
    }

    /** In the image's palette, or -1 if it has none. */
    public static int indexOf(long pixel) {
        return (int) (pixel >> COLOUR_BITS) - 1;
    }

    /** Gives the pixels and the number of each row in turn, from one up to another. */
    public void eachRow(int from, int to, Reading reading, ObjIntConsumer<double[]> action) {
        decode(file, png -> {
            Element header = (Element)
                    png.getImageMetadata(0).getAsTree("javax_imageio_png_1.0").getFirstChild();
            boolean isInterlaced = !header.getAttribute("interlaceMethod").equals("none");
            int strip = isInterlaced ? Math.max(1, STRIP_PIXELS / width) : height;
            ImageTypeSpecifier type = png.getImageTypes(0).next();
            // Java also makes up a palette for an image of few greys.
            double[] palette = paletteOf(
                    type.getColorModel(),
                    reading,
                    header.getAttribute("colorType").equals("Palette"));
            for (int top = from; top < to; top += strip) {
                int rows = Math.min(strip, to - top);
                Rows raster = new Rows(
                        type.getColorModel(),
                        palette,
                        reading,
                        type.getSampleModel(width, 1),
                        new Rectangle(width, rows),
                        top,
                        isInterlaced ? rows : 1,
                        action);
                ImageReadParam settings = png.getDefaultReadParam();
                settings.setSourceRegion(new Rectangle(0, top, width, rows));
                settings.setDestination(new BufferedImage(type.getColorModel(), raster, false, null));
                png.read(0, settings);
                raster.handOver();
            }
            return null;
        });
    }

    private static double[] paletteOf(ColorModel model, Reading reading, boolean isStored) {
        if (!(model instanceof IndexColorModel colours)) {
            return new double[0];
        }
        return IntStream.range(0, 1 << colours.getPixelSize())
                .mapToDouble(i ->
                        reading.of(colours.getRed(i), colours.getGreen(i), colours.getBlue(i), colours.getAlpha(i), 255)
                                + (isStored && reading == Reading.COLOURS ? i + 1L << COLOUR_BITS : 0))
                .toArray();
    }

    private static <T> T decode(Path file, Decoding<T> decoding) {
        ImageReader png = ImageIO.getImageReadersByFormatName("png").next();
        try (ImageInputStream input = new FileImageInputStream(InputFile.seekable(file, "\u0089"))) {
            png.setInput(input, false, true);
            return decoding.apply(png);
        } catch (IIOException | IllegalArgumentException e) {
            throw e.getCause() instanceof VitroException fromAction
                    ? fromAction
                    : FileErrors.malformed(file, "this is not a PNG image, or it is damaged");
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        } finally {
            png.dispose();
        }
    }

    /** Takes the decoder's pixels in place of an image, and keeps only the last few rows. */
    private static final class Rows extends WritableRaster {
        private final double[] palette;
        private final Reading reading;
        private final int full;
        private final int colourStep;
        private final boolean hasAlpha;
        private final int top;
        private final ObjIntConsumer<double[]> action;
        private final double[][] kept;
        private int firstKept;

        Rows(
                ColorModel model,
                double[] palette,
                Reading reading,
                SampleModel row,
                Rectangle bounds,
                int top,
                int rowsKept,
                ObjIntConsumer<double[]> action) {
            super(row, row.createDataBuffer(), bounds, new Point(), null);
            this.palette = palette;
            this.reading = reading;
            full = (1 << model.getComponentSize(0)) - 1;
            colourStep = model.getNumColorComponents() == 1 ? 0 : 1;
            hasAlpha = model.hasAlpha();
            this.top = top;
            this.action = action;
            kept = new double[rowsKept][bounds.width];
        }

        /** Takes samples as they are stored: Java's own conversions would apply a gamma to grey ones. */
        @Override
        public void setPixel(int x, int y, int[] samples) {
            if (y == firstKept + kept.length) {
                handOver();
            }
            kept[y - firstKept][x] = palette.length > 0
                    ? palette[samples[0]]
                    : reading.of(
                            samples[0],
                            samples[colourStep],
                            samples[2 * colourStep],
                            hasAlpha ? samples[numBands - 1] : full,
                            full);
        }

        void handOver() {
            for (double[] row : kept) {
                action.accept(row, top + firstKept++);
            }
        }
    }
}
