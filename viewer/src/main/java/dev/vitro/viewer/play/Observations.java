package dev.vitro.viewer.play;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.runtime.caos.Driver;
import dev.vitro.runtime.caos.Engine;
import dev.vitro.runtime.picture.Trace;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The history of a program's {@code observe} entries. An entry keeps it for as long as it keeps its name. */
final class Observations implements Driver.Listener {
    private final Map<Observer.Entry, Trace> traces = new IdentityHashMap<>();
    private Map<List<String>, Trace> byName = new LinkedHashMap<>();

    void follow(Program program) {
        Map<List<String>, Trace> earlier = byName;
        byName = new LinkedHashMap<>();
        traces.clear();
        List<Observer.Series> tables = program.observers().stream()
                .filter(Observer.Series.class::isInstance)
                .map(Observer.Series.class::cast)
                .toList();
        for (Observer.Series table : tables) {
            for (Observer.Entry entry : table.entries()) {
                List<String> key = List.of(table.name(), entry.name());
                Trace trace = earlier.getOrDefault(
                        key, new Trace(tables.size() > 1 ? table.name() + "." + entry.name() : entry.name()));
                byName.put(key, trace);
                traces.put(entry, trace);
            }
        }
    }

    List<Trace.Line> lines() {
        return byName.values().stream().map(Trace::line).toList();
    }

    @Override
    public void row(Observer.Series series, int timestep, List<Value> values) {
        for (int i = 0; i < values.size(); i++) {
            traces.get(series.entries().get(i)).add(timestep, values.get(i).asDouble());
        }
    }

    @Override
    public void frame(Observer.Snapshot snapshot, Engine engine) {
        throw new IllegalStateException("no frames were asked for");
    }

    @Override
    public boolean takesFrames() {
        return false;
    }
}
