package dev.vitro.viewer.play;

import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Span;
import dev.vitro.runtime.api.Solution;
import dev.vitro.runtime.cli.GammaModel;
import dev.vitro.runtime.cli.Invocation;
import dev.vitro.runtime.gamma.Engine;
import dev.vitro.runtime.gamma.Job;
import dev.vitro.runtime.picture.Trace;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A Gamma program in the window. A change to it starts it again. */
public final class GammaRun implements Run {
    private static final int SAMPLE = 120;
    /** Sampling copies the whole memory, so a larger one is sampled only at the end. */
    private static final long MOST_SAMPLED = 1 << 24;
    /** Sampling takes one part in so many of the time. */
    private static final int SAMPLING_PARTS = 20;
    /** A run is measured at least this often in the time that it takes to double its reactions. */
    private static final int POINTS = 40;

    private final ProgramFile file;
    private final Map<String, Trace> terms = new LinkedHashMap<>();
    private final Map<Span, Trace> reactions = new LinkedHashMap<>();
    private Invocation invocation;
    private Job job;
    private Engine engine;
    private Solution solution;
    private long limit;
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
        return invocation.model().parameters().stream()
                .map(parameter -> new Setting(
                        parameter.name(),
                        invocation.request().parameters().getOrDefault(parameter.name(), parameter.defaultValue()),
                        parameter.description()))
                .toList();
    }

    @Override
    public ProgramFile file() {
        return file;
    }

    @Override
    public boolean change(Invocation next) {
        GammaModel model = (GammaModel) next.model();
        Job planned = model.job(next.request());
        Solution opened =
                GammaModel.open(planned, next.request().placement(planned::obstacle), next.request(), Optional.empty());
        if (solution != null) {
            solution.close();
        }
        invocation = next;
        job = planned;
        solution = opened;
        engine = solution.engine();
        limit = GammaModel.mostReactions(next.request());
        initialTerms = solution.size();
        over = limit == 0;
        sample = List.of();
        sampledAt = -1;
        nextSample = System.nanoTime();
        terms.clear();
        reactions.clear();
        job.program()
                .rules()
                .forEach(rule ->
                        reactions.put(rule.span(), new Trace(rule.span().text().replaceAll("\\s+", " "))));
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
        long target = Math.min(limit, from + Math.min(amount, 1 + Math.max(from, initialTerms) / POINTS));
        over = true;
        solution.step(target - from);
        over = solution.isOver() || position() >= limit;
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
            sample = takeSample();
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
        engine.terms().forEach((shape, count) -> {
            if (!shape.isFrozen()) {
                String name = shape.relation().isEmpty() && shape.arity() == 0 ? "numbers and names" : shape.toString();
                terms.computeIfAbsent(name, Trace::new).add(now, count);
            }
        });
        Map<Span, Long> fired = engine.reactions();
        reactions.forEach((rule, trace) -> trace.add(now, fired.getOrDefault(rule, 0L)));
    }

    /** Terms at even intervals through the memory. */
    private List<String> takeSample() {
        double interval = Math.max(1, solution.size() / (double) SAMPLE);
        List<Term> taken = new ArrayList<>();
        long[] passed = {0};
        engine.makeAll();
        engine.stream(batch -> {
            for (long row; (row = (long) (taken.size() * interval) - passed[0]) < batch.size(); ) {
                taken.add(batch.term((int) row, job.plan().names()));
            }
            passed[0] += batch.size();
        });
        return taken.stream()
                .filter(term -> !term.equals(Term.FROZEN))
                .sorted()
                .map(Term::toString)
                .toList();
    }

    private static List<Trace.Line> lines(Collection<Trace> traces) {
        return traces.stream().map(Trace::line).toList();
    }
}
