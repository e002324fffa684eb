package dev.vitro.runtime.plot;

import java.util.ArrayList;
import java.util.List;

/**
 * A quantity over time, in bounded memory. When it is full, neighbouring points merge into their least and greatest
 * values, so a spike is never lost.
 */
public final class Trace {
    private static final int MOST_POINTS = 1024;

    /** Samples from {@code time} on. Without a finite one, the values are empty. */
    public record Point(double time, Interval values) {}

    /** A trace as it stood at one moment. */
    public record Line(String name, List<Point> points, double lastTime, double lastValue) {}

    private final String name;
    private final List<Point> points = new ArrayList<>();
    private long samplesPerPoint = 1;
    private long samples;
    private double lastTime;
    private double lastValue = Double.NaN;

    public Trace(String name) {
        this.name = name;
    }

    /** A second sample at one time changes only the last value. */
    public void add(double time, double value) {
        if (samples > 0 && time == lastTime) {
            lastValue = value;
            return;
        }
        Interval values = Double.isFinite(value) ? new Interval(value, value) : Interval.EMPTY;
        if (samples++ % samplesPerPoint == 0) {
            if (points.size() == MOST_POINTS) {
                halve();
            }
            points.add(new Point(time, values));
        } else {
            Point last = points.get(points.size() - 1);
            points.set(points.size() - 1, new Point(last.time, last.values.join(values)));
        }
        lastTime = time;
        lastValue = value;
    }

    public Line line() {
        return new Line(name, List.copyOf(points), lastTime, lastValue);
    }

    private void halve() {
        for (int i = 0; i < MOST_POINTS / 2; i++) {
            Point first = points.get(2 * i);
            points.set(i, new Point(first.time, first.values.join(points.get(2 * i + 1).values)));
        }
        points.subList(MOST_POINTS / 2, MOST_POINTS).clear();
        samplesPerPoint *= 2;
    }
}
