package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Construct;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.engine.Spelling;
import dev.vitro.runtime.caos.reference.InitValues;
import dev.vitro.runtime.caos.snapshot.LastFrame;
import dev.vitro.runtime.caos.snapshot.SnapshotIndex;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.Counts;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.InputFile;
import dev.vitro.runtime.format.NpyReader;
import dev.vitro.runtime.format.PngImage;
import dev.vitro.runtime.format.gis.Georeference;
import dev.vitro.runtime.format.gis.RasterFile;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files that {@code --infile} names, and the size and values that they give the grid. */
public final class InputFiles implements AutoCloseable {
    private static final String ENDINGS = ".npy, .csv, .png, .asc, .tif, .rle, .cells, .mc, .lif or .mcl";

    /** A field's file; {@code extents} is absent for a pattern, which takes the grid as it is. */
    private record Input(Path file, Optional<List<Integer>> extents, Function<Setup, InitialState.Values> values) {}

    private final Program program;
    private final Optional<List<Integer>> requestedExtents;
    private final Consumer<String> notices;
    private final Communicator ranks;
    private final Map<Field, Input> named = new LinkedHashMap<>();
    private final Map<Field, Input> fromSnapshot = new LinkedHashMap<>();
    private final List<Path> files = new ArrayList<>();
    private final List<Runnable> closers = new ArrayList<>();
    private final RasterPlaces places = new RasterPlaces();
    private final AgentFiles agents;
    private Optional<LastFrame> snapshot = Optional.empty();
    private int streamOffset;

    public InputFiles(
            Program program, Optional<List<Integer>> requestedExtents, Consumer<String> notices, Communicator ranks) {
        this.ranks = ranks;
        this.program = program;
        this.requestedExtents = requestedExtents;
        this.notices = notices;
        agents = new AgentFiles(notices, ranks);
    }

    /** Adds a snapshot folder, {@code KIND=FILE}, {@code ATTRIBUTE=FILE}, or the file of the only attribute. */
    public void add(String argument) {
        List<Field> fields = Field.of(program);
        String[] sides = argument.split("=", 2);
        for (Symbol.Kind kind : program.kinds()) {
            if (sides.length == 2 && kind.name().equals(sides[0])) {
                files.add(Path.of(sides[1]));
                agents.add(kind, Path.of(sides[1]));
                return;
            }
        }
        List<Field> given = fields.stream()
                .filter(field -> sides.length == 2
                        && (field.toString().equals(sides[0])
                                || field.attribute().name().equals(sides[0])))
                .toList();
        Path path = Path.of(given.isEmpty() ? argument : sides[1]);
        if (!Files.exists(path)) {
            if (sides.length == 2 && given.isEmpty() && !sides[0].contains("/")) {
                throw noSuchAttribute(sides[0]);
            }
            throw FileErrors.reading(path, new NoSuchFileException(argument));
        }
        if (given.isEmpty() && Files.isDirectory(path)) {
            addSnapshot(path);
            return;
        }
        if (given.isEmpty() && program.attributes().size() != 1) {
            throw VitroException.refused(Diagnostic.error("the cell has "
                            + program.attributes().size() + " attributes, so " + path + " must name one")
                    .withHelp("write --infile " + (fields.isEmpty() ? "ATTRIBUTE" : fields.get(0)) + "=" + path));
        }
        files.add(path);
        if (given.isEmpty() ? fields.size() == 1 : fieldNamed(sides[0]).isPresent()) {
            addFile(given.isEmpty() ? fields.get(0) : given.get(0), path);
        } else {
            addElements(given.isEmpty() ? fields : given, path);
        }
    }

    /** The size that the files or the command line give the grid, on which they must agree. */
    public Optional<List<Integer>> extents() {
        Optional<List<Integer>> agreed = requestedExtents;
        String origin = "--dimsizes";
        for (Input input : inputs().values()) {
            if (agreed.isEmpty()) {
                agreed = input.extents();
                origin = input.file().toString();
            } else if (input.extents().isPresent() && !input.extents().equals(agreed)) {
                throw FileErrors.malformed(
                        input.file(),
                        "it holds a grid of " + Spelling.ofSize(input.extents().get()) + ", but " + origin + " gives "
                                + Spelling.ofSize(agreed.get()));
            }
        }
        agreed.ifPresent(places::requireLinedUp);
        return agreed;
    }

    /** How far the random stream had got in the run that a snapshot, or an array of one, comes from. */
    public int streamOffset() {
        return snapshot.map(LastFrame::streamOffset).orElse(streamOffset);
    }

    /** Where the rasters lie, or those from which a snapshot's run started. */
    public Optional<Georeference> georeference() {
        return places.georeference();
    }

    /** Checks every value. */
    public InitialState state(Setup setup) {
        Map<Field, InitialState.Values> values = new LinkedHashMap<>();
        inputs().forEach((field, input) -> values.put(field, input.values().apply(setup)));
        if (snapshot.isPresent()) {
            note(
                    notices,
                    "these attributes start at zero, as " + snapshot.get().folder() + " lacks them",
                    Field.of(program).stream().filter(field -> !values.containsKey(field)));
        }
        Map<Symbol.Global, List<Value>> globals =
                snapshot.map(last -> SnapshotGlobals.read(last, program)).orElse(Map.of());
        if (!values.isEmpty()) {
            Set<Symbol> assigned = new HashSet<>();
            program.inits().stream()
                    .filter(init -> init.edges().isEmpty())
                    .forEach(init -> addTargets(init.body(), assigned));
            note(
                    notices,
                    "the input overrides what `init` assigns to",
                    Stream.concat(
                            values.keySet().stream().filter(field -> assigned.contains(field.attribute())),
                            globals.keySet().stream()
                                    .filter(global -> assigned.contains(global)
                                            || !global.initial().isEmpty())
                                    .map(Symbol.Global::name)));
        }
        return new InitialState(values, snapshot.isEmpty(), 0, agents.read(setup, snapshot), globals);
    }

    /** Says something of a list of names, unless it is empty. */
    static void note(Consumer<String> notices, String what, Stream<?> names) {
        String list = names.map(String::valueOf).collect(Collectors.joining(", "));
        if (!list.isEmpty()) {
            notices.accept("note: " + what + ": " + list);
        }
    }

    /** Every file that the initial state comes from. */
    public List<Path> files() {
        return files;
    }

    @Override
    public void close() {
        closers.forEach(Runnable::run);
    }

    private static void addTargets(Construct code, Set<Symbol> targets) {
        if (code instanceof Stmt.Assign assignment) {
            targets.add(assignment.target());
        }
        code.children().forEach(child -> addTargets(child, targets));
    }

    private Map<Field, Input> inputs() {
        Map<Field, Input> inputs = new LinkedHashMap<>(fromSnapshot);
        inputs.putAll(named);
        return inputs;
    }

    private void name(Field field, Input input) {
        Input earlier = named.put(field, input);
        if (earlier != null) {
            throw VitroException.refused(Diagnostic.error(
                    "both " + earlier.file() + " and " + input.file() + " are given for `" + field + "`"));
        }
    }

    /** All the elements of an array attribute, along the file's last dimension. */
    private void addElements(List<Field> elements, Path file) {
        String name = elements.get(0).attribute().name();
        String help = "give a .npy whose last dimension is the array's, or give each element a file, as in --infile '"
                + elements.get(0) + "=FILE'";
        if (!InputFile.ending(file).equals("npy")) {
            throw VitroException.refused(
                    Diagnostic.error("`" + name + "` is an array").withHelp(help));
        }
        NpyReader array = keep(NpyReader.open(file));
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
        for (Field field : elements) {
            DenseValues.Numbers slice = (first, into, count) -> array.readSlice(field.element(), first, into, count);
            name(
                    field,
                    dense(file, shape.subList(0, rank), setup -> new DenseValues(file, field, setup, slice, ranks)));
        }
    }

    private void addFile(Field field, Path file) {
        name(
                field,
                switch (InputFile.ending(file)) {
                    case "npy" -> array(field, file);
                    case "csv", "tsv", "txt", "dat" -> table(field, file);
                    case "asc", "tif", "tiff" -> raster(field, file);
                    case "png" -> image(field, file);
                    case "rle", "cells", "mc", "lif", "life", "mcl" ->
                        new Input(file, Optional.empty(), setup -> {
                            PatternValues pattern = new PatternValues(file, field, setup.extents());
                            closers.add(pattern::close);
                            return pattern;
                        });
                    default ->
                        throw FileErrors.malformed(file, "an attribute is read from a file that ends in " + ENDINGS);
                });
    }

    private Input array(Field field, Path file) {
        NpyReader array = keep(NpyReader.open(file));
        // One array of a snapshot stands for its last frame, as the folder does.
        Path folder = file.resolveSibling("");
        if (array.shape().size() == program.rank() + 1 && Files.exists(SnapshotIndex.fileIn(folder))) {
            LastFrame last = LastFrame.of(folder);
            files.add(SnapshotIndex.fileIn(folder));
            places.add(SnapshotIndex.fileIn(folder), last.index().georeference());
            streamOffset = Math.max(streamOffset, last.streamOffset());
            List<String> states = last.index().entries().stream()
                    .filter(entry -> file.endsWith(entry.name() + ".npy"))
                    .flatMap(entry -> entry.values().stream())
                    .toList();
            return frame(field, file, array, last.frame(), states);
        }
        if (InputFile.isGzipped(file)) {
            return dense(file, array.shape(), setup -> new DenseValues(file, field, setup, array::read, ranks));
        }
        return dense(
                file,
                array.shape(),
                setup -> new DenseValues(file, field, setup, shared(file, array), array.isInFortranOrder(), ranks));
    }

    private Input table(Field field, Path file) {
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

    private Input image(Field field, Path file) {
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

    private Input raster(Field field, Path file) {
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
                    () -> snapshot.isPresent()
                            ? Optional.empty()
                            : Optional.of(new InitValues(setup, field, named.keySet())),
                    ranks);
            closers.add(values::close);
            if (values.missing() > 0) {
                notices.accept("note: " + file + " has no data for " + Counts.of(values.missing(), "cell") + ", where `"
                        + field + (snapshot.isPresent() ? "` starts at zero" : "` keeps what `init` gives it"));
            }
            return values;
        });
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

    private void addSnapshot(Path folder) {
        if (snapshot.isPresent()) {
            throw VitroException.refused(Diagnostic.error("a run starts from one snapshot, not from both "
                    + snapshot.get().folder() + " and " + folder));
        }
        LastFrame last = LastFrame.of(folder);
        snapshot = Optional.of(last);
        places.add(SnapshotIndex.fileIn(folder), last.index().georeference());
        files.addAll(List.of(
                SnapshotIndex.fileIn(folder),
                SnapshotIndex.timestepsIn(folder),
                SnapshotIndex.censusIn(folder),
                SnapshotIndex.globalsIn(folder)));
        List<SnapshotIndex.Entry> entries = last.index().entries();
        List<Field> fields = Field.of(program);
        List<String> strangers = entries.stream()
                .map(SnapshotIndex.Entry::name)
                .filter(name -> fieldNamed(name).isEmpty())
                .toList();
        int matches = entries.size() - strangers.size();
        if (entries.isEmpty()
                || (matches == 0 ? entries.size() > fields.size() : !strangers.isEmpty() && matches < fields.size())) {
            throw VitroException.refused(
                    Diagnostic.error(folder + ": cannot tell which attributes its entries go to, as these name none: "
                                    + String.join(", ", strangers))
                            .withHelp("give each attribute its array, as in --infile ATTRIBUTE="
                                    + SnapshotIndex.arrayIn(folder, "ENTRY")));
        }
        if (matches > 0) {
            note(notices, "these entries of " + folder + " name no attribute, and are not read", strangers.stream());
        }
        for (int i = 0; i < entries.size(); i++) {
            SnapshotIndex.Entry entry = entries.get(i);
            Path file = SnapshotIndex.arrayIn(folder, entry.name());
            files.add(file);
            (matches > 0 ? fieldNamed(entry.name()) : Optional.of(fields.get(i)))
                    .ifPresent(field -> fromSnapshot.put(
                            field, frame(field, file, keep(NpyReader.open(file)), last.frame(), entry.values())));
        }
    }

    private Input frame(Field field, Path file, NpyReader array, long frame, List<String> names) {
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

    private Optional<Field> fieldNamed(String name) {
        return Field.of(program).stream()
                .filter(field -> field.toString().equals(name))
                .findFirst();
    }

    private VitroException noSuchAttribute(String name) {
        List<String> known = Stream.of(
                        program.attributes().stream().map(Symbol.Attribute::name),
                        Field.of(program).stream().map(Field::toString),
                        program.datasets().stream().map(Symbol.Dataset::name),
                        program.kinds().stream().map(Symbol.Kind::name))
                .flatMap(Function.identity())
                .distinct()
                .toList();
        return VitroException.refused(
                Suggestions.offer(Diagnostic.error("the cell has no attribute `" + name + "`"), name, known));
    }
}
