package dev.vitro.runtime.caos.engine;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.Cells;
import dev.vitro.runtime.caos.picture.LiveCells;
import dev.vitro.runtime.cluster.Communicator;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * A grid and the means to step it. An engine is made with its grid initialised, at its state's time step. A fault in the model
 * ends any of these calls with a {@code VitroException}.
 */
public interface Engine extends AutoCloseable {
    /** A request for an observer's reductions on the state at a time step. */
    record Probe(int timestep, Observer.Reducing observer) {}

    /** Takes the results of a probe's reductions. */
    interface Answers {
        /** Whether the run ends at the probe's time step. */
        boolean ends(Probe probe, List<Value> totals);
    }

    /** The number of transitions made. */
    int timestep();

    /** The steps that are cheapest made together: a caller that is free to choose advances by a multiple. */
    int stride();

    /**
     * Steps until {@code target}, which may be the present time step, and answers each probe in turn with the results
     * of its observer's reductions, followed by the globals. The probes are in time order, from the present time step to the target. Those
     * before a fault are still answered.
     */
    void advance(int target, List<Probe> probes, BiConsumer<Probe, List<Value>> answers);

    /** Whether the engine has {@link #advanceUntil}. */
    default boolean looksAhead() {
        return false;
    }

    /**
     * Like {@link #advance}, but an answer may end it. The engine then stands at that probe's time step, as if it had
     * never gone further.
     */
    default void advanceUntil(int target, List<Probe> probes, Answers answers) {
        throw new UnsupportedOperationException();
    }

    /** The values of the program's globals now, in order. */
    List<Value> globals();

    /** Shortens the run to the present time step, which is what {@code timesteps} reads from now on. */
    void endHere();

    /**
     * Evaluates a snapshot's entry on the present state and appends the values to a direct buffer, little-endian and
     * {@code Type.bytes()} each. The box lies within one that is {@link #held}.
     */
    void read(Observer.Entry entry, Box box, ByteBuffer into);

    /** The same for the stored values of a field, by its number. */
    default void readField(int field, Box box, ByteBuffer into) {
        LiveCells cells = cells(field);
        Type type = cells.type();
        double[] values = new double[Cells.RUN];
        into.order(ByteOrder.LITTLE_ENDIAN);
        for (Box run : Cells.runs(CellBytes.padded(box))) {
            cells.read(run, values);
            for (int i = 0; i < run.extent(0); i++) {
                if (type == Type.Basic.DOUBLE) {
                    into.putDouble(values[i]);
                } else if (type == Type.Basic.FLOAT) {
                    into.putFloat((float) values[i]);
                } else if (type.bytes() == 1) {
                    into.put((byte) values[i]);
                } else {
                    into.putInt((int) values[i]);
                }
            }
        }
    }

    /** The job whose ranks share the grid. All of them make the same calls, except to {@link #read}. */
    default Communicator ranks() {
        return Communicator.ALONE;
    }

    /** The parts of the grid that each rank holds. */
    default List<List<Box>> held(Box grid) {
        return List.of(List.of(grid));
    }

    /** The values of a field, by its number, that the engine was built for, if it cannot hold all of its type. */
    default Optional<Range> planned(int field) {
        return Optional.empty();
    }

    /** A field, by its number, to read, show or paint. */
    LiveCells cells(int field);

    /** Does what ranks must do together before they {@link #read} a snapshot's entries on their own. */
    default void prepare(Observer.Snapshot snapshot) {}

    /** The totals of the folds of an observer by group, over some of the cells that have a key. */
    record Group(int key, List<Value> totals) {}

    /** Folds this rank's cells by key, once {@link #prepare}d. If the engine cannot, the caller must {@link #read} them. */
    default Optional<List<Group>> group(Observer.Grouping grouping, Observer.Snapshot members) {
        return Optional.empty();
    }

    /** This rank's agents that an observer shows now, in order of identity, with the values of its entries. */
    AgentRecords list(Observer.Roster roster);

    /** Where the agents are, until the engine next advances. */
    default AgentMarks marks() {
        return AgentMarks.NONE;
    }

    /**
     * The living agents of all ranks.
     *
     * @param counts by the kinds' numbers
     * @param nextIdentity what the next agent to be spawned gets
     */
    record Census(List<Long> counts, long nextIdentity) {}

    /** Collective. The default suits an engine that runs alone and holds its agents on the host. */
    default Census census() {
        Population all = population();
        Long[] counts = new Long[all.agents().size()];
        all.agents().forEach((kind, agents) -> counts[kind.number()] = (long) agents.size());
        return new Census(List.of(counts), all.nextIdentity());
    }

    /** The agents that this rank holds now, of every kind. */
    Population population();

    /** Where to say what slows the run, if it finds that out on the way. */
    default void sendNotesTo(Consumer<String> notes) {}

    /** What runs the program and how, for the summary and the statistics. */
    Description description();

    /** {@code parts} is the number of blocks that the grid is cut into. */
    record Description(String device, String schedule, int parts) {}

    /** The kernels that have been queued, and the times that the host has blocked on a device. */
    record Effort(long launches, long waits) {}

    default Effort effort() {
        return new Effort(0, 0);
    }

    @Override
    void close();
}
