package dev.vitro.runtime.caos.generated;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Reduction;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.Population;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * All that an engine shows of one run: each snapshot entry at a few time steps, each reduction at others, and the fault
 * that ends the run, if any. The setup's seed decides those times, and the slabs in which the grid is read.
 */
public record Trace(List<Reading> readings, Optional<String> fault) {
    /** One entry's values at all cells, or one reduction's result. */
    public record Reading(int timestep, String what, Optional<Reduction> reduction, List<Value> values) {}

    private static final int LONGEST_ADVANCE = 11;

    public static Trace of(Setup setup, Function<Setup, Engine> newEngine) {
        List<Reading> readings = new ArrayList<>();
        SeededRandom random = new SeededRandom(setup.seed());
        try (Engine engine = newEngine.apply(setup)) {
            advance(setup, engine, 0, random, readings);
            while (engine.timestep() < setup.timesteps()) {
                int target = Math.min(setup.timesteps(), engine.timestep() + random.between(1, LONGEST_ADVANCE));
                advance(setup, engine, target, random, readings);
            }
            return new Trace(readings, Optional.empty());
        } catch (VitroException stopped) {
            if (stopped.kind() != VitroException.Kind.FAILED) {
                throw stopped;
            }
            return new Trace(readings, Optional.of(stopped.diagnostics().get(0).message()));
        }
    }

    /** The last values of a snapshot's entry. */
    public List<Value> last(String entry) {
        return readings.stream()
                .filter(reading -> reading.what().equals(entry))
                .reduce((earlier, later) -> later)
                .orElseThrow()
                .values();
    }

    private static void advance(Setup setup, Engine engine, int target, SeededRandom random, List<Reading> readings) {
        List<Engine.Probe> probes = new ArrayList<>();
        int sparseness = random.pick(List.of(1, 4, 100));
        for (int timestep = engine.timestep(); timestep <= target; timestep++) {
            for (Observer observer : setup.program().observers()) {
                if (observer instanceof Observer.Reducing reducing
                        && (timestep == target || random.oneIn(sparseness))) {
                    probes.add(new Engine.Probe(timestep, reducing));
                }
            }
        }
        engine.advance(target, probes, (probe, totals) -> {
            int reductions = probe.observer().reductions().size();
            if (totals.size() > reductions) {
                readings.add(new Reading(
                        probe.timestep(), "the globals", Optional.empty(), totals.subList(reductions, totals.size())));
            }
            for (int i = 0; i < reductions; i++) {
                Reduction reduction = probe.observer().reductions().get(i);
                readings.add(new Reading(
                        probe.timestep(), reduction.span().text(), Optional.of(reduction), List.of(totals.get(i))));
            }
        });
        if (engine.timestep() != target) {
            throw new AssertionError("asked for time step " + target + ", the engine is at " + engine.timestep());
        }
        Population population = engine.population();
        for (Symbol.Kind kind : setup.program().kinds()) {
            readings.add(reading(
                    setup,
                    target,
                    kind.name(),
                    population.agents().get(kind).sorted(),
                    Field.of(kind.attributes()).stream().map(Field::type).toList()));
        }
        Box whole = Box.whole(setup.extents());
        for (Observer observer : setup.program().observers()) {
            if (observer instanceof Observer.Roster roster) {
                readings.add(reading(
                        setup,
                        target,
                        roster.name(),
                        engine.list(roster),
                        roster.entries().stream()
                                .map(entry -> entry.value().type())
                                .toList()));
            } else if (observer instanceof Observer.Snapshot snapshot) {
                for (Observer.Entry entry : snapshot.entries()) {
                    List<Box> slabs = whole.slabs(Math.max(1, whole.cells() / random.between(1, 3)));
                    readings.add(
                            new Reading(target, entry.name(), Optional.empty(), read(engine, entry, slabs, whole)));
                }
            }
        }
    }

    /** Each agent's identity, position and values in turn. */
    private static Reading reading(Setup setup, int timestep, String what, AgentRecords agents, List<Type> types) {
        List<Value> values = new ArrayList<>();
        for (int agent = 0; agent < agents.size(); agent++) {
            values.add(new Value.Int(agents.identity(agent)));
            for (int axis = 0; axis < setup.program().rank(); axis++) {
                values.add(new Value.Int(agents.position(agent, axis)));
            }
            for (int i = 0; i < types.size(); i++) {
                values.add(agents.value(agent, i, types.get(i)));
            }
        }
        return new Reading(timestep, what, Optional.empty(), values);
    }

    private static List<Value> read(Engine engine, Observer.Entry entry, List<Box> slabs, Box whole) {
        Type type = entry.value().type();
        ByteBuffer bytes =
                ByteBuffer.allocateDirect((int) whole.cells() * type.bytes()).order(ByteOrder.LITTLE_ENDIAN);
        slabs.forEach(slab -> engine.read(entry, slab, bytes));
        List<Value> values = new ArrayList<>();
        for (bytes.flip(); bytes.hasRemaining(); ) {
            values.add(
                    type.isReal()
                            ? new Value.Real(type == Type.Basic.DOUBLE ? bytes.getDouble() : bytes.getFloat())
                            : new Value.Int(type.bytes() == 1 ? Byte.toUnsignedInt(bytes.get()) : bytes.getInt()));
        }
        return values;
    }
}
