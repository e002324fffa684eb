package dev.vitro.runtime.api;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Interpreter;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Precision;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.caos.engine.Spelling;
import dev.vitro.runtime.caos.input.DatasetFile;
import dev.vitro.runtime.caos.output.OutputFolder;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.format.SourceFile;
import dev.vitro.runtime.study.Study;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** A checked CAOS program. */
public final class CaosProgram extends Model {
    private static final long SMALL_GRID = 1 << 18;

    private final List<Source> sources;
    private final Map<Precision, Program> checked = new ConcurrentHashMap<>();

    private CaosProgram(List<Source> sources, List<Path> files, long started, Checked<Program> asWritten) {
        super(sources, files, asWritten.warnings(), started);
        this.sources = sources;
        checked.put(Precision.DOUBLE, asWritten.program());
    }

    /** @param linked the files of OpenCL functions that the program's externs name */
    public static CaosProgram compile(Path file, Path... linked) {
        List<Path> files = Stream.concat(Stream.of(file), Stream.of(linked)).toList();
        return compile(files.stream().map(SourceFile::read).toList(), files);
    }

    /** @param name what messages call the text */
    public static CaosProgram compile(String name, String text) {
        return compile(List.of(new Source(name, text)), List.of());
    }

    @Override
    public Map<String, String> tables() {
        Map<String, String> tables = new LinkedHashMap<>();
        for (Symbol.Dataset table : program(Precision.DOUBLE).datasets()) {
            tables.put(table.name(), (table.description() + " (" + table.type() + " " + table + ")").strip());
        }
        return tables;
    }

    @Override
    public List<Parameter> declarations() {
        Program program = program(Precision.DOUBLE);
        Map<Symbol.Parameter, Value> defaults = new IdentityHashMap<>();
        Interpreter constants = new Interpreter(program.rank(), defaults, List.of());
        List<Parameter> parameters = new ArrayList<>();
        for (Symbol.Parameter parameter : program.parameters()) {
            defaults.put(parameter, constants.value(parameter.defaultValue()));
            parameters.add(new Parameter(
                    parameter.name(),
                    parameter.type() instanceof Type.Enumeration choice
                            ? String.join("|", choice.values())
                            : parameter.type().toString(),
                    Spelling.of(parameter.type(), defaults.get(parameter)),
                    parameter.description()));
        }
        return parameters;
    }

    /** The cell's attributes, with an array's elements as {@code f[0]}, {@code f[1]} and so on. */
    public List<String> fields() {
        return Field.of(program(Precision.DOUBLE)).stream().map(Field::toString).toList();
    }

    @Override
    public Simulation open(Settings settings) {
        try (PreparedGrid grid = new PreparedGrid(this, resolveToOpen(settings))) {
            return new Simulation(grid);
        }
    }

    @Override
    public String emit(Settings settings, Stage stage) {
        try (PreparedGrid grid = new PreparedGrid(this, resolve(settings))) {
            return grid.emit(stage);
        }
    }

    Program program(Precision precision) {
        return checked.containsKey(precision)
                ? checked.get(precision)
                : checked.computeIfAbsent(
                        precision, wanted -> check(sources, wanted).program());
    }

    @Override
    Outcome runOnce(Settings settings, RunFiles files, Optional<Checkpoints> checkpoints, Monitor monitor) {
        return new CaosRunner(this, settings, files, checkpoints).run(monitor);
    }

    @Override
    Settings resolve(Settings asked) {
        Optional<Fork> fork = forkOf(asked);
        Settings settings = super.resolve(asked);
        fork.ifPresent(origin -> origin.settle(settings));
        return settings;
    }

    @Override
    List<Path> sparedBy(Settings settings) {
        return forkOf(settings).map(Fork::output).orElse(List.of());
    }

    @Override
    void requireOwn(Settings settings) {
        if (!settings.gamma.isDefault()) {
            throw VitroException.refused(Diagnostic.error(
                    "header, headerRows, only, maxReactions and trace are settings of Gamma programs only"));
        }
    }

    @Override
    void checkForStudy(Settings settings) {
        if (!OutputFolder.isNeededBy(program(Precision.DOUBLE))) {
            throw VitroException.refused(Diagnostic.error("the program has no observer, so a study of it shows nothing")
                    .withHelp("add an `observe`"));
        }
        Settings resolved = resolve(settings);
        PreparedGrid.setup(this, resolved, resolved.caos.extents);
    }

    /** A file may set the grid's size, and is not read for this. */
    @Override
    boolean isSmall(Settings settings) {
        Settings resolved = resolve(settings);
        return resolved.infiles.stream()
                        .allMatch(infile -> DatasetFile.of(program(Precision.DOUBLE), infile)
                                .isPresent())
                && Box.whole(PreparedGrid.setup(this, resolved, resolved.caos.extents)
                                        .extents())
                                .cells()
                        <= SMALL_GRID;
    }

    @Override
    Study.Layout studyLayout() {
        Program program = program(Precision.DOUBLE);
        Path here = Path.of("");
        List<Path> tables = program.observers().stream()
                .filter(Observer.Series.class::isInstance)
                .map(series -> OutputFolder.tableOf(here, ((Observer.Series) series).name()))
                .toList();
        return new Study.Layout(here, OutputFolder.filesIn(here, program), tables);
    }

    private Optional<Fork> forkOf(Settings settings) {
        return settings.caos.fork.map(folder -> new Fork(this, settings));
    }

    private static CaosProgram compile(List<Source> sources, List<Path> files) {
        return new CaosProgram(sources, files, System.nanoTime(), check(sources, Precision.DOUBLE));
    }

    private static Checked<Program> check(List<Source> sources, Precision precision) {
        return Caos.check(sources.get(0), sources.subList(1, sources.size()), precision);
    }
}
