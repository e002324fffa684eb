package dev.vitro.runtime.api;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.runtime.caos.engine.Driver;
import dev.vitro.runtime.caos.engine.Engine;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;

/** Hands each row to the subscribers once, though a driver shows it again when it goes on from a pause. */
final class Subscribers implements Driver.Listener {
    private final List<Consumer<Observation>> subscribers = new ArrayList<>();
    private final Map<String, Integer> latest = new HashMap<>();

    void add(Consumer<Observation> subscriber) {
        subscribers.add(subscriber);
    }

    /** Lets the present time step be shown again, by another program or a run that has started again. */
    void forget() {
        latest.clear();
    }

    @Override
    public void row(Observer.Series series, int timestep, List<Value> values) {
        if (Objects.equals(latest.put(series.name(), timestep), timestep)) {
            return;
        }
        Observation observation = new Observation(
                series.name(),
                timestep,
                series.entries().stream().map(Observer.Entry::name).toList(),
                values.stream().map(Subscribers::number).toList());
        subscribers.forEach(subscriber -> subscriber.accept(observation));
    }

    @Override
    public void frame(Observer.Snapshot snapshot, Engine engine) {
        throw new IllegalStateException("no frames were asked for");
    }

    @Override
    public boolean takesFrames() {
        return false;
    }

    static Number number(Value value) {
        if (value instanceof Value.Int whole) {
            return whole.value();
        }
        return value.asDouble();
    }
}
