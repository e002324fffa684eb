package dev.vitro.runtime.caos.output;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.caos.picture.Legend;
import dev.vitro.runtime.caos.picture.Palette;
import dev.vitro.runtime.caos.picture.Picture;
import dev.vitro.runtime.caos.picture.Raster;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.caos.picture.Swatch;
import dev.vitro.runtime.caos.snapshot.SnapshotFolder;
import dev.vitro.runtime.format.AtomicFile;
import dev.vitro.runtime.format.GifWriter;
import dev.vitro.runtime.format.PngWriter;
import dev.vitro.runtime.format.RleWriter;
import dev.vitro.runtime.format.TableWriter;
import dev.vitro.runtime.format.gis.AsciiGridWriter;
import dev.vitro.runtime.format.gis.GeoTiffWriter;
import dev.vitro.runtime.format.gis.RasterBand;
import dev.vitro.runtime.format.gis.RasterFile;
import dev.vitro.runtime.plot.Interval;
import dev.vitro.runtime.plot.Numbers;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Converts a snapshot for other programs and for people. Grids are streamed; only a picture is held whole. */
public record Export(SnapshotFolder snapshot, Export.Choice choice, Consumer<String> notices) {
    private static final int LARGEST_PNG = 8192;
    private static final int LARGEST_GIF = 1024;

    /**
     * What to take of a snapshot.
     *
     * @param entries by number among the snapshot's layers; only an image for ParaView takes more than the first
     * @param size the most pixels along a side; by default a pixel for each cell, within a limit
     * @param range what the colour map spans; by default all the values shown
     * @param agents whether pictures show them
     */
    public record Choice(
            List<Integer> entries,
            int frame,
            Optional<String> slice,
            Optional<Integer> size,
            Optional<Interval> range,
            boolean agents) {}

    /** With one axis, a space-time diagram that ends at the frame. */
    public void png(Path file, boolean legend) {
        boolean line = snapshot.axes().rank() == 1;
        Region region = region(line ? plane().along(1, 0, choice.frame + 1) : plane(), LARGEST_PNG);
        Raster raster = cells(line ? 0 : choice.frame).view(region);
        Palette palette = palette(raster::range);
        BufferedImage image = image(palette, raster, line ? 0 : choice.frame, LARGEST_PNG);
        PngWriter.write(file, legend ? Legend.beside(image, name(), palette) : image);
    }

    /** The frames up to the chosen one, in the same colours. */
    public void gif(Path file, int framesPerSecond) {
        Region region = region(plane(), LARGEST_GIF);
        Palette palette = palette(() -> IntStream.rangeClosed(0, choice.frame)
                .mapToObj(frame -> cells(frame).view(region).range())
                .reduce(Interval.EMPTY, Interval::join));
        try (GifWriter gif = new GifWriter(file, framesPerSecond)) {
            for (int frame = 0; frame <= choice.frame; frame++) {
                gif.add(image(palette, cells(frame).view(region), frame, LARGEST_GIF));
            }
            gif.finish();
        }
    }

    public void vti(Path file) {
        Map<String, Cells> fields = new LinkedHashMap<>();
        choice.entries.forEach(entry -> fields.put(snapshot.layers().get(entry), snapshot.cells(entry, choice.frame)));
        AtomicFile.write(file, new VtiWriter(snapshot.axes(), snapshot.axes().slice(3, choice.slice), fields)::write);
    }

    public void rle(Path file) {
        AtomicFile.write(file, this::writePattern);
    }

    public void tif(Path file) {
        GeoTiffWriter.write(file, band());
    }

    public void asc(Path file) {
        AsciiGridWriter.write(file, band(), notices);
    }

    /** A row for each line of the grid, with states as their numbers. */
    public void csv(Path file) {
        Box box = snapshot.axes().slice(snapshot.axes().rank(), choice.slice);
        Cells cells = cells(choice.frame);
        Type type = cells.type();
        double[] values = new double[Cells.RUN];
        AtomicFile.replace(file, path -> {
            try (TableWriter table = new TableWriter(path)) {
                for (Box run : Cells.runs(box)) {
                    cells.read(run, values);
                    for (int i = 0; i < run.extent(0); i++) {
                        if (type == Type.Basic.FLOAT) {
                            table.cell((float) values[i]);
                        } else if (type == Type.Basic.DOUBLE) {
                            table.cell(values[i]);
                        } else {
                            table.cell((long) values[i]);
                        }
                    }
                    if (run.end(0) == box.end(0)) {
                        table.endRow();
                    }
                }
            }
        });
    }

    private void writePattern(OutputStream out) throws IOException {
        Box box = plane();
        Cells cells = cells(choice.frame);
        int states = cells.type().states().size();
        RleWriter pattern = new RleWriter(out, box.extent(0), box.extent(1), states == 1 || states == 2);
        double[] values = new double[Cells.RUN];
        for (Box run : Cells.runs(box)) {
            cells.read(run, values);
            for (int i = 0; i < run.extent(0); i++) {
                int state = (int) values[i];
                if (state != values[i] || state < 0 || state >= RleWriter.MOST_STATES) {
                    throw VitroException.refused(Diagnostic.error("`" + name() + "` holds " + Numbers.brief(values[i])
                                    + ", but a pattern holds whole numbers from 0 to 255")
                            .withHelp("export it as .csv or .vti, or choose another entry with --field"));
                }
                pattern.cell(state);
            }
            if (run.end(0) == box.end(0)) {
                pattern.endRow();
            }
        }
        pattern.finish();
    }

    private RasterBand band() {
        Box box = plane();
        Cells cells = cells(choice.frame);
        RasterFile.refusalOf(box.extent(0), box.extent(1)).ifPresent(problem -> {
            throw VitroException.refused(
                    Diagnostic.error("cannot export " + problem).withHelp("export it as .vti"));
        });
        double[] values = new double[Cells.RUN];
        return new RasterBand(
                box.extent(0), box.extent(1), Encoding.npyType(cells.type()), snapshot.georeference(), (row, y) -> {
                    for (Box run : Cells.runs(box.along(1, y, 1))) {
                        cells.read(run, values);
                        System.arraycopy(values, 0, row, run.start(0), run.extent(0));
                    }
                });
    }

    private Box plane() {
        return snapshot.axes().slice(2, choice.slice);
    }

    private String name() {
        return snapshot.layers().get(choice.entries.get(0));
    }

    private Cells cells(int frame) {
        return snapshot.cells(choice.entries.get(0), frame);
    }

    private Region region(Box box, int largest) {
        Region region = Picture.regionOf(box, snapshot.axes().hexagonal(), choice.size.orElse(largest));
        if (region.shift() > 0) {
            notices.accept("note: a " + (snapshot.axes().hexagonal() ? "hexagon" : "pixel") + " stands for "
                    + (1 << region.shift()) + " cells each way; --size changes that");
        }
        return region;
    }

    private Palette palette(Supplier<Interval> values) {
        List<Swatch> kinds = choice.agents ? snapshot.kinds() : List.of();
        if (Palette.scaleOf(cells(0)) != Palette.Scale.NUMBERS) {
            return new Palette(cells(0), Interval.EMPTY, kinds);
        }
        Palette palette = new Palette(cells(0), choice.range.orElseGet(values), kinds);
        notices.accept(
                "`" + name() + "` runs from " + Numbers.brief(palette.range().least()) + " (black) to "
                        + Numbers.brief(palette.range().greatest()) + " (pale yellow)");
        return palette;
    }

    private BufferedImage image(Palette palette, Raster raster, int frame, int largest) {
        Picture picture = new Picture(
                palette,
                choice.agents ? raster.with(snapshot.agents(frame)) : raster,
                snapshot.axes().hexagonal());
        return picture.draw(choice.size.orElse(Math.min(largest, picture.naturalSide())));
    }
}
