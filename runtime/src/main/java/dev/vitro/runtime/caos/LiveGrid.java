package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.engine.Population;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** An engine whose whole state can be saved as a snapshot, or taken over by another engine. */
public final class LiveGrid implements AutoCloseable {
    private static final int SLAB = 1 << 18;
    private static final int MOST_IN_ARRAY = Integer.MAX_VALUE - 8;

    private final Setup setup;
    private final Engine engine;
    private final SavedGrid saved;

    /** Opens an engine. Its state can be read only if the launch allows saving. */
    public LiveGrid(Launch launch, Placement placement) {
        saved = launch.savedGrid();
        setup = launch.setup();
        engine = launch.open(placement);
    }

    public Setup setup() {
        return setup;
    }

    public Engine engine() {
        return engine;
    }

    /** A field, by its number, at every cell. */
    public double[] read(int field) {
        Observer.Entry entry = saved.fields().entries().get(field);
        Box whole = Box.whole(setup.extents());
        if (whole.cells() > MOST_IN_ARRAY) {
            throw VitroException.refused(Diagnostic.error("the grid has more cells than a Java array can hold"));
        }
        double[] all = new double[(int) whole.cells()];
        double[] part = new double[Math.min(all.length, SLAB)];
        ByteBuffer bytes = Buffer.onHost(part.length * Double.BYTES);
        for (Box slab : whole.slabs(SLAB)) {
            engine.read(entry, slab, bytes.clear());
            Encoding.get(entry.value().type(), bytes.flip(), part, (int) slab.cells());
            System.arraycopy(part, 0, all, (int) whole.cellsBefore(slab), (int) slab.cells());
        }
        return all;
    }

    /** Checks values for a field, by its number, that another engine is to start from. */
    public Map<Field, InitialState.Values> given(int number, double[] values) {
        long cells = Box.whole(setup.extents()).cells();
        if (values.length != cells) {
            throw VitroException.refused(Diagnostic.error(
                    "the array has " + values.length + " values, but the grid has " + cells + " cells"));
        }
        Field field = Field.of(setup.program()).get(number);
        DenseValues.Numbers numbers = (first, into, count) -> System.arraycopy(values, (int) first, into, 0, count);
        return Map.of(field, new DenseValues(Path.of("the array"), field, setup, numbers, engine.ranks()));
    }

    /** Writes every field, as a snapshot of one frame. */
    public void save(Path folder) {
        BackgroundWriter background = new BackgroundWriter();
        // The background closes first, as the writer needs it to be done.
        try (SnapshotWriter writer = new SnapshotWriter(folder, saved.fields(), setup, background, false);
                background) {
            writer.addFrame(engine);
        }
    }

    /**
     * The present state, for a program that it {@link #suits}. A field that is new, or has another type, is left
     * to the inits. The values are read from this engine, which must stay as it is until the next one is open.
     *
     * @param admitted by field's name, a further value that the next engine must be able to hold
     */
    public InitialState stateFor(Program program, Map<String, Integer> admitted) {
        List<Field> own = Field.of(setup.program());
        List<String> names = own.stream().map(Field::toString).toList();
        List<Field> wanted = Field.of(program);
        Map<Field, InitialState.Values> values = new LinkedHashMap<>();
        for (Field field : wanted) {
            int number = names.indexOf(field.toString());
            if (number >= 0 && carries(own.get(number).type(), field.type())) {
                Range range = engine.cells(number).range();
                Integer further = admitted.get(field.toString());
                values.put(
                        field,
                        new Taken(
                                engine,
                                saved.fields().entries().get(number),
                                further == null ? range : range.join(Range.exactly(further))));
            }
        }
        Population population = engine.population();
        Map<Symbol.Kind, AgentRecords> agents = new HashMap<>();
        population
                .agents()
                .forEach((kind, records) -> agents.put(program.kinds().get(kind.number()), records));
        return new InitialState(
                values,
                values.size() < wanted.size(),
                engine.timestep(),
                new Population(agents, population.nextIdentity()));
    }

    /** Whether a run can go on from this state. One with agents must keep all its attributes, as its inits would spawn again. */
    public boolean suits(Setup next) {
        return next.extents().equals(setup.extents())
                && (next.program().kinds().isEmpty() && setup.program().kinds().isEmpty()
                        || attributesOf(next.program()).equals(attributesOf(setup.program())));
    }

    private static List<List<?>> attributesOf(Program program) {
        List<List<?>> all = new ArrayList<>();
        program.attributes().forEach(own -> all.add(List.of(own.name(), own.type(), own.length())));
        for (Symbol.Kind kind : program.kinds()) {
            all.add(List.of(kind.name()));
            kind.attributes().forEach(own -> all.add(List.of(own.name(), own.type(), own.length())));
        }
        return all;
    }

    @Override
    public void close() {
        engine.close();
    }

    /** An enum may gain values at its end. */
    private static boolean carries(Type from, Type to) {
        return from instanceof Type.Enumeration before && to instanceof Type.Enumeration after
                ? from.bytes() == to.bytes() && Collections.indexOfSubList(after.values(), before.values()) == 0
                : from.equals(to);
    }

    private record Taken(Engine engine, Observer.Entry field, Range range) implements InitialState.Values {
        @Override
        public void read(Box box, ByteBuffer into) {
            engine.read(field, box, into);
        }
    }
}
