package dev.vitro.viewer.play;

import dev.vitro.frontend.caos.model.Colour;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.caos.picture.Palette;
import dev.vitro.runtime.caos.picture.Picture;
import dev.vitro.runtime.caos.picture.Raster;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.format.GifWriter;
import dev.vitro.runtime.format.PngWriter;
import dev.vitro.runtime.plot.Chart;
import dev.vitro.runtime.plot.Interval;
import dev.vitro.runtime.plot.Numbers;
import java.awt.image.BufferedImage;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Makes a grid's pictures: the window's, and the PNGs and GIFs that are saved from it. */
public final class Renderer implements AutoCloseable {
    private static final int LARGEST_PNG = 8192;
    private static final int LARGEST_GIF = 1024;
    /** Saved pictures of fewer cells are magnified. */
    private static final int SMALLEST_SIDE = 768;

    private static final int GIF_RATE = 25;
    private static final int MOST_DESCRIBED = 16;

    private record Framing(int field, Region region) {}

    private record Recording(Path file, GifWriter gif, Framing framing) {}

    private final CaptureFolder captures;
    private final Map<String, Interval> fixedRanges = new HashMap<>();
    /** A range only widens, so that a colour keeps its meaning from frame to frame. */
    private final Map<String, Interval> seenRanges = new HashMap<>();

    private GridState frame;
    private Optional<Framing> framing = Optional.empty();
    private Optional<Box> inView = Optional.empty();
    private Optional<Raster> raster = Optional.empty();
    private Optional<Recording> recording = Optional.empty();
    private boolean recorded;
    private boolean showsAgents = true;
    private int shownField;

    public Renderer(CaptureFolder captures) {
        this.captures = captures;
    }

    public GridState.Outline outline() {
        return frame.outline();
    }

    public void fixRange(String field, Interval range) {
        fixedRanges.put(field, range);
    }

    /** Lets the colour map span just what is in view. */
    public void refit() {
        fixedRanges.clear();
        forgetRanges();
    }

    public void toggleAgents() {
        showsAgents = !showsAgents;
        framing = Optional.empty();
    }

    /** Saves the cells in view. */
    public String savePng(long position) {
        Framing wanted = new Framing(fieldInView(), regionInView(LARGEST_PNG));
        Path file = captures.unused(position, ".png");
        PngWriter.write(file, image(wanted, LARGEST_PNG));
        return "Saved " + file;
    }

    /** Starts to record the cells in view, or completes the recording. */
    public String toggleRecording(long position) {
        if (recording.isPresent()) {
            Path file = recording.get().file;
            close();
            return "Saved " + file;
        }
        Framing wanted = new Framing(fieldInView(), regionInView(LARGEST_GIF));
        Path file = captures.unused(position, ".gif");
        recording = Optional.of(new Recording(file, new GifWriter(file, GIF_RATE), wanted));
        addFrame();
        return "Recording " + file;
    }

    /** Completes any recording. */
    @Override
    public void close() {
        Optional<Recording> ending = recording;
        recording = Optional.empty();
        if (ending.isPresent()) {
            try (GifWriter gif = ending.get().gif) {
                gif.finish();
            }
        }
    }

    CaptureFolder captures() {
        return captures;
    }

    void forgetRanges() {
        seenRanges.clear();
        framing = Optional.empty();
    }

    /** Says that the cells have changed. */
    void show(GridState next) {
        GridState before = frame;
        frame = next;
        framing = Optional.empty();
        recorded = false;
        if (before != null
                && !(before.outline().names().equals(outline().names())
                        && before.outline().axes().hexagonal()
                                == outline().axes().hexagonal()
                        && before.outline()
                                .axes()
                                .extents()
                                .equals(outline().axes().extents()))) {
            inView = Optional.empty();
            close();
        }
    }

    Scene scene(Look look, List<Chart> observations) {
        int field = outline().numberOf(look.field());
        Box slice = look.slice(outline().axes());
        Box filled = slice.along(1, 0, frame.rows());
        Projection projection = look.camera().on(look.stage(), outline().axes().tiling());
        // The nearest power of two: the screen's filter blends what is left, and drops no pixel.
        int shift = Math.max(0, Math.getExponent(Math.sqrt(2) / (projection.scale() * look.density())));
        inView = projection.visible(slice, look.stage());
        Optional<Framing> wanted =
                inView.flatMap(filled::meet).map(box -> new Framing(field, Region.around(box, shift)));
        if (wanted.isEmpty() || !wanted.equals(framing)) {
            raster = wanted.map(this::rasterOf);
            framing = wanted;
        }
        shownField = field;
        if (!recorded && recording.isPresent()) {
            addFrame();
        }
        String pointed = look.pointer()
                .flatMap(spot -> filled.meet(filled.along(0, spot.x(), 1).along(1, spot.y(), 1)))
                .map(this::describe)
                .orElse("");
        return new Scene.Grid(
                outline(),
                field,
                slice,
                palette(field),
                raster,
                pointed,
                observations,
                showsAgents,
                recording.isPresent());
    }

    private int fieldInView() {
        if (inView.isEmpty()) {
            throw VitroException.refused(Diagnostic.error("no cell is in view"));
        }
        return shownField;
    }

    private Region regionInView(int largest) {
        return Picture.regionOf(inView.orElseThrow(), outline().axes().hexagonal(), largest);
    }

    private void addFrame() {
        Recording active = recording.orElseThrow();
        recorded = true;
        try {
            active.gif.add(image(active.framing, LARGEST_GIF));
        } catch (VitroException unwritable) {
            recording = Optional.empty();
            active.gif.close();
            throw unwritable;
        }
    }

    private Raster rasterOf(Framing wanted) {
        Cells cells = frame.fields().apply(wanted.field);
        Raster pixels = cells.view(wanted.region);
        if (Palette.scaleOf(cells) == Palette.Scale.NUMBERS) {
            seenRanges.merge(outline().names().get(wanted.field), pixels.range(), Interval::join);
        }
        return showsAgents ? pixels.with(frame.agents()) : pixels;
    }

    private BufferedImage image(Framing wanted, int largest) {
        Raster pixels = rasterOf(wanted);
        Picture picture =
                new Picture(palette(wanted.field), pixels, outline().axes().hexagonal());
        return picture.draw(Math.max(SMALLEST_SIDE, Math.min(largest, picture.naturalSide())));
    }

    private Palette palette(int field) {
        String name = outline().names().get(field);
        return new Palette(
                frame.fields().apply(field),
                fixedRanges.getOrDefault(name, seenRanges.getOrDefault(name, Interval.EMPTY)),
                outline().kinds());
    }

    private String describe(Box cell) {
        StringJoiner text = new StringJoiner("     ");
        for (int axis = 0; axis < cell.rank(); axis++) {
            Axes.Axis along = outline().axes().get(axis);
            text.add(along.name() + " = " + ((long) along.first() + cell.start(axis)));
        }
        double[] value = new double[1];
        List<String> names = outline().names();
        for (int nth = 0; nth < Math.min(names.size(), MOST_DESCRIBED); nth++) {
            int field = (shownField + nth) % names.size();
            Cells cells = frame.fields().apply(field);
            cells.read(cell, value);
            text.add(names.get(field) + " = " + spelled(cells, value[0]));
        }
        return text.toString();
    }

    private static String spelled(Cells cells, double value) {
        List<String> states = cells.type().states();
        if (cells.isColour()) {
            return new Colour((int) value).toString();
        }
        return value >= 0 && value < states.size()
                ? states.get((int) value)
                : cells.type().isReal() ? Numbers.rounded(value, 6) : Long.toString((long) value);
    }
}
