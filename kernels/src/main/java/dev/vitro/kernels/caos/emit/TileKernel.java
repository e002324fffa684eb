package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Schedule;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Writes a pass for a GPU: a group takes a tile, neighbouring work items take neighbouring elements, and each takes
 * several rows.
 *
 * <p>Unfused, a work item reads the grid directly. Fused, it keeps its own elements in registers through all the steps,
 * and shows them to its neighbours through local memory. Every step spoils a rim as wide as the reach, so the tile
 * includes margins, which are not stored.
 */
final class TileKernel {
    private final Frame frame;
    private final Code code;
    private final Plan plan;
    private final Pass pass;
    private final Schedule schedule;
    private final Totals totals;
    private final List<Plane> used = new ArrayList<>();
    private final int overhang;

    TileKernel(Frame frame, Pass pass) {
        this.frame = frame;
        this.pass = pass;
        code = frame.code();
        plan = frame.plan();
        schedule = plan.schedule();
        totals = new Totals(frame.library(), plan.fusedMeasures());
        overhang = schedule.tileOverhang(
                IntStream.range(0, frame.rank()).mapToObj(pass::reach).toList());
        Set<Integer> fields = new TreeSet<>();
        for (Section section : pass.sections()) {
            fields.addAll(section.fields());
            section.flow().loads().forEach(load -> fields.add(load.field()));
        }
        plan.fusedMeasures().forEach(measure -> measure.flow().loads().forEach(load -> fields.add(load.field())));
        fields.forEach(field -> used.addAll(plan.layout().planesOf(field)));
    }

    void write() {
        frame.kernel("The behaviour, in tiles for a GPU.", pass.kernel(), pass.first(), () -> {
            totals.declare(code, schedule.steps());
            int threads = 1;
            for (int axis = 0; axis < frame.rank(); axis++) {
                code.line("const int own_" + Syntax.axis(axis) + " = (int)get_local_id(0) / " + threads + " % "
                        + schedule.threads(axis) + (axis == schedule.rowAxis() ? " * " + schedule.rows() : "") + ";");
                threads *= schedule.threads(axis);
            }
            if (schedule.isFused()) {
                code.line("const int own = " + overhang + " + own_x + "
                        + frame.rowAxes(axis -> "own_" + Syntax.axis(axis) + " * " + schedule.tilePitch(axis), " + ")
                        + ";");
                used.forEach(plane -> code.line("local " + plane.element().of(1) + " " + plane.name() + "_tile["
                        + (schedule.tileElements() + 2 * overhang) + "];"));
            }
            frame.eachTile("get_group_id(0)", "get_num_groups(0)", plan.tileAlignment(), () -> {
                locate();
                if (schedule.isFused()) {
                    fused();
                } else {
                    direct();
                }
            });
            totals.publishProbed(code);
        });
    }

    private void locate() {
        int cells = schedule.representation().cellsPerElement();
        String spoilt = plan.fusesRoundedTotals() ? "" + schedule.steps() : "steps";
        for (int axis = 0; axis < frame.rank(); axis++) {
            code.line("const int margin_" + Syntax.axis(axis) + " = "
                    + (schedule.isFused() ? spoilt + " * " + pass.reach(axis) : 0) + ";");
        }
        code.line("const int i = (base_x - margin_x >> " + frame.shift() + ") + own_x, x = i * " + cells + ";");
        for (int axis = 1; axis < frame.rank(); axis++) {
            code.line("const int # = lo_# - margin_# + own_#;".replace("#", Syntax.axis(axis)));
        }
    }

    /** Whether the work item's element of a row has cells from {@code from} up to {@code to}, along the chosen axes. */
    private String within(int row, IntPredicate chosen, IntFunction<String> from, IntFunction<String> to) {
        StringJoiner tests = new StringJoiner(" && ").setEmptyValue("true");
        for (int axis = 0; axis < frame.rank(); axis++) {
            String first =
                    Syntax.plus(Syntax.axis(axis), schedule.offsetOfRow(row).get(axis));
            String last =
                    Syntax.plus(first, axis == 0 ? schedule.representation().cellsPerElement() - 1 : 0);
            if (chosen.test(axis)) {
                tests.add((last + " >= " + from.apply(axis) + " && " + first + " < " + to.apply(axis))
                        .replace("#", Syntax.axis(axis)));
            }
        }
        return tests.toString();
    }

    private String owned(int row) {
        return within(row, axis -> true, axis -> "lo_#", axis -> "hi_#");
    }

    /** A new element, but with the old one's boundary cells. */
    private String sparingBoundary(int row, String value, String old) {
        Shape shape = plan.shape();
        String kept = value;
        if (frame.shift() > 0 && !shape.isCyclic(0)) {
            kept = "(" + old + " ^ ((" + old + " ^ " + value + ") & vitro_low_bits(" + shape.extent(0) + " - x)))";
        }
        return shape.hasBoundary()
                ? within(row, axis -> !shape.isCyclic(axis), axis -> "0", axis -> "" + shape.extent(axis)) + " ? "
                        + kept + " : " + old
                : kept;
    }

    private String position(int row) {
        return RowPointers.position(schedule.offsetOfRow(row));
    }

    private Body update(Section section, Cells cells) {
        Body body = new Body(frame.library(), cells, schedule.isFused());
        Evaluation evaluation = Evaluation.of(frame.library(), section.flow(), 1);
        for (int row = 0; row < schedule.rows(); row++) {
            evaluation.update(body, row, section.fields());
        }
        return body;
    }

    private void direct() {
        RowPointers pointers = new RowPointers(schedule, Frame::now, Frame::next);
        Body body = update(pass.sections().get(0), new Cells() {
            @Override
            public String old(Plane plane, List<Integer> offset) {
                return pointers.old(plane, offset);
            }

            @Override
            public void store(Body into, Plane plane, int row, int lanes, String value) {
                String kept =
                        frame.shift() == 0 ? value : sparingBoundary(row, value, old(plane, schedule.offsetOfRow(row)));
                into.code().line("if (" + owned(row) + ") " + pointers.updated(plane, row) + " = " + kept + ";");
            }
        });
        code.block("if (" + owned(0) + ")", () -> {
            code.line("const int step = 0, t = now;").line(frame.stage(pass.first()));
            pointers.declare(code);
            code.lines(body.code().toString());
        });
    }

    private void fused() {
        eachRegister(
                used,
                (plane, row) -> plane.element().of(1) + " " + register(plane, row) + " = "
                        + within(row, axis -> true, axis -> "lo_# - margin_#", axis -> "hi_# + margin_#") + " ? ("
                        + Frame.now(plane, position(row)) + ")[i] : 0;");
        code.block("for (int step = 0; step < steps; step++)", () -> {
            code.line("const int t = now + step;");
            for (int measure = 0; measure < plan.fusedMeasures().size(); measure++) {
                probe(measure);
            }
            for (int section = 0; section < pass.sections().size(); section++) {
                stage(section);
            }
        });
        eachRegister(
                used.stream().filter(plane -> pass.writes(plane.field())).toList(),
                (plane, row) -> "if (" + owned(row) + ") (" + Frame.next(plane, position(row)) + ")[i] = "
                        + register(plane, row) + ";");
    }

    private void probe(int number) {
        Measure measure = plan.fusedMeasures().get(number);
        Evaluation evaluation = Evaluation.of(frame.library(), measure.flow(), 1);
        code.line("// An observer, on the state that the step starts from.");
        code.block(
                "if " + Totals.isProbed(number),
                () -> totals.accumulate(code, number, evaluation, accumulators -> {
                    Body body = new Body(frame.library(), new Registers(), true);
                    for (int row = 0; row < schedule.rows(); row++) {
                        evaluation.tally(body, row, measure.folds(), accumulators);
                    }
                    code.lines(body.code().toString());
                }));
    }

    private void stage(int number) {
        Registers registers = new Registers();
        Body body = update(pass.sections().get(number), registers);
        code.line("// Section " + (number + 1) + ".");
        if (!registers.shown.isEmpty()) {
            code.line("barrier(CLK_LOCAL_MEM_FENCE);");
            eachRegister(
                    List.copyOf(registers.shown),
                    (plane, row) -> inTile(plane, row * schedule.tilePitch(schedule.rowAxis())) + " = "
                            + register(plane, row) + ";");
            code.line("barrier(CLK_LOCAL_MEM_FENCE);");
        }
        code.block("", () -> {
            code.line(frame.stage(number));
            code.lines(body.code().toString());
            registers.assignments.forEach(code::line);
        });
    }

    private void eachRegister(List<Plane> planes, BiFunction<Plane, Integer, String> statement) {
        for (Plane plane : planes) {
            for (int row = 0; row < schedule.rows(); row++) {
                code.line(statement.apply(plane, row));
            }
        }
    }

    private static String register(Plane plane, int row) {
        return plane.name() + "_row" + row;
    }

    private static String inTile(Plane plane, int offset) {
        return plane.name() + "_tile[" + Syntax.plus("own", offset) + "]";
    }

    /** Registers change only once every row has been computed from their old values. */
    private final class Registers implements Cells {
        final Set<Plane> shown = new LinkedHashSet<>();
        final List<String> assignments = new ArrayList<>();

        @Override
        public String old(Plane plane, List<Integer> offset) {
            int row = offset.get(schedule.rowAxis());
            if (row >= 0 && row < schedule.rows() && offset.equals(schedule.offsetOfRow(row))) {
                return register(plane, row);
            }
            shown.add(plane);
            return inTile(
                    plane,
                    IntStream.range(0, offset.size())
                            .map(axis -> offset.get(axis) * schedule.tilePitch(axis))
                            .sum());
        }

        @Override
        public void store(Body body, Plane plane, int row, int lanes, String value) {
            String fresh = body.let(plane.element().of(1), "new", value);
            assignments.add(register(plane, row) + " = " + sparingBoundary(row, fresh, register(plane, row)) + ";");
        }
    }
}
