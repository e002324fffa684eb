package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.caos.plan.Rings;
import dev.vitro.kernels.caos.plan.Scalar;
import dev.vitro.kernels.caos.plan.Schedule;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * Writes a pass for a CPU: a work item sweeps whole tiles with explicit vectors.
 *
 * <p>Fused steps are overlapped tiles traversed as a wavefront. A front moves along the last axis; at each of its
 * positions every section of every step updates a few rows, each trailing the one before by its reach, so that what it
 * reads is still in the cache. A stage also covers the margin that later stages read, so tiles need nothing from each
 * other. Only the first stage reads the grid and only the last writes it; the others use {@link Rings}.
 */
final class SweepKernel {
    private final Frame frame;
    private final Code code;
    private final Plan plan;
    private final Pass pass;
    private final Schedule schedule;
    private final Optional<Rings> rings;
    private final Totals totals;
    private final int last;

    SweepKernel(Frame frame, Pass pass) {
        this.frame = frame;
        this.pass = pass;
        code = frame.code();
        plan = frame.plan();
        schedule = plan.schedule();
        rings = schedule.isFused() ? Optional.of(plan.rings()) : Optional.empty();
        totals = new Totals(frame.library(), plan.fusedMeasures(), schedule.rows());
        last = frame.rank() - 1;
    }

    void write() {
        rings.ifPresent(this::defineRingRow);
        frame.kernel("The behaviour, swept by a CPU.", pass.kernel(), pass.first(), () -> {
            totals.declare(code, schedule.steps());
            rings.ifPresent(
                    own -> code.line("global uchar* const rings = spare + get_global_id(0) * " + own.bytes() + "L;"));
            frame.eachTile("get_global_id(0)", "get_global_size(0)", plan.tileAlignment(), this::tile);
            totals.publishProbed(code);
        });
    }

    private void defineRingRow(Rings own) {
        String row = frame.rowAxes(
                axis -> (axis == last
                                        ? "((#) + 0x40000000u) % " + own.slices() + " * "
                                        : "((#) - lo_# + " + own.before(axis) + ") * ")
                                .replace("#", Syntax.axis(axis))
                        + own.pitch(axis) + "L",
                " + ");
        code.line("#define RING_ROW(" + frame.rowAxes(Syntax::axis, ", ") + ") (" + row + " + " + own.before(0)
                + " - first_i)");
    }

    /** Sweeps a tile with the pass's one section, as part of a step that the caller makes. */
    void sweepOnce() {
        eachFront("0", () -> stage(0));
    }

    private void tile() {
        int firstReach = pass.sections().get(0).flow().reach(last);
        String lead = "(2 * (steps * " + pass.reach(last) + " - " + firstReach + ") + " + (schedule.rows(last) - 1)
                + " & -" + schedule.rows(last) + ")";
        eachFront(
                lead,
                () -> code.block("for (int step = 0; step < steps; step++)", () -> {
                    code.line("const int t = now + step, steps_left = steps - 1 - step;");
                    for (int section = 0; section < pass.sections().size(); section++) {
                        stage(section);
                    }
                }));
    }

    private void eachFront(String lead, Runnable stages) {
        code.line("const long first_i = base_x >> " + frame.shift() + ", end_i = " + elements("hi_x") + ";");
        code.block(
                ("for (int front = lo_# - " + lead + "; front < hi_#; front += " + schedule.rows(last) + ")")
                        .replace("#", Syntax.axis(last)),
                stages);
    }

    /** How far beyond the tile the stages after a section of the present step still read. */
    private String margin(int section, int axis) {
        int later =
                new Pass(0, pass.sections().subList(section + 1, pass.sections().size())).reach(axis);
        return "(steps_left * " + pass.reach(axis) + " + " + later + ")";
    }

    private String elements(String cells) {
        return frame.shift() == 0 ? cells : "(" + cells + " + 31 >> 5)";
    }

    /** How a section measures the state that it reads, for each fused observer. Only a step's first does. */
    private List<Evaluation> tallies(int number, Evaluation evaluation) {
        List<Measure> measures = pass.first() + number == 0 ? plan.fusedMeasures() : List.of();
        return measures.stream()
                .map(measure -> Evaluation.of(
                        frame.library(), measure.flow(), evaluation.syntax().lanes()))
                .toList();
    }

    /** Keeps accumulators for some of the folds while a sweep lasts. */
    private void accumulate(List<Evaluation> tallies, Predicate<Fold> chosen, Runnable sweep) {
        for (int i = 0; i < tallies.size(); i++) {
            totals.open(code, i, tallies.get(i), chosen);
        }
        sweep.run();
        IntStream.range(0, tallies.size())
                .filter(i -> plan.fusedMeasures().get(i).folds().stream().anyMatch(chosen))
                .forEach(i -> code.block(
                        "if (" + Totals.isProbed(i) + ")", () -> totals.close(code, i, tallies.get(i), chosen)));
    }

    /**
     * Sweeps what a section has at the present front. A total that rounds takes a row's whole slice at a time, since
     * the order of the slices does not depend on which of them are swept together. The others could overflow by then.
     */
    private void sweepFront(int number, Evaluation evaluation) {
        List<Evaluation> tallies = tallies(number, evaluation);
        IntFunction<String> loop = axis -> axis == last
                ? "if (# + " + schedule.rows(axis) + " > from_# && # < to_#)"
                : "for (int # = from_#; # < to_#; # += " + schedule.rows(axis) + ")";
        Runnable rows = () -> {
            accumulate(tallies, fold -> !fold.rounds(), () -> update(number, evaluation, tallies));
            finishRows(number);
        };
        Runnable slices = () -> frame.eachRow(schedule.rowAxis() - 1, 1, loop, rows);
        frame.eachRow(last, schedule.rowAxis(), loop, () -> accumulate(tallies, Fold::rounds, slices));
    }

    private void update(int number, Evaluation evaluation, List<Evaluation> tallies) {
        RowPointers pointers = new RowPointers(
                schedule,
                (plane, position) -> source(number, plane, position),
                (plane, position) -> target(number, plane, position));
        Body body = new Body(frame.library(), pointers, schedule.isFused());
        (number == 0 ? rowsAhead() : List.<String>of())
                .forEach(row -> body.code().line("PREFETCH(" + row + "[i]);"));
        for (int i = 0; i < tallies.size(); i++) {
            Body observer = new Body(frame.library(), pointers, schedule.isFused());
            for (int row = 0; row < schedule.rows(); row++) {
                tallies.get(i).tally(observer, row, plan.fusedMeasures().get(i).folds(), totals.accumulators(i, row));
            }
            body.code()
                    .block(
                            "if (" + Totals.isProbed(i) + " && x + " + evaluation.cells() + " > lo_x && x < hi_x)",
                            () -> body.code().lines(observer.code().toString()));
        }
        for (int row = 0; row < schedule.rows(); row++) {
            evaluation.update(body, row, pass.sections().get(number).fields());
        }
        pointers.declare(code);
        code.line("long i = from_i;");
        Runnable loop = () -> code.block("for (; i < to_i; i += " + (evaluation.cells() >> frame.shift()) + ")", () -> {
            code.line("const int x = i * " + schedule.representation().cellsPerElement() + ";");
            code.lines(body.code().toString());
        });
        if (pass.sections().get(number).flow().loads().stream()
                .anyMatch(load -> plan.binning().splitFields().contains(load.field()))) {
            // In the other copy of the loop, the compiler knows that counts are bytes.
            code.block("if (crowded)", loop);
            code.block("else", loop);
        } else {
            loop.run();
        }
    }

    private void stage(int number) {
        Section section = pass.sections().get(number);
        Evaluation evaluation = Evaluation.of(frame.library(), section.flow(), lanes(section.flow()));
        code.line("// Section " + (pass.first() + number + 1) + ".");
        code.block("", () -> {
            code.line(frame.stage(pass.first() + number));
            // Whole vectors keep the stores of arrays aligned; a circuit's words are too few to spare.
            String margin = frame.shift() == 0
                    ? "(" + margin(number, 0) + " + " + (evaluation.cells() - 1) + " & -" + evaluation.cells() + ")"
                    : elements(margin(number, 0));
            String from = "first_i - " + margin;
            String to = "end_i + " + elements(margin(number, 0));
            code.line(
                    plan.shape().isCyclic(0)
                            ? "const long from_i = " + from + ", to_i = " + to + ";"
                            : "const long from_i = MAX(" + from + ", 0), to_i = MIN(" + to + ", "
                                    + schedule.representation()
                                            .elements(plan.shape().extent(0)) + ");");
            for (int axis = 1; axis <= last; axis++) {
                String lo = "lo_# - " + margin(number, axis);
                String hi = "hi_# + " + margin(number, axis);
                String bounds = plan.shape().isCyclic(axis)
                        ? "from_# = " + lo + ", to_# = " + hi
                        : "from_# = MAX(" + lo + ", " + -plan.boundary(axis) + "), to_# = MIN(" + hi + ", "
                                + (plan.shape().extent(axis) + plan.boundary(axis)) + ")";
                code.line(("const int " + bounds + ";").replace("#", Syntax.axis(axis)));
            }
            code.line("const int " + Syntax.axis(last) + " = front + " + margin(number, last) + ";");
            sweepFront(number, evaluation);
        });
    }

    /**
     * Declares pointers to the grid's rows that the next front reads, which the steps of this one share out
     * to prefetch. A tile's rows are too short for the processor to see them coming.
     */
    private List<String> rowsAhead() {
        List<String> pointers = new ArrayList<>();
        int rows = schedule.rows();
        boolean worthwhile =
                schedule.isFused() && schedule.steps() > 1 && schedule.representation() == Representation.ARRAYS;
        for (int share = 0; worthwhile && share * schedule.steps() < rows; share++) {
            String row = " + (step + steps * " + share + ") % " + rows;
            String slice = "front + " + schedule.rows(last) + " + steps * " + pass.reach(last);
            String position = frame.rowAxes(
                    axis -> (axis == last ? slice : Syntax.axis(axis)) + (axis == schedule.rowAxis() ? row : ""), ", ");
            for (Plane plane : plan.layout().planes()) {
                String name = plane.name() + "_ahead" + share;
                pointers.add(name);
                code.line("global const " + plane.element().of(1) + "* const " + name + " = "
                        + Frame.now(plane, position) + ";");
            }
        }
        return pointers;
    }

    /** Several registers for a typical value hide the latency of its arithmetic, if the results leave room for them. */
    private int lanes(Flow flow) {
        if (flow.uses(Op.Draw.class)) {
            return Layout.LANES;
        }
        double bytes = flow.nodes().stream()
                .filter(node -> !node.isConstant() && node.type() != Type.Basic.BOOL)
                .mapToInt(node -> Scalar.holding(node.type(), node.range()).bytes())
                .average()
                .orElse(1);
        int registers = flow.results().size() > 2 || flow.results().size() > 1 && schedule.rows() > 1 ? 2 : 4;
        return Math.max(2, Math.min(Layout.LANES, Integer.highestOneBit((int)
                (registers * plan.words() * Integer.BYTES / bytes))));
    }

    private String source(int section, Plane plane, String position) {
        int earlier = pass.lastWriter(plane.field(), section);
        if (earlier >= 0) {
            return ring(earlier, plane, "step", position);
        }
        return rings.isPresent() && pass.writes(plane.field())
                ? "step == 0 ? " + Frame.now(plane, position) + " : "
                        + ring(pass.lastWriter(plane.field(), pass.sections().size()), plane, "~step", position)
                : Frame.now(plane, position);
    }

    private String target(int section, Plane plane, String position) {
        if (rings.isEmpty()) {
            return Frame.next(plane, position);
        }
        String ring = ring(section, plane, "step", position);
        return section + 1 < pass.sections().size()
                ? ring
                : "steps_left == 0 ? " + Frame.next(plane, position) + " : " + ring;
    }

    private String ring(int section, Plane plane, String step, String position) {
        Rings own = rings.orElseThrow();
        return "(global " + plane.element().of(1) + "*)(rings + " + own.offset(section, plane) + "L) + (" + step
                + " & 1) * " + own.elements() + "L + RING_ROW(" + position + ")";
    }

    private void finishRows(int section) {
        int sections = pass.sections().size();
        for (int field : pass.sections().get(section).fields()) {
            boolean handsOn = section + 1 < sections && pass.lastWriter(field, sections) == section;
            for (Plane plane : plan.layout().planesOf(field)) {
                new RowFinishing(frame).write(plane, (same, position) -> target(section, plane, position), handsOn);
            }
        }
    }
}
