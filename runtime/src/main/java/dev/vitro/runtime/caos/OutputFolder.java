package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Driver;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.checkpoint.SavedOutput;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.cluster.JobFailure;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.TableReader;
import dev.vitro.runtime.format.TableWriter;
import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The observers' files of one run. */
public final class OutputFolder implements Driver.Listener, AutoCloseable {
    private static final Path RUNS = Path.of("runs");

    private final Map<Observer, TableWriter> tables = new IdentityHashMap<>();
    private final Map<Observer.Snapshot, SnapshotWriter> snapshots = new IdentityHashMap<>();
    private final Map<Observer.Snapshot, SharedFrames> shared = new IdentityHashMap<>();
    private final Setup setup;
    private final BackgroundWriter background = new BackgroundWriter();
    private final Communicator ranks;
    private final Path folder;
    private final Program program;
    private final boolean extend;
    private Stripes stripes;

    /** Starts every observer's files, in place of those of the same name. */
    public OutputFolder(Path folder, Setup setup) {
        this(folder, setup, false, Communicator.ALONE);
    }

    /**
     * The same for one of several ranks, all of which call it. Rank 0 has the files; the others only add to frames.
     *
     * @param extend whether to add to the files, which stand as they did at a checkpoint
     */
    public OutputFolder(Path folder, Setup setup, boolean extend, Communicator ranks) {
        this.folder = folder;
        this.extend = extend;
        program = setup.program();
        this.ranks = ranks;
        this.setup = setup;
        try {
            for (Observer observer : ranks.isFirst() ? setup.program().observers() : List.<Observer>of()) {
                if (observer instanceof Observer.Series series) {
                    start(series, tableOf(folder, series.name()), List.of(), series.entries());
                } else if (observer instanceof Observer.Roster roster) {
                    List<String> columns = new ArrayList<>(List.of("id"));
                    setup.program().axes().forEach(axis -> columns.add(axis.name()));
                    start(roster, tableOf(folder, roster.name()), columns, roster.entries());
                } else if (observer instanceof Observer.Snapshot snapshot) {
                    snapshots.put(
                            snapshot,
                            new SnapshotWriter(resolve(folder, snapshot.name()), snapshot, setup, background, extend));
                }
            }
            ranks.barrier();
            for (Observer observer : setup.program().observers()) {
                if (observer instanceof Observer.Snapshot snapshot && ranks.size() > 1) {
                    shared.put(snapshot, new SharedFrames(resolve(folder, snapshot.name()), snapshot, setup, ranks));
                }
            }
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
        List<Path> files = new ArrayList<>();
        for (Observer observer : program.observers()) {
            if (observer instanceof Observer.Series series) {
                files.add(tableOf(folder, series.name()));
            } else if (observer instanceof Observer.Roster roster) {
                files.add(tableOf(folder, roster.name()));
            } else if (observer instanceof Observer.Snapshot snapshot) {
                files.addAll(SnapshotWriter.replacedIn(resolve(folder, snapshot.name()), snapshot));
            }
        }
        return files;
    }

    /** Makes {@code runs/NAME-001} or, if there are earlier runs, the folder that follows the last of them. */
    public static Path createNumbered(String name) {
        try {
            FileErrors.createFolder(RUNS);
            long last;
            try (Stream<Path> earlier = Files.list(RUNS)) {
                last = earlier.map(run -> run.getFileName().toString())
                        .filter(run -> run.startsWith(name + "-"))
                        .mapToLong(run -> TableReader.integer(run.substring(name.length() + 1))
                                .orElse(0))
                        .reduce(0, Math::max);
            }
            while (true) {
                String number = Long.toString(++last);
                try {
                    return Files.createDirectory(RUNS.resolve(
                            name + "-" + "0".repeat(Math.max(0, 3 - number.length())) + number));
                } catch (FileAlreadyExistsException takenByAnotherRun) {
                    continue;
                }
            }
        } catch (IOException e) {
            throw VitroException.refused(
                    FileErrors.creating(RUNS, e).diagnostics().get(0).withHelp("name another folder with --out"));
        }
    }

    @Override
    public void row(Observer.Series series, int timestep, List<Value> values) {
        if (!ranks.isFirst()) {
            return;
        }
        TableWriter table = tables.get(series).cell(timestep);
        for (int i = 0; i < values.size(); i++) {
            write(table, series.entries().get(i).value().type(), values.get(i));
        }
        table.endRow();
    }

    @Override
    public void roster(Observer.Roster roster, Engine engine) {
        AgentRecords agents = engine.list(roster);
        TableWriter table = tables.get(roster);
        for (int agent = 0; agent < agents.size(); agent++) {
            table.cell(engine.timestep()).cell(agents.identity(agent));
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
        if (ranks.size() == 1) {
            snapshots.get(snapshot).addFrame(engine);
            return;
        }
        long[] ends = ranks.isFirst()
                ? snapshots.get(snapshot).ends()
                : new long[snapshot.entries().size()];
        Box grid = Box.whole(setup.extents());
        stripes = stripes == null ? new Stripes(grid, engine.held(grid), ranks) : stripes;
        shared.get(snapshot).write(engine, stripes, ranks.reduce(Communicator.Reduction.MAX, ends));
        ranks.barrier();
        if (ranks.isFirst()) {
            snapshots.get(snapshot).addSharedFrame(engine.timestep());
        }
    }

    @Override
    public void flush() {
        tables.values().forEach(TableWriter::flush);
        background.check();
    }

    /** Collective: puts all that has been observed on the disk, and on rank 0 says how far the files have got. */
    Optional<SavedOutput> settle() {
        flush();
        background.drain();
        shared.values().forEach(SharedFrames::sync);
        ranks.barrier();
        return ranks.isFirst() && isNeededBy(program)
                ? Optional.of(SavedOutput.of(folder, replacedIn(folder, program)))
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
        FileErrors.requireWritable(file);
        TableWriter table = new TableWriter(file, extend);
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

    /** The file of an observer that writes a table. */
    public static Path tableOf(Path folder, String name) {
        return resolve(folder, name.toLowerCase(Locale.ROOT).endsWith(".csv") ? name : name + ".csv");
    }

    private static Path resolve(Path folder, String name) {
        return folder.resolve(Path.of(name).normalize());
    }
}
