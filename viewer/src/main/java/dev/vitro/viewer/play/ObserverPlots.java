package dev.vitro.viewer.play;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.runtime.api.Observation;
import dev.vitro.runtime.plot.Chart;
import dev.vitro.runtime.plot.Colours;
import dev.vitro.runtime.plot.Trace;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;

/** The history of a program's {@code observe} entries. An entry keeps it for as long as it keeps its name. */
final class ObserverPlots {
    private record Key(String table, String entry) {}

    private record Plot(Trace trace, OptionalInt colour) {}

    private Map<Key, Plot> plots = new LinkedHashMap<>();

    void follow(Program program, boolean keepHistory) {
        Map<Key, Plot> earlier = keepHistory ? plots : Map.of();
        plots = new LinkedHashMap<>();
        List<Observer.Series> tables = program.observers().stream()
                .filter(Observer.Series.class::isInstance)
                .map(Observer.Series.class::cast)
                .toList();
        for (Observer.Series table : tables) {
            for (Observer.Entry entry : table.entries()) {
                Key key = new Key(table.name(), entry.name());
                Trace trace = earlier.containsKey(key)
                        ? earlier.get(key).trace()
                        : new Trace(tables.size() > 1 ? table.name() + "." + entry.name() : entry.name());
                plots.put(key, new Plot(trace, EntryColour.of(table, entry)));
            }
        }
    }

    void add(Observation row) {
        for (int i = 0; i < row.names().size(); i++) {
            plots.get(new Key(row.table(), row.names().get(i)))
                    .trace()
                    .add(row.timestep(), row.values().get(i).doubleValue());
        }
    }

    /** Where some colours stand for what the grid shows, the other lines are grey, so that they seem to stand for nothing. */
    List<Chart> charts() {
        if (plots.values().stream().allMatch(plot -> plot.colour().isEmpty())) {
            return Chart.each(
                    plots.values().stream().map(plot -> plot.trace().line()).toList());
        }
        return plots.values().stream()
                .map(plot -> new Chart(
                        List.of(plot.trace().line()), line -> plot.colour().orElse(Colours.FAINT)))
                .toList();
    }
}
