package dev.vitro.viewer.play;

import dev.vitro.runtime.api.GammaProgram;
import dev.vitro.runtime.api.Solution;
import dev.vitro.runtime.api.Statistics;
import dev.vitro.runtime.api.Term;
import dev.vitro.runtime.cli.Invocation;
import dev.vitro.runtime.plot.Trace;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A Gamma program in the window. A change to it starts it again. */
public final class GammaRun implements LiveRun {
    private static final int SAMPLE = 120;
    /** Sampling copies the whole memory, so a larger one is sampled only at the end. */
    private static final long MOST_SAMPLED = 1 << 24;
    /** Sampling takes one part in so many of the time. */
    private static final int SAMPLING_PARTS = 20;
    /** A run is measured at least this often in the time that it takes to double its reactions. */
    private static final int POINTS = 40;

    private final ProgramFile file;
    private final Map<String, Trace> terms = new LinkedHashMap<>();
    private final Map<String, Trace> reactions = new LinkedHashMap<>();
    private Invocation invocation;

    private Solution solution;

    private long initialTerms;
    private boolean over;
    private List<String> sample;
    private long sampledAt;
    private long nextSample;

    public GammaRun(Invocation invocation, ProgramFile file) {
        this.file = file;
        change(invocation);
    }

    @Override
    public List<Setting> settings() {
        return invocation.model().declarations().stream()
                .map(parameter -> new Setting(
                        parameter.name(),
                        invocation.parameters().getOrDefault(parameter.name(), parameter.defaultValue()),
                        parameter.description()))
                .toList();
    }

    @Override
    public ProgramFile file() {
        return file;
    }

    @Override
    public boolean change(Invocation next) {
        Solution opened = ((GammaProgram) next.model()).open(next.settings());
        if (solution != null) {
            solution.close();
        }
        invocation = next;

        solution = opened;

        initialTerms = solution.size();
        over = false;
        sample = List.of();
        sampledAt = -1;
        nextSample = System.nanoTime();
        terms.clear();
        reactions.clear();
        measure();
        return false;
    }

    @Override
    public Status.Unit unit() {
        return Status.Unit.REACTIONS;
    }

    @Override
    public long position() {
        return solution.reactions();
    }

    @Override
    public long length() {
        return 2 * initialTerms;
    }

    @Override
    public void advance(long amount) {
        long from = position();
        over = true;
        solution.step(Math.min(amount, 1 + Math.max(from, initialTerms) / POINTS));
        over = solution.isOver();
        if (position() != from || over) {
            measure();
        }
    }

    @Override
    public boolean isOver() {
        return over;
    }

    @Override
    public boolean goOn() {
        return false;
    }

    @Override
    public void reset() {
        change(file.read());
    }

    @Override
    public Scene scene(Look look) {
        long now = System.nanoTime();
        if (sampledAt != position() && (over || now >= nextSample && solution.size() <= MOST_SAMPLED)) {
            sampledAt = position();
            sample = solution.sample(SAMPLE).stream().map(Term::toString).toList();
            nextSample = now + (System.nanoTime() - now) * SAMPLING_PARTS;
        }
        List<Trace.Line> present = lines(terms.values()).stream()
                .filter(line ->
                        line.points().stream().anyMatch(point -> point.values().greatest() > 0))
                .toList();
        return new Scene.Solution(present, lines(reactions.values()), solution.size(), sample);
    }

    @Override
    public void close() {
        solution.close();
    }

    private void measure() {
        long now = position();
        Statistics statistics = solution.statistics();
        statistics
                .terms()
                .forEach((table, count) -> terms.computeIfAbsent(
                                table.equals("_") ? "numbers and names" : table, Trace::new)
                        .add(now, count));
        for (Statistics.Rule rule : statistics.rules()) {
            reactions
                    .computeIfAbsent(
                            rule.label(), label -> new Trace(rule.text().replaceAll("\\s+", " ")))
                    .add(now, rule.reactions());
        }
    }

    private static List<Trace.Line> lines(Collection<Trace> traces) {
        return traces.stream().map(Trace::line).toList();
    }
}
