package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.caos.engine.Population;
import dev.vitro.runtime.caos.snapshot.LastFrame;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.Counts;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.TableReader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The tables that {@code --infile KIND=FILE} names: an agent observer's file, or one with the same columns. */
final class AgentFiles {
    private static final long MOST_IDENTITY = 1L << 62;

    private record Input(Symbol.Kind kind, Path file) {}

    /**
     * This rank's share of a table's rows. Without identities, they have the complements of their numbers.
     *
     * @param rows of all the shares
     * @param end the first identity after all that the table gives
     */
    private record Share(AgentRecords agents, long rows, long end) {}

    private final List<Input> inputs = new ArrayList<>();
    private final Consumer<String> notices;
    private final Communicator ranks;

    AgentFiles(Consumer<String> notices, Communicator ranks) {
        this.ranks = ranks;
        this.notices = notices;
    }

    void add(Symbol.Kind kind, Path file) {
        inputs.add(new Input(kind, file));
    }

    /** Agents keep the identities that their files give, and the others get the next ones. */
    Population read(Setup setup, Optional<LastFrame> snapshot) {
        snapshot.ifPresent(last -> InputFiles.note(
                notices,
                last.folder() + " holds only cells, and no --infile KIND=FILE gives the agents that its run had",
                setup.program().kinds().stream()
                        .filter(kind -> inputs.stream().noneMatch(input -> input.kind == kind))
                        .map(Symbol.Kind::name)
                        .filter(kind -> last.agents().getOrDefault(kind, 0L) > 0)));
        List<Share> tables = new ArrayList<>();
        for (Input input : inputs) {
            try (TableReader reader = TableReader.open(input.file)) {
                tables.add(new Table(input, setup, reader).read(snapshot));
            }
        }
        refuseEqualIdentities(tables.stream().map(Share::agents).toList());
        long next = Math.max(
                tables.stream().mapToLong(Share::end).max().orElse(0),
                snapshot.map(LastFrame::nextIdentity).orElse(0L));
        Map<Symbol.Kind, AgentRecords> agents = new HashMap<>();
        for (int i = 0; i < inputs.size(); i++) {
            AgentRecords all = agents.computeIfAbsent(
                    inputs.get(i).kind, kind -> new AgentRecords(setup.program().rank(), kind.values()));
            Share share = tables.get(i);
            for (int agent = 0; agent < share.agents.size(); agent++) {
                int added = all.add(share.agents, agent);
                if (all.identity(added) < 0) {
                    all.setIdentity(added, next + ~all.identity(added));
                }
            }
            next += share.end == 0 ? share.rows : 0;
        }
        agents.replaceAll((kind, all) -> all.sorted());
        return new Population(agents, next);
    }

    /** Equal ones fall to the same rank. */
    private void refuseEqualIdentities(List<AgentRecords> tables) {
        long[] given = tables.stream()
                .flatMapToLong(AgentFiles::identities)
                .filter(identity -> identity >= 0)
                .sorted()
                .toArray();
        for (int i = 1; i < given.length; i++) {
            long repeated = given[i];
            if (repeated == given[i - 1]) {
                int last = tables.size() - 1;
                while (identities(tables.get(last)).noneMatch(identity -> identity == repeated)) {
                    last--;
                }
                throw FileErrors.malformed(
                        inputs.get(last).file,
                        "two agents have the id " + repeated + "; without the `id` column, its agents get new ones");
            }
        }
    }

    private static LongStream identities(AgentRecords agents) {
        return IntStream.range(0, agents.size()).mapToLong(agents::identity);
    }

    /** One file while it is read. A column that it lacks has the number -1. */
    private final class Table {
        private final Path file;
        private final Symbol.Kind kind;
        private final Setup setup;
        private final TableReader reader;
        private final List<Field> fields;
        private final List<String> axes;
        private final List<String> header;
        private final Map<Type, TableValues> readers = new HashMap<>();
        private final Set<Integer> used = new HashSet<>();
        private final List<String> absent = new ArrayList<>();
        private long headerLine;

        /** Whether spaces separate the cells. */
        private boolean spaced;

        Table(Input input, Setup setup, TableReader reader) {
            this.setup = setup;
            this.reader = reader;
            file = input.file;
            kind = input.kind;
            fields = Field.of(input.kind.attributes());
            axes = setup.program().axes().stream().map(Program.Axis::name).toList();
            header = header();
        }

        /** The rows of a snapshot's time step or, without one, of the table's last. */
        Share read(Optional<LastFrame> snapshot) {
            int[] positions = axes.stream().mapToInt(this::column).toArray();
            int[] values =
                    fields.stream().mapToInt(field -> column(field.toString())).toArray();
            int time = column("timestep");
            int identity = column("id");
            List<String> unread = IntStream.range(0, header.size())
                    .filter(i -> !used.contains(i) && !header.get(i).isEmpty())
                    .mapToObj(header::get)
                    .toList();
            refuseMisspelt(unread);
            InputFiles.note(
                    notices,
                    "these attributes start at zero, as " + file + " lacks them",
                    IntStream.range(0, values.length).filter(i -> values[i] < 0).mapToObj(fields::get));
            InputFiles.note(
                    notices, "these columns of " + file + " name no attribute, and are not read", unread.stream());
            AgentRecords agents = new AgentRecords(axes.size(), fields.size());
            long rows = 0;
            long end = 0;
            long latest = time < 0 ? 0 : snapshot.map(LastFrame::timestep).orElse(0L);
            for (Optional<TableReader.Row> next = reader.next(); next.isPresent(); next = reader.next()) {
                TableReader.Row row = spaced ? next.get().words() : next.get();
                if (row.isComment()) {
                    continue;
                }
                if (row.cells().size() > header.size()) {
                    throw FileErrors.malformed(
                            file,
                            row.line(),
                            "this row has " + row.cells().size() + " cells, but the header has " + header.size());
                }
                long timestep = time < 0 ? 0 : whole(row, time, 0, Integer.MAX_VALUE);
                if (timestep > latest && snapshot.isEmpty()) {
                    latest = timestep;
                    agents = new AgentRecords(axes.size(), fields.size());
                    rows = 0;
                    end = 0;
                }
                if (timestep == latest) {
                    long given = identity < 0 ? ~rows : whole(row, identity, 0, MOST_IDENTITY);
                    rows++;
                    end = Math.max(end, given + 1);
                    if (Math.floorMod(given, ranks.size()) == ranks.rank()) {
                        int agent = agents.add();
                        agents.setIdentity(agent, given);
                        fill(agents, agent, row, positions, values);
                    }
                }
            }
            if (time >= 0 && snapshot.isPresent()) {
                requireComplete(rows, snapshot.get());
            }
            return new Share(agents, rows, end);
        }

        /** No rows may mean that the agents had died out or that they were not listed. Only the snapshot's count tells. */
        private void requireComplete(long rows, LastFrame snapshot) {
            Optional<Long> living = Optional.ofNullable(snapshot.agents().get(kind.name()));
            if (living.map(count -> count != rows && (rows == 0 || snapshot.wrote(file)))
                    .orElse(rows == 0)) {
                throw VitroException.refused(
                        Diagnostic.error(file + " lists " + Counts.of(rows, "agent") + " at time step "
                                        + snapshot.timestep() + ", where " + snapshot.folder() + " ends"
                                        + living.map(count -> " and its run had " + count)
                                                .orElse(", and cannot tell whether they had died out"))
                                .withHelp(
                                        "list the agents whenever the snapshot is taken; to load all of a table's rows, remove its"
                                                + " `timestep` column, and to load none, leave the table out"));
            }
        }

        /** Skipping a column such as `Energy (kJ)` would start `energy` at zero. */
        private void refuseMisspelt(List<String> unread) {
            for (String column : unread) {
                String bare = column.replaceFirst("\\s*[(\\[]\\D.*", "").replaceAll("[\\s_.-]", "");
                for (String name : absent) {
                    if (bare.equalsIgnoreCase(name.replace("_", ""))
                            || name.length() > 4
                                    && Suggestions.nearest(bare, List.of(name)).isPresent()
                                    && !name.contains("[")) {
                        throw VitroException.refused(Diagnostic.error(
                                        file.toString(),
                                        headerLine,
                                        "there is a column `" + column + "`, but no `" + name + "`")
                                .withHelp("call it `" + name + "`, or remove it if it is something else"));
                    }
                }
            }
        }

        private void fill(AgentRecords agents, int agent, TableReader.Row row, int[] positions, int[] values) {
            for (int axis = 0; axis < positions.length; axis++) {
                long first = setup.firstCoordinates().get(axis);
                agents.setPosition(agent, axis, (int) (whole(
                                row,
                                positions[axis],
                                first,
                                first + setup.extents().get(axis) - 1)
                        - first));
            }
            for (int i = 0; i < values.length; i++) {
                if (values[i] >= 0) {
                    agents.setValue(agent, i, fields.get(i).type(), value(row, values[i], fields.get(i)));
                }
            }
        }

        /** The first row that names every axis; any above it are a title. {@code numpy.savetxt} starts it with {@code #}. */
        private List<String> header() {
            for (Optional<TableReader.Row> row = reader.next(); row.isPresent(); row = reader.next()) {
                spaced = row.get().cells().size() == 1;
                List<String> cells = new ArrayList<>((spaced ? row.get().words() : row.get()).cells());
                if (!cells.isEmpty() && cells.get(0).startsWith("# ")) {
                    cells.set(0, cells.get(0).substring(1).strip());
                } else if (spaced) {
                    cells.remove("#");
                }
                if (axes.stream().allMatch(axis -> cells.stream().anyMatch(axis::equalsIgnoreCase))) {
                    headerLine = row.get().line();
                    return cells;
                }
            }
            throw FileErrors.malformed(
                    file,
                    "a table of agents needs a header that names the columns " + String.join(", ", axes)
                            + " and the attributes");
        }

        /** Letter case counts only where the program or the file tells two names apart by it. */
        private int column(String name) {
            boolean strict = header.contains(name)
                    || Stream.concat(axes.stream(), fields.stream().map(Field::toString))
                            .anyMatch(other -> other.equalsIgnoreCase(name) && !other.equals(name));
            int[] found = IntStream.range(0, header.size())
                    .filter(i ->
                            strict ? header.get(i).equals(name) : header.get(i).equalsIgnoreCase(name))
                    .toArray();
            if (found.length > 1 || found.length == 0 && axes.contains(name)) {
                throw FileErrors.malformed(
                        file, headerLine, "it has " + found.length + " columns called `" + name + "`, and needs one");
            }
            int column = found.length == 0 ? -1 : found[0];
            used.add(column);
            if (column < 0) {
                absent.add(name);
            }
            return column;
        }

        private String cell(TableReader.Row row, int column) {
            if (column >= row.cells().size() || row.cells().get(column).isEmpty()) {
                throw FileErrors.malformed(file, row.line(), "the column `" + header.get(column) + "` is empty");
            }
            return row.cells().get(column);
        }

        private long whole(TableReader.Row row, int column, long least, long greatest) {
            String cell = cell(row, column);
            long value = TableReader.integer(cell).orElseGet(() -> {
                double number = reader.number(cell).orElse(Double.NaN);
                return number == (int) number ? (int) number : Long.MIN_VALUE;
            });
            if (value < least || value > greatest) {
                throw FileErrors.malformed(
                        file,
                        row.line(),
                        "`" + header.get(column) + "` is `" + cell + "`, but must be a whole number from " + least
                                + " to " + greatest);
            }
            return value;
        }

        private Value value(TableReader.Row row, int column, Field field) {
            String cell = cell(row, column);
            OptionalDouble number = readers.computeIfAbsent(field.type(), type -> new TableValues(type, reader))
                    .of(cell);
            if (number.isEmpty() || !Encoding.fits(field.type(), number.getAsDouble())) {
                throw FileErrors.malformed(file, row.line(), Encoding.misfit("`" + cell + "`", field));
            }
            return field.type().isReal()
                    ? new Value.Real(number.getAsDouble())
                    : new Value.Int((long) number.getAsDouble());
        }
    }
}
