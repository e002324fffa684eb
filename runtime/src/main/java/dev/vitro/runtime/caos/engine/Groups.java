package dev.vitro.runtime.caos.engine;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Reduction;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** An observer's reductions for each key that occurs. The host folds whatever the engine has not. */
final class Groups {
    private static final int CELLS_AT_ONCE = 1 << 18;

    private final List<Reduction> reductions;

    private final List<Fold> folds;

    private final Map<Integer, Value[]> totals = new HashMap<>();

    private Groups(Observer.Grouping grouping) {
        reductions = grouping.reductions();
        folds = Measure.foldsByGroup(grouping);
    }

    /** Collective: on rank 0, for each key in ascending order, the reductions' results, the key and the globals. */
    static List<List<Value>> of(Observer.Grouping grouping, Engine engine, Box grid) {
        Groups own = new Groups(grouping);
        if (grouping.members() instanceof Observer.Roster roster) {
            own.addAgents(roster.entries(), engine.list(roster));
        } else {
            Observer.Snapshot members = (Observer.Snapshot) grouping.members();
            engine.prepare(members);
            engine.group(grouping, members)
                    .ifPresentOrElse(found -> found.forEach(own::merge), () -> own.addCells(members, engine, grid));
        }
        if (engine.ranks().size() == 1) {
            return own.results(engine);
        }
        Groups all = new Groups(grouping);
        engine.ranks().gather(own.packed()).forEach(all::merge);
        return all.results(engine);
    }

    private void addAgents(List<Observer.Entry> entries, AgentRecords agents) {
        double[] member = new double[entries.size()];
        for (int agent = 0; agent < agents.size(); agent++) {
            for (int i = 0; i < member.length; i++) {
                member[i] =
                        agents.value(agent, i, entries.get(i).value().type()).asDouble();
            }
            add(member);
        }
    }

    private void addCells(Observer.Snapshot snapshot, Engine engine, Box grid) {
        List<Observer.Entry> entries = snapshot.entries();
        int most = (int) Math.min(grid.cells(), Math.max(1, CELLS_AT_ONCE / entries.size()));
        double[][] columns = new double[entries.size()][most];
        double[] member = new double[entries.size()];
        ByteBuffer bytes = Buffer.onHost(most * Double.BYTES);
        for (Box block : engine.held(grid).get(engine.ranks().rank())) {
            for (Box slab : block.slabs(most)) {
                int cells = (int) slab.cells();
                for (int i = 0; i < columns.length; i++) {
                    engine.read(entries.get(i), slab, bytes.clear());
                    Encoding.get(entries.get(i).value().type(), bytes.clear(), columns[i], cells);
                }
                for (int cell = 0; cell < cells; cell++) {
                    for (int i = 0; i < member.length; i++) {
                        member[i] = columns[i][cell];
                    }
                    add(member);
                }
            }
        }
    }

    /** The operands and then the key. */
    private void add(double[] member) {
        Value[] group = group((int) member[reductions.size()]);
        int next = 0;
        for (int i = 0; i < reductions.size(); i++) {
            if (folds.get(next) == Fold.MAGNITUDE) {
                fold(group, next++, new Value.Int((long) Math.abs(member[i])));
                fold(group, next++, Value.of(member[i] < 0));
            } else {
                Value term = folds.get(next).isReal() ? new Value.Real(member[i]) : new Value.Int((long) member[i]);
                fold(group, next++, term);
            }
        }
        fold(group, next, new Value.Int(1));
    }

    private Value[] group(int key) {
        return totals.computeIfAbsent(
                key, same -> folds.stream().map(Fold::identity).toArray(Value[]::new));
    }

    private void fold(Value[] group, int position, Value term) {
        group[position] = folds.get(position).combine(group[position], term);
    }

    private ByteBuffer packed() {
        ByteBuffer bytes = Buffer.onHost(Math.multiplyExact(totals.size(), (1 + folds.size()) * Long.BYTES));
        totals.forEach((key, group) -> {
            bytes.putLong(key);
            for (Value total : group) {
                bytes.putLong(
                        total instanceof Value.Real real ? Double.doubleToRawLongBits(real.value()) : total.asLong());
            }
        });
        return bytes.flip();
    }

    private void merge(Engine.Group part) {
        Value[] group = group(part.key());
        for (int i = 0; i < group.length; i++) {
            fold(group, i, part.totals().get(i));
        }
    }

    private void merge(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            Value[] group = group((int) bytes.getLong());
            for (int i = 0; i < group.length; i++) {
                fold(
                        group,
                        i,
                        folds.get(i).isReal() ? new Value.Real(bytes.getDouble()) : new Value.Int(bytes.getLong()));
            }
        }
    }

    private List<List<Value>> results(Engine engine) {
        List<Value> globals = engine.globals();
        List<List<Value>> rows = new ArrayList<>();
        new TreeMap<>(totals).forEach((key, group) -> {
            List<Value> row = new ArrayList<>(
                    Measure.results(reductions, List.of(group), group[group.length - 1].asLong(), engine.timestep()));
            row.add(new Value.Int(key));
            row.addAll(globals);
            rows.add(row);
        });
        return rows;
    }
}
