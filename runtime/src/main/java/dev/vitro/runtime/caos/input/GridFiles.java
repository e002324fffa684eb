package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.engine.Spelling;
import dev.vitro.runtime.caos.reference.InitValues;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.Counts;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.InputFile;
import dev.vitro.runtime.format.NpyReader;
import dev.vitro.runtime.format.PngImage;
import dev.vitro.runtime.format.gis.RasterFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads a field's size and values from a file of each format, and keeps the files open until it is closed. */
final class GridFiles implements AutoCloseable {
    /** A field's file; {@code extents} is absent for a pattern, which takes the grid as it is. */
    record Input(Path file, Optional<List<Integer>> extents, Function<Setup, InitialState.Values> values) {}

    private final Program program;
    private final Optional<List<Integer>> requestedExtents;
    private final Consumer<String> notices;
    private final Communicator ranks;
    private final List<Runnable> closers = new ArrayList<>();

    GridFiles(Program program, Optional<List<Integer>> requestedExtents, Consumer<String> notices, Communicator ranks) {
        this.program = program;
        this.requestedExtents = requestedExtents;
        this.notices = notices;
        this.ranks = ranks;
    }

    NpyReader open(Path file) {
        return keep(NpyReader.open(file));
    }

    Input array(Field field, Path file, NpyReader array) {
        if (InputFile.isGzipped(file)) {
            return dense(file, array.shape(), setup -> new DenseValues(file, field, setup, array::read, ranks));
        }
        return dense(
                file,
                array.shape(),
                setup -> new DenseValues(file, field, setup, shared(file, array), array.isInFortranOrder(), ranks));
    }

    /** All the elements of an array attribute, along the file's last dimension. */
    Map<Field, Input> elements(List<Field> elements, Path file) {
        String name = elements.get(0).attribute().name();
        String help = "give a .npy whose last dimension is the array's, or give each element a file, as in --infile '"
                + elements.get(0) + "=FILE'";
        if (!InputFile.ending(file).equals("npy")) {
            throw VitroException.refused(
                    Diagnostic.error("`" + name + "` is an array").withHelp(help));
        }
        NpyReader array = open(file);
        List<Long> shape = array.shape();
        int rank = program.rank();
        if (shape.size() != rank + 1 || shape.get(rank) != elements.size()) {
            List<String> wanted = new ArrayList<>();
            program.axes().forEach(axis -> wanted.add(0, axis.name()));
            throw VitroException.refused(Diagnostic.error("`" + name + "` is an array, which needs the shape ("
                            + String.join(", ", wanted) + ", " + elements.size() + "), but " + file + " has "
                            + shape.stream().map(String::valueOf).collect(Collectors.joining(", ", "(", ")")))
                    .withHelp(help));
        }
        Map<Field, Input> inputs = new LinkedHashMap<>();
        for (Field field : elements) {
            DenseValues.Numbers slice = (first, into, count) -> array.readSlice(field.element(), first, into, count);
            inputs.put(
                    field,
                    dense(file, shape.subList(0, rank), setup -> new DenseValues(file, field, setup, slice, ranks)));
        }
        return inputs;
    }

    Input frame(Field field, Path file, NpyReader array, long frame, List<String> names) {
        List<Long> shape = array.shape();
        if (shape.isEmpty() || frame >= shape.get(0)) {
            throw FileErrors.malformed(file, "it lacks the snapshot's last frame");
        }
        long start = array.elements() / shape.get(0) * frame;
        Renumbering states = new Renumbering(names, field.type());
        // In Fortran's order the frames are interleaved.
        DenseValues.Numbers all =
                array.isInFortranOrder() || InputFile.isGzipped(file) ? array::read : shared(file, array);
        DenseValues.Numbers numbers = (first, into, count) -> {
            all.read(start + first, into, count);
            states.apply(into, count);
        };
        return dense(
                file, shape.subList(1, shape.size()), setup -> new DenseValues(file, field, setup, numbers, ranks));
    }

    Input table(Field field, Path file) {
        // A rank's share is not known until the rows have been counted.
        boolean alone = ranks.size() == 1;
        TableGrid.Parsed table = TableGrid.read(file, field, alone ? ParsedCells.Share.ALL : ParsedCells.Share.NONE);
        NpyReader all = keep(table.cells());
        if (table.mayHaveHeader()) {
            notices.accept("note: the first row of " + file
                    + " counts the columns, and is read as cells; remove it if it is a header");
        }
        Function<Setup, InitialState.Values> values = parsed(
                field,
                file,
                share -> alone ? all : keep(TableGrid.read(file, field, share).cells()));
        List<Long> shape = table.shape();
        if (program.rank() > 2) {
            // The rows do not say where one plane ends and the next begins.
            List<Integer> extents = requestedExtents
                    .filter(size -> size.get(0) == (long) shape.get(1)
                            && Box.whole(size).cells() == shape.get(0) * shape.get(1))
                    .orElseThrow(() -> FileErrors.malformed(
                            file,
                            "a grid of " + program.rank() + " axes needs a --dimsizes that matches the table's "
                                    + shape.get(0) + " rows of " + shape.get(1) + " cells"));
            return new Input(file, Optional.of(extents), values);
        }
        return dense(file, shape, values);
    }

    Input image(Field field, Path file) {
        PngImage image = PngImage.of(file);
        int width = image.width();
        Optional<ImageStates> states =
                ImageStates.suits(field.type()) ? Optional.of(new ImageStates(file, field)) : Optional.empty();
        PngImage.Reading reading = states.isPresent() ? PngImage.Reading.COLOURS : PngImage.Reading.GREY;
        boolean lightIsSecond = field.type().states().size() == 2;
        // Any other type's levels have yet to be checked.
        Type kept = states.isPresent() || lightIsSecond || field.type().isReal() ? field.type() : Type.Basic.DOUBLE;
        Function<ParsedCells.Share, NpyReader> decode = share -> keep(ParsedCells.of(file, kept, share, cells -> {
            int end = (int) ((share.to() + width - 1) / width);
            image.eachRow((int) (share.from() / width), end, reading, (levels, row) -> {
                if (states.isPresent()) {
                    states.get().convert(levels, row);
                } else if (lightIsSecond) {
                    Arrays.setAll(levels, x -> levels[x] >= 0.5 ? 1 : 0);
                }
                cells.add((long) row * width, levels);
            });
        }));
        return dense(file, List.of((long) image.height(), (long) width), parsed(field, file, decode));
    }

    /** The last two arguments are consulted when the values are read, once every file has been named. */
    Input raster(Field field, Path file, RasterPlaces places, Set<Field> fromFiles, BooleanSupplier hasSnapshot) {
        List<Long> shape;
        try (RasterFile raster = RasterFile.open(file)) {
            shape = List.of((long) raster.height(), (long) raster.width());
            places.add(file, raster.georeference());
        }
        return dense(file, shape, setup -> {
            RasterValues values = new RasterValues(
                    file,
                    field,
                    setup,
                    () -> hasSnapshot.getAsBoolean()
                            ? Optional.empty()
                            : Optional.of(new InitValues(setup, field, fromFiles)),
                    ranks);
            closers.add(values::close);
            if (values.missing() > 0) {
                notices.accept("note: " + file + " has no data for " + Counts.of(values.missing(), "cell") + ", where `"
                        + field + (hasSnapshot.getAsBoolean() ? "` starts at zero" : "` keeps what `init` gives it"));
            }
            return values;
        });
    }

    Input pattern(Field field, Path file) {
        return new Input(file, Optional.empty(), setup -> {
            PatternValues pattern = new PatternValues(file, field, setup.extents());
            closers.add(pattern::close);
            return pattern;
        });
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }

    private Function<Setup, InitialState.Values> parsed(
            Field field, Path file, Function<ParsedCells.Share, NpyReader> parse) {
        return setup -> {
            ParsedCells.Share share = ParsedCells.Share.of(setup, field.type(), ranks);
            NpyReader cells = parse.apply(share);
            return new DenseValues(
                    file, field, setup, (first, into, count) -> cells.read(first - share.from(), into, count), ranks);
        };
    }

    /** The shape has the first axis last. One row or one column serves a grid of one axis. */
    private Input dense(Path file, List<Long> shape, Function<Setup, InitialState.Values> values) {
        List<Long> sizes = new ArrayList<>(shape);
        Collections.reverse(sizes);
        if (program.rank() == 1 && sizes.size() == 2) {
            sizes.remove(Long.valueOf(1));
        }
        if (sizes.size() != program.rank()) {
            throw FileErrors.malformed(
                    file,
                    "it has " + sizes.size() + (sizes.size() == 1 ? " dimension" : " dimensions")
                            + ", but the grid has " + program.rank());
        }
        if (sizes.stream().anyMatch(size -> size < 1 || size > Limits.EXTENT)) {
            throw FileErrors.malformed(file, "a grid cannot have its size of " + Spelling.ofSize(sizes));
        }
        return new Input(file, Optional.of(sizes.stream().map(Long::intValue).toList()), values);
    }

    private SharedArray shared(Path file, NpyReader array) {
        SharedArray elements = new SharedArray(file, array, ranks);
        closers.add(elements::close);
        return elements;
    }

    private NpyReader keep(NpyReader array) {
        closers.add(array::close);
        return array;
    }
}
