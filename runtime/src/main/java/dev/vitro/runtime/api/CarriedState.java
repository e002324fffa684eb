package dev.vitro.runtime.api;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.caos.GridArray;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.engine.Population;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The state that a new engine takes over from a running one, when the program or a parameter changes. */
record CarriedState(Setup setup, Engine engine) {
    /** Whether a run can go on from it. One with agents must keep all its attributes, as its inits would spawn again. */
    boolean suits(Setup next) {
        return next.extents().equals(setup.extents())
                && (next.program().kinds().isEmpty() && setup.program().kinds().isEmpty()
                        || attributesOf(next.program()).equals(attributesOf(setup.program())));
    }

    /**
     * For a program that it {@link #suits}. A field that is new, or has another type, is left to the inits. The values
     * are read from the engine, which must stay as it is until the next one is open.
     *
     * @param replaced by field's name, values that take the place of the engine's
     */
    InitialState in(Program program, Map<String, InitialState.Values> replaced) {
        List<GridArray> own = GridArray.fieldsOf(setup.program());
        List<String> names = own.stream().map(GridArray::name).toList();
        List<Field> wanted = Field.of(program);
        Map<Field, InitialState.Values> values = new LinkedHashMap<>();
        for (Field field : wanted) {
            int number = names.indexOf(field.toString());
            if (number >= 0 && carries(own.get(number).type(), field.type())) {
                values.put(
                        field,
                        replaced.getOrDefault(
                                field.toString(),
                                new Stored(
                                        engine,
                                        own.get(number),
                                        engine.cells(number).range())));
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
                new Population(agents, population.nextIdentity()),
                globalsIn(program));
    }

    private Map<Symbol.Global, List<Value>> globalsIn(Program program) {
        Map<Symbol.Global, List<Value>> carried = new HashMap<>();
        InitialState.byGlobal(setup.program(), engine.globals())
                .forEach((own, values) -> program.globals().stream()
                        .filter(next -> next.name().equals(own.name())
                                && next.length().equals(own.length())
                                && carries(own.type(), next.type()))
                        .forEach(next -> carried.put(next, values)));
        return carried;
    }

    /** A field's present values, for an engine that must also be able to hold another. */
    InitialState.Values widened(int field, long value) {
        return new Stored(
                engine,
                GridArray.fieldsOf(setup.program()).get(field),
                engine.cells(field).range().join(Range.exactly(value)));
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

    /** An enum may gain values at its end. */
    private static boolean carries(Type from, Type to) {
        return from instanceof Type.Enumeration before && to instanceof Type.Enumeration after
                ? from.bytes() == to.bytes() && Collections.indexOfSubList(after.values(), before.values()) == 0
                : from.equals(to);
    }

    private record Stored(Engine engine, GridArray field, Range range) implements InitialState.Values {
        @Override
        public void read(Box box, ByteBuffer into) {
            field.reader().read(engine, box, into);
        }
    }
}
