package dev.vitro.runtime.caos.output;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.GridArray;
import dev.vitro.runtime.caos.Stripes;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Driver;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.Spelling;
import dev.vitro.runtime.caos.picture.Swatch;
import dev.vitro.runtime.caos.snapshot.SnapshotFolder;
import dev.vitro.runtime.caos.snapshot.SnapshotIndex;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.cluster.JobFailure;
import dev.vitro.runtime.format.StagedFiles;
import dev.vitro.runtime.format.TableReader;
import dev.vitro.runtime.format.TableWriter;
import dev.vitro.runtime.format.gis.Georeference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.stream.LongStream;

/** The observers' files of one run. They replace those of an earlier run only once the first step is over. */
public final class OutputFolder implements Driver.Listener, AutoCloseable {

    private final Map<Observer, TableWriter> tables = new IdentityHashMap<>();
    private final Map<Observer.Snapshot, SnapshotWriter> snapshots = new IdentityHashMap<>();
    private final Map<Observer.Snapshot, SharedFrames> shared = new IdentityHashMap<>();
    private final Setup setup;
    private final BackgroundWriter background = new BackgroundWriter();
    private final Communicator ranks;
    private final Path folder;
    private final boolean extend;
    private final StagedFiles files;
    private boolean committed;
    private Stripes stripes;

    /**
     * Collective: starts every observer's files. Rank 0 owns the folder and has the files; the others only add to frames.
     *
     * @param georeference that of the inputs, which the snapshots record
     * @param extend whether to add to the files, which stand as they did at a checkpoint
     */
    public OutputFolder(
            Path folder, Setup setup, Optional<Georeference> georeference, boolean extend, Communicator ranks) {
        this.folder = folder;
        this.extend = extend;
        this.ranks = ranks;
        this.setup = setup;
        Program program = setup.program();
        committed = extend || !ranks.isFirst() || !isNeededBy(program);
        files = new StagedFiles(committed ? List.of() : replacedIn(folder, program));
        try {
            for (Observer observer : ranks.isFirst() ? program.observers() : List.<Observer>of()) {
                if (observer instanceof Observer.Series series) {
                    start(series, tableOf(folder, series.name()), List.of(), series.entries());
                } else if (observer instanceof Observer.Roster roster) {
                    List<String> columns = new ArrayList<>(List.of("id"));
                    program.axes().forEach(axis -> columns.add(axis.name()));
                    start(roster, tableOf(folder, roster.name()), columns, roster.entries());
                } else if (observer instanceof Observer.Snapshot snapshot) {
                    snapshots.put(
                            snapshot,
                            new SnapshotWriter(
                                    resolve(folder, snapshot.name()),
                                    GridArray.entriesOf(snapshot),
                                    agentTables(snapshot),
                                    setup,
                                    georeference,
                                    files,
                                    background,
                                    extend));
                }
            }
            for (Observer observer : program.observers()) {
                if (observer instanceof Observer.Snapshot snapshot && ranks.size() > 1) {
                    shared.put(snapshot, new SharedFrames(snapshots.get(snapshot), snapshot, setup, ranks));
                }
            }
            ranks.barrier();
        } catch (VitroException | JobFailure e) {
            close();
            throw e;
        }
    }

    /** Whether a run of the program writes anything. */
    public static boolean isNeededBy(Program program) {
        return !program.observers().stream().allMatch(Observer.Until.class::isInstance);
    }

    /** The files that a run would write or remove. */
    public static List<Path> replacedIn(Path folder, Program program) {
        return filesIn(folder, program, SnapshotWriter::replacedIn);
    }

    /** The latest time step in a run's files, or -1. It reads whole tables. */
    public static long lastTimestepIn(Path folder, Program program) {
        long last = -1;
        for (Path file :
                filesIn(folder, program).stream().filter(Files::isRegularFile).toList()) {
            if (file.toString().toLowerCase(Locale.ROOT).endsWith(".csv")) {
                try (TableReader table = TableReader.open(file)) {
                    for (Optional<TableReader.Row> row = table.next(); row.isPresent(); row = table.next()) {
                        last = Math.max(
                                last, TableReader.integer(row.get().cell(0)).orElse(-1));
                    }
                }
            } else if (file.equals(SnapshotIndex.timestepsIn(file.getParent()))) {
                last = LongStream.of(SnapshotFolder.timestepsOf(file.getParent()))
                        .reduce(last, Math::max);
            }
        }
        return last;
    }

    /** The files that a run may write. */
    public static List<Path> filesIn(Path folder, Program program) {
        return filesIn(folder, program, SnapshotWriter::filesIn);
    }

    private static List<Path> filesIn(
            Path folder, Program program, BiFunction<Path, List<GridArray>, List<Path>> ofSnapshot) {
        List<Path> files = new ArrayList<>();
        for (Observer observer : program.observers()) {
            if (observer instanceof Observer.Series series) {
                files.add(tableOf(folder, series.name()));
            } else if (observer instanceof Observer.Roster roster) {
                files.add(tableOf(folder, roster.name()));
            } else if (observer instanceof Observer.Snapshot snapshot) {
                files.addAll(ofSnapshot.apply(resolve(folder, snapshot.name()), GridArray.entriesOf(snapshot)));
            }
        }
        return files;
    }

    @Override
    public void row(Observer.Series series, int timestep, List<Value> values) {
        if (!ranks.isFirst()) {
            return;
        }
        commitAfter(timestep);
        TableWriter table = tables.get(series).cell(timestep);
        for (int i = 0; i < values.size(); i++) {
            write(table, series.entries().get(i).value().type(), values.get(i));
        }
        table.endRow();
    }

    @Override
    public void roster(Observer.Roster roster, Engine engine) {
        commitAfter(engine.timestep());
        engine.list(roster).mergeOnFirst(ranks, agents -> write(roster, engine.timestep(), agents));
    }

    private void write(Observer.Roster roster, int timestep, AgentRecords agents) {
        TableWriter table = tables.get(roster);
        for (int agent = 0; agent < agents.size(); agent++) {
            table.cell(timestep).cell(agents.identity(agent));
            for (int axis = 0; axis < setup.program().rank(); axis++) {
                table.cell(setup.firstCoordinates().get(axis) + agents.position(agent, axis));
            }
            for (int i = 0; i < roster.entries().size(); i++) {
                Type type = roster.entries().get(i).value().type();
                write(table, type, agents.value(agent, i, type));
            }
            table.endRow();
        }
    }

    private static void write(TableWriter table, Type type, Value value) {
        if (value instanceof Value.Absent) {
            table.emptyCell();
        } else if (type.isReal()) {
            table.cell(value.asDouble());
        } else if (type == Type.Basic.INT || type == Type.Basic.LONG) {
            table.cell(value.asLong());
        } else {
            table.cell(Spelling.of(type, value));
        }
    }

    @Override
    public void frame(Observer.Snapshot snapshot, Engine engine) {
        commitAfter(engine.timestep());
        SnapshotWriter.Summary summary = SnapshotWriter.Summary.of(engine, setup);
        if (ranks.size() == 1) {
            snapshots.get(snapshot).addFrame(engine, summary);
            return;
        }
        long[] ends = ranks.isFirst()
                ? snapshots.get(snapshot).ends()
                : new long[shared.get(snapshot).arrays()];
        Box grid = Box.whole(setup.extents());
        stripes = stripes == null ? new Stripes(grid, engine.held(grid), ranks) : stripes;
        shared.get(snapshot).write(engine, stripes, ranks.reduce(Communicator.Reduction.MAX, ends));
        ranks.barrier();
        if (ranks.isFirst()) {
            snapshots.get(snapshot).addSharedFrame(engine.timestep(), summary);
        }
    }

    @Override
    public void flush() {
        tables.values().forEach(TableWriter::flush);
        background.check();
        commit();
    }

    /** Lets the files take the place of an earlier run's, unless what has been observed so far cannot be written. */
    public void commit() {
        if (!committed) {
            tables.values().forEach(TableWriter::flush);
            background.drain();
            committed = true;
            SavedOutput.markUnsaved(filesIn(folder, setup.program()).get(0));
            files.commit();
        }
    }

    private void commitAfter(int timestep) {
        if (timestep > 0) {
            commit();
        }
    }

    /** Collective: puts all that has been observed on the disk, and on rank 0 says how far the files have got. */
    public Optional<SavedOutput> sync(Path checkpoint) {
        flush();
        background.drain();
        shared.values().forEach(SharedFrames::sync);
        ranks.barrier();
        return ranks.isFirst() && isNeededBy(setup.program())
                ? Optional.of(SavedOutput.of(folder, filesIn(folder, setup.program()), checkpoint))
                : Optional.empty();
    }

    /** Finishes every file, even if another fails. */
    @Override
    public void close() {
        List<Runnable> steps = new ArrayList<>();
        steps.add(background::close);
        shared.values().forEach(frames -> steps.add(frames::close));
        snapshots.values().forEach(snapshot -> steps.add(snapshot::close));
        tables.values().forEach(table -> steps.add(table::close));
        steps.add(files::close);
        Optional<VitroException> failure = Optional.empty();
        for (Runnable step : steps) {
            try {
                step.run();
            } catch (VitroException e) {
                failure = failure.or(() -> Optional.of(e));
            }
        }
        if (failure.isPresent()) {
            throw failure.get();
        }
    }

    private void start(Observer observer, Path file, List<String> columns, List<Observer.Entry> entries) {
        TableWriter table = new TableWriter(files.place(file), extend);
        tables.put(observer, table);
        if (extend) {
            return;
        }
        table.cell("timestep");
        columns.forEach(table::cell);
        entries.forEach(entry -> table.cell(entry.name()));
        table.endRow();
        table.flush();
    }

    /** The first table of each kind of agent. */
    private List<SnapshotIndex.AgentTable> agentTables(Observer.Snapshot snapshot) {
        SortedMap<Integer, SnapshotIndex.AgentTable> first = new TreeMap<>();
        for (Observer observer : setup.program().observers()) {
            if (observer instanceof Observer.Roster roster) {
                first.putIfAbsent(
                        roster.kind().number(),
                        new SnapshotIndex.AgentTable(
                                Path.of(snapshot.name())
                                        .relativize(tableOf(Path.of(""), roster.name()))
                                        .toString(),
                                Swatch.of(roster.kind()).colour()));
            }
        }
        return List.copyOf(first.values());
    }

    /** The file of an observer that writes a table. */
    public static Path tableOf(Path folder, String name) {
        return resolve(folder, name.toLowerCase(Locale.ROOT).endsWith(".csv") ? name : name + ".csv");
    }

    private static Path resolve(Path folder, String name) {
        return folder.resolve(Path.of(name).normalize());
    }
}
