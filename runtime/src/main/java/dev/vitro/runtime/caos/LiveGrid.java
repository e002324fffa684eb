package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Range;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** An engine whose whole state can be saved as a snapshot, or taken over by another engine. */
public final class LiveGrid implements AutoCloseable {
    private final Setup setup;
    private final Engine engine;
    private final Observer.Snapshot fields;

    /** Opens an engine from a launch that has not used a device yet. */
    public LiveGrid(Launch launch, Supplier<Engine> opener) {
        launch.allowSaving();
        fields = launch.savedGrid().fields();
        setup = launch.setup();
        engine = opener.get();
    }

    public Setup setup() {
        return setup;
    }

    public Engine engine() {
        return engine;
    }

    /** Writes every field, as a snapshot of one frame. */
    public void save(Path folder) {
        BackgroundWriter background = new BackgroundWriter();
        // The background closes first, as the writer needs it to be done.
        try (SnapshotWriter writer = new SnapshotWriter(folder, fields, setup, background, false);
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
                                fields.entries().get(number),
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
        public int least() {
            return (int) range.lo();
        }

        @Override
        public int greatest() {
            return (int) range.hi();
        }

        @Override
        public void read(Box box, ByteBuffer into) {
            engine.read(field, box, into);
        }
    }
}
