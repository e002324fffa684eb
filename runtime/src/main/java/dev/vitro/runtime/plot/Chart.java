package dev.vitro.runtime.plot;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Lines over a common time axis, under a legend that gives their latest values.
 *
 * @param colours by a line's number
 */
public record Chart(List<Trace.Line> lines, IntUnaryOperator colours) {
    private static final float LEFT = 52;
    private static final float GAP = 6;
    private static final float MARK = 8;

    /** With {@link Colours#distinct} colours, from this one on. */
    public Chart(List<Trace.Line> lines, int firstColour) {
        this(lines, line -> Colours.distinct(firstColour + line));
    }

    /** A chart for each line, since their scales may differ. */
    public static List<Chart> each(List<Trace.Line> lines) {
        return IntStream.range(0, lines.size())
                .mapToObj(i -> new Chart(List.of(lines.get(i)), i))
                .toList();
    }

    public void draw(Surface surface, Area area) {
        float top = legend(surface, area) - area.y() + Surface.LINE / 2 + GAP;
        Interval times = Interval.EMPTY;
        Interval values = Interval.EMPTY;
        for (Trace.Line line : lines) {
            for (Trace.Point point : line.points()) {
                times = times.join(new Interval(point.time(), Math.max(point.time(), line.lastTime())));
                values = values.join(point.values());
            }
        }
        times = times.withLength();
        values = values.withLength();
        List<Tick> levels = ticks(values, (area.height() - top - Surface.LINE) / 30, 0);
        float left = LEFT;
        for (Tick level : levels) {
            left = Math.max(left, surface.widthOf(level.label) + GAP);
        }
        Area plot = area.inset(left, top, 2, Surface.LINE + GAP);
        for (Tick level : levels) {
            float y = y(plot, values, level.value);
            surface.fill(new Area(plot.x(), Math.round(y), plot.width(), 1), Colours.RULE);
            surface.text(
                    plot.x() - GAP - surface.widthOf(level.label), y - Surface.LINE / 2, level.label, Colours.FAINT);
        }
        boolean whole = lines.stream().flatMap(line -> line.points().stream()).allMatch(point -> point.time() % 1 == 0);
        for (Tick time : ticks(times, plot.width() / 70, whole ? 1 : 0)) {
            float x = x(plot, times, time.value);
            float width = surface.widthOf(time.label);
            surface.fill(new Area(Math.round(x), plot.bottom(), 1, 4), Colours.FAINT);
            surface.text(Math.min(x - width / 2, area.right() - width), plot.bottom() + GAP, time.label, Colours.FAINT);
        }
        for (int i = 0; i < lines.size(); i++) {
            stroke(surface, plot, times, values, i);
        }
    }

    /** Gives the bottom of the legend, which takes a third of the area at most. */
    private float legend(Surface surface, Area area) {
        float x = area.x();
        float y = area.y();
        for (int i = 0; i < lines.size(); i++) {
            Trace.Line line = lines.get(i);
            String value = line.points().isEmpty() ? "" : Numbers.brief(line.lastValue());
            float fixed = MARK + 2 * GAP + surface.widthOf(value);
            String name = surface.shortened(line.name(), area.width() - fixed);
            if (x > area.x() && x + fixed + surface.widthOf(name) > area.right()) {
                if (y + 2 * Surface.LINE > area.y() + area.height() / 3) {
                    break;
                }
                x = area.x();
                y += Surface.LINE + 2;
            }
            surface.fill(new Area(x, y + (Surface.LINE - MARK) / 2, MARK, MARK), colours.applyAsInt(i));
            surface.text(x + MARK + GAP, y, name, Colours.TEXT);
            surface.text(x + MARK + 2 * GAP + surface.widthOf(name), y, value, Colours.FAINT);
            x += fixed + surface.widthOf(name) + 3 * GAP;
        }
        return y + Surface.LINE;
    }

    /** A value that is not finite leaves a gap. */
    private void stroke(Surface surface, Area plot, Interval times, Interval values, int number) {
        List<Trace.Point> points = lines.get(number).points();
        int colour = colours.applyAsInt(number);
        float[] path = new float[4 * points.size()];
        int length = 0;
        for (int i = 0; i <= points.size(); i++) {
            if (i < points.size() && !points.get(i).values().isEmpty()) {
                Interval range = points.get(i).values();
                float x = x(plot, times, points.get(i).time());
                float low = y(plot, values, range.least());
                float high = y(plot, values, range.greatest());
                boolean falling = length > 0 && path[length - 1] < (low + high) / 2;
                path[length++] = x;
                path[length++] = falling ? high : low;
                if (low != high) {
                    path[length++] = x;
                    path[length++] = falling ? low : high;
                }
            } else if (length == 2) {
                surface.fill(new Area(path[0] - 1.5f, path[1] - 1.5f, 3, 3), colour);
                length = 0;
            } else if (length > 0) {
                surface.stroke(Arrays.copyOf(path, length), colour);
                length = 0;
            }
        }
    }

    private static float x(Area plot, Interval times, double time) {
        return (float) (plot.x() + plot.width() * times.fraction(time));
    }

    private static float y(Area plot, Interval values, double value) {
        return (float) (plot.bottom() - plot.height() * values.fraction(value));
    }

    /** Large numbers are in thousands, millions and so on, the same for a whole axis. */
    private static String label(double value, double largest, int digits) {
        int thousands = largest < 1e4 || largest >= 1e15 || value == 0 ? 0 : (int) Math.log10(largest) / 3;
        return Numbers.rounded(value / Math.pow(1000, thousands), digits)
                + List.of("", "k", "M", "G", "T").get(thousands);
    }

    record Tick(double value, String label) {}

    /** At most about so many round numbers, no closer than {@code finest}. */
    static List<Tick> ticks(Interval range, double most, double finest) {
        List<Tick> ticks = roundNumbers(range, Math.max(2.5, most), finest);
        return ticks.size() > 1 ? ticks : roundNumbers(range, Math.max(5, most), finest);
    }

    private static List<Tick> roundNumbers(Interval range, double parts, double finest) {
        double rough = Math.max(finest, range.greatest() / parts - range.least() / parts);
        double decade = Math.pow(10, Math.floor(Math.log10(rough)));
        double step = decade * (rough <= decade ? 1 : rough <= 2 * decade ? 2 : rough <= 5 * decade ? 5 : 10);
        double size = Math.max(Math.abs(range.least()), Math.abs(range.greatest()));
        int digits = (int) Math.max(1, Math.min(17, Math.log10(size / decade) + 2));
        List<Tick> ticks = new ArrayList<>();
        double first = Math.ceil(range.least() / step);
        for (int i = 0; i <= parts && (first + i) * step <= range.greatest() + step * 1e-9; i++) {
            ticks.add(new Tick((first + i) * step, label((first + i) * step, size, digits)));
        }
        return ticks;
    }
}
