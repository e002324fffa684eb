package dev.vitro.viewer.play;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.picture.Axes;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.caos.picture.Palette;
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

/** Makes a grid's pictures: the window's, stills and films. */
public final class Studio implements AutoCloseable {
    private static final int LARGEST_STILL = 8192;
    private static final int LARGEST_FILM = 1024;
    /** Saved pictures of fewer cells are magnified. */
    private static final int SMALLEST_SIDE = 768;

    private static final int FILM_RATE = 25;
    private static final int MOST_DESCRIBED = 16;

    private record Shot(int field, Region region) {}

    private record Film(Path file, GifWriter gif, Shot shot) {}

    private final Album album;
    private final Map<String, Interval> fixedRanges = new HashMap<>();
    /** A range only widens, so that a colour keeps its meaning from frame to frame. */
    private final Map<String, Interval> seenRanges = new HashMap<>();

    private Sheet sheet;
    private Optional<Shot> shot = Optional.empty();
    private Optional<Box> inView = Optional.empty();
    private Optional<Raster> raster = Optional.empty();
    private Optional<Film> film = Optional.empty();
    private boolean filmed;
    private boolean showsAgents = true;
    private int shownField;

    public Studio(Album album) {
        this.album = album;
    }

    public Sheet.Outline outline() {
        return sheet.outline();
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
        shot = Optional.empty();
    }

    /** Saves the cells in view. */
    public String saveStill(long position) {
        Shot still = new Shot(fieldInView(), Region.covering(inView.orElseThrow(), LARGEST_STILL));
        Path file = album.unused(position, ".png");
        PngWriter.write(file, image(still));
        return "Saved " + file;
    }

    /** Starts to film the cells in view, or completes the film. */
    public String toggleFilm(long position) {
        if (film.isPresent()) {
            Path file = film.get().file;
            close();
            return "Saved " + file;
        }
        Shot framing = new Shot(fieldInView(), Region.covering(inView.orElseThrow(), LARGEST_FILM));
        Path file = album.unused(position, ".gif");
        film = Optional.of(new Film(file, new GifWriter(file, FILM_RATE), framing));
        addFrame();
        return "Recording " + file;
    }

    /** Completes any film. */
    @Override
    public void close() {
        Optional<Film> ending = film;
        film = Optional.empty();
        if (ending.isPresent()) {
            try (GifWriter gif = ending.get().gif) {
                gif.finish();
            }
        }
    }

    Album album() {
        return album;
    }

    void forgetRanges() {
        seenRanges.clear();
        shot = Optional.empty();
    }

    /** Says that the cells have changed. */
    void show(Sheet next) {
        Sheet before = sheet;
        sheet = next;
        shot = Optional.empty();
        filmed = false;
        if (before != null
                && !(before.outline().names().equals(outline().names())
                        && before.outline()
                                .axes()
                                .extents()
                                .equals(outline().axes().extents()))) {
            inView = Optional.empty();
            close();
        }
    }

    Scene scene(Look look, List<Chart> observations) {
        int field = Math.max(0, outline().names().indexOf(look.field()));
        Box slice = look.slice(outline().axes());
        Box filled = slice.along(1, 0, sheet.rows());
        Projection projection = look.camera().on(look.stage(), slice);
        // The nearest power of two: the screen's filter blends what is left, and drops no pixel.
        int shift = Math.max(0, Math.getExponent(Math.sqrt(2) / (projection.scale() * look.density())));
        inView = projection.visible(slice, look.stage());
        Optional<Shot> wanted = inView.flatMap(filled::meet).map(box -> new Shot(field, Region.around(box, shift)));
        if (wanted.isEmpty() || !wanted.equals(shot)) {
            raster = wanted.map(this::take);
            shot = wanted;
        }
        shownField = field;
        if (!filmed && film.isPresent()) {
            addFrame();
        }
        String pointed = look.pointer()
                .flatMap(spot -> filled.meet(filled.along(0, spot.x(), 1).along(1, spot.y(), 1)))
                .map(this::describe)
                .orElse("");
        return new Scene.Grid(
                outline(), field, slice, palette(field), raster, pointed, observations, showsAgents, film.isPresent());
    }

    private int fieldInView() {
        if (inView.isEmpty()) {
            throw VitroException.refused(Diagnostic.error("no cell is in view"));
        }
        return shownField;
    }

    private void addFrame() {
        Film rolling = film.orElseThrow();
        filmed = true;
        try {
            rolling.gif.add(image(rolling.shot));
        } catch (VitroException unwritable) {
            film = Optional.empty();
            rolling.gif.close();
            throw unwritable;
        }
    }

    private Raster take(Shot wanted) {
        Cells cells = sheet.fields().apply(wanted.field);
        Raster taken = cells.view(wanted.region);
        if (cells.type().states().isEmpty()) {
            seenRanges.merge(outline().names().get(wanted.field), taken.range(), Interval::join);
        }
        return showsAgents ? taken.with(sheet.agents()) : taken;
    }

    private BufferedImage image(Shot wanted) {
        Raster taken = take(wanted);
        int side = Math.max(wanted.region.width(), wanted.region.height());
        return palette(wanted.field).image(taken, Math.max(1, SMALLEST_SIDE / side));
    }

    private Palette palette(int field) {
        String name = outline().names().get(field);
        return new Palette(
                sheet.fields().apply(field).type(),
                fixedRanges.getOrDefault(name, seenRanges.getOrDefault(name, Interval.EMPTY)));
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
            Cells cells = sheet.fields().apply(field);
            cells.read(cell, value);
            List<String> states = cells.type().states();
            text.add(names.get(field) + " = "
                    + (value[0] >= 0 && value[0] < states.size()
                            ? states.get((int) value[0])
                            : cells.type().isReal() ? Numbers.rounded(value[0], 6) : Long.toString((long) value[0])));
        }
        return text.toString();
    }
}
