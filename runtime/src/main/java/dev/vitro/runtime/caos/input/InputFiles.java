package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Construct;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.engine.Spelling;
import dev.vitro.runtime.caos.input.GridFiles.Input;
import dev.vitro.runtime.caos.snapshot.LastFrame;
import dev.vitro.runtime.caos.snapshot.SnapshotIndex;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.InputFile;
import dev.vitro.runtime.format.NpyReader;
import dev.vitro.runtime.format.gis.Georeference;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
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

    private final Program program;
    private final Optional<List<Integer>> requestedExtents;
    private final Consumer<String> notices;
    private final Map<Field, Input> named = new LinkedHashMap<>();
    private final Map<Field, Input> fromSnapshot = new LinkedHashMap<>();
    private final List<Path> files = new ArrayList<>();
    private final RasterPlaces places = new RasterPlaces();
    private final GridFiles grids;
    private final AgentFiles agents;
    private Optional<LastFrame> snapshot = Optional.empty();
    private int streamOffset;

    public InputFiles(
            Program program, Optional<List<Integer>> requestedExtents, Consumer<String> notices, Communicator ranks) {
        this.program = program;
        this.requestedExtents = requestedExtents;
        this.notices = notices;
        grids = new GridFiles(program, requestedExtents, notices, ranks);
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
            grids.elements(given.isEmpty() ? fields : given, path).forEach(this::name);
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
        grids.close();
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

    private void addFile(Field field, Path file) {
        name(
                field,
                switch (InputFile.ending(file)) {
                    case "npy" -> array(field, file);
                    case "csv", "tsv", "txt", "dat" -> grids.table(field, file);
                    case "asc", "tif", "tiff" ->
                        grids.raster(field, file, places, named.keySet(), () -> snapshot.isPresent());
                    case "png" -> grids.image(field, file);
                    case "rle", "cells", "mc", "lif", "life", "mcl" -> grids.pattern(field, file);
                    default ->
                        throw FileErrors.malformed(file, "an attribute is read from a file that ends in " + ENDINGS);
                });
    }

    private Input array(Field field, Path file) {
        NpyReader array = grids.open(file);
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
            return grids.frame(field, file, array, last.frame(), states);
        }
        return grids.array(field, file, array);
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
                            field, grids.frame(field, file, grids.open(file), last.frame(), entry.values())));
        }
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
