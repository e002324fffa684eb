package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BASE_X;
import static dev.vitro.kernels.caos.emit.Variables.NOW;
import static dev.vitro.kernels.caos.emit.Variables.STEP;
import static dev.vitro.kernels.caos.emit.Variables.STEPS;
import static dev.vitro.kernels.caos.emit.Variables.T;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Tiling;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BiConsumer;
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
    /** The work item's element in its row, and in the tile in local memory. */
    private static final Variable ELEMENT = new Variable("i", INT);

    private static final Variable OWN = new Variable("own", INT);

    private final GridFrame frame;
    private final Block code;
    private final Plan plan;
    private final Pass pass;
    private final Tiling tiling;
    private final Totals totals;

    /** The work item's place in the tile, and the tile's margin, along each axis. */
    private final List<Variable> places = new ArrayList<>();

    private final List<Variable> margins = new ArrayList<>();
    private final Map<Plane, Variable> tiles = new LinkedHashMap<>();
    private final Map<Plane, List<Variable>> registers = new HashMap<>();

    TileKernel(GridFrame frame, Pass pass) {
        this.frame = frame;
        this.pass = pass;
        code = frame.code;
        plan = frame.plan;
        tiling = plan.schedule().tiling();
        totals = new Totals(frame, plan.fusedMeasures(), plan.schedule().steps(), 1);
    }

    void writeDirect() {
        write(() -> {}, C.of(0), this::direct);
    }

    void writeFused() {
        write(
                this::declareTiles,
                plan.fusesRoundedTotals() ? C.of(plan.schedule().steps()) : STEPS,
                this::fused);
    }

    private void write(Runnable declarations, CExpr spoilingSteps, Runnable perTile) {
        frame.kernel("The behaviour, in tiles for a GPU.", pass.kernel(), pass.first(), () -> {
            totals.declare();
            int threads = 1;
            for (int axis = 0; axis < frame.rank; axis++) {
                CExpr thread = C.LOCAL_ID.to(INT).dividedBy(threads).modulo(tiling.threads(axis));
                places.add(code.let(Variables.axis(axis).named("own"), thread.times(tiling.rows(axis))));
                margins.add(code.let(Variables.axis(axis).named("margin"), spoilingSteps.times(pass.reach(axis))));
                threads *= tiling.threads(axis);
            }
            declarations.run();
            frame.eachTile(C.GROUP_ID, C.GROUPS, plan.tileAlignment(), () -> {
                code.let(
                        ELEMENT,
                        BASE_X.minus(margins.get(0)).shiftRight(frame.shift).plus(places.get(0)));
                code.let(X, ELEMENT.times(1 << frame.shift));
                for (int axis = 1; axis < frame.rank; axis++) {
                    code.let(
                            Variables.axis(axis).position,
                            Variables.axis(axis).lo.minus(margins.get(axis)).plus(places.get(axis)));
                }
                perTile.run();
            });
            totals.publishRequested();
        });
    }

    private void declareTiles() {
        int overhang = tiling.tileOverhang(
                IntStream.range(0, frame.rank).mapToObj(pass::reach).toList());
        CExpr own = C.of(overhang);
        for (int axis = 0; axis < frame.rank; axis++) {
            own = own.plus(places.get(axis).times(tiling.tilePitch(axis)));
        }
        code.let(OWN, own);
        Set<Integer> fields = new TreeSet<>();
        for (Section section : pass.sections()) {
            fields.addAll(section.fields());
            section.flow().loads().forEach(load -> fields.add(load.field()));
        }
        plan.fusedMeasures().forEach(measure -> measure.flow().loads().forEach(load -> fields.add(load.field())));
        for (Plane plane : plan.layout().planes()) {
            if (fields.contains(plane.field())) {
                CType type = new CType.Array(CType.Space.LOCAL, plane.element(), tiling.tileElements() + 2 * overhang);
                tiles.put(plane, code.declare(new Variable(plane.name() + "_tile", type)));
                registers.put(
                        plane,
                        IntStream.range(0, tiling.rows())
                                .mapToObj(row -> new Variable(plane.name() + "_row" + row, plane.element()))
                                .toList());
            }
        }
    }

    /** Whether the work item's element of a row has cells from {@code from} up to {@code to}, along the chosen axes. */
    private CExpr within(int row, IntPredicate chosen, IntFunction<CExpr> from, IntFunction<CExpr> to) {
        List<CExpr> tests = new ArrayList<>();
        for (int axis = 0; axis < frame.rank; axis++) {
            CExpr first = position(row).get(axis);
            if (chosen.test(axis)) {
                tests.addAll(List.of(
                        first.plus(axis == 0 ? (1 << frame.shift) - 1 : 0).ge(from.apply(axis)),
                        first.lt(to.apply(axis))));
            }
        }
        return C.join(Operator.AND, tests);
    }

    private CExpr owned(int row) {
        return within(row, axis -> true, axis -> Variables.axis(axis).lo, axis -> Variables.axis(axis).hi);
    }

    /** A new element, but with the old one's boundary cells. */
    private CExpr sparingBoundary(int row, CExpr value, CExpr old) {
        Shape shape = plan.shape();
        CExpr kept = frame.shift > 0 && !shape.isCyclic(0)
                ? old.bitXor(old.bitXor(value)
                        .bitAnd(CircuitEvaluation.lowBits(C.of(shape.extent(0)).minus(X))))
                : value;
        return shape.hasBoundary()
                ? within(row, axis -> !shape.isCyclic(axis), axis -> C.of(0), axis -> C.of(shape.extent(axis)))
                        .select(kept, old)
                : kept;
    }

    private List<CExpr> position(int row) {
        return GridFrame.position(tiling.offsetOfRow(row));
    }

    private void update(Body body, Section section) {
        Evaluation.of(plan, section.flow(), 1).update(body, tiling.rows(), section.fields());
    }

    private void direct() {
        RowPointers pointers = new RowPointers(tiling, ELEMENT, frame::rowNow, frame::rowNext) {
            @Override
            public void store(Body body, Plane plane, int row, CExpr value) {
                CExpr kept =
                        frame.shift == 0 ? value : sparingBoundary(row, value, old(plane, tiling.offsetOfRow(row)));
                body.code.when(owned(row), () -> super.store(body, plane, row, kept));
            }
        };
        Body body = new Body(frame.library, pointers);
        update(body, pass.sections().get(0));
        code.when(owned(0), () -> {
            frame.declareOneStep(pass.first());
            code.add(pointers.declarations());
            code.add(body.code);
        });
    }

    private void fused() {
        eachRegister(tiles.keySet(), (plane, row) -> {
            CExpr isNeeded = within(
                    row,
                    axis -> true,
                    axis -> Variables.axis(axis).lo.minus(margins.get(axis)),
                    axis -> Variables.axis(axis).hi.plus(margins.get(axis)));
            code.let(
                    register(plane, row),
                    isNeeded.select(frame.rowNow(plane, position(row)).at(ELEMENT), C.of(0)));
        });
        code.count(STEP, C.of(0), STEPS, () -> {
            code.let(T, NOW.plus(STEP));
            IntStream.range(0, plan.fusedMeasures().size()).forEach(this::observe);
            IntStream.range(0, pass.sections().size()).forEach(this::stage);
        });
        eachRegister(
                tiles.keySet().stream()
                        .filter(plane -> pass.writes(plane.field()))
                        .toList(),
                (plane, row) -> code.when(
                        owned(row),
                        () -> code.store(frame.rowNext(plane, position(row)).at(ELEMENT), register(plane, row))));
    }

    private void observe(int number) {
        Evaluation evaluation =
                Evaluation.of(plan, plan.fusedMeasures().get(number).flow(), 1);
        code.comment("An observer, on the state that the step starts from.");
        code.when(
                totals.isRequested(number),
                () -> totals.during(number, evaluation, () -> {
                    Body body = new Body(frame.library, new Registers(), Optional.of(pass));
                    for (int row = 0; row < tiling.rows(); row++) {
                        totals.accumulate(body, row, number, evaluation);
                    }
                    code.add(body.code);
                }));
    }

    private void stage(int number) {
        Registers access = new Registers();
        Body body = new Body(frame.library, access, Optional.of(pass));
        update(body, pass.sections().get(number));
        code.comment("Section " + (pass.first() + number + 1) + ".");
        if (!access.shown.isEmpty()) {
            code.barrier();
            eachRegister(
                    access.shown,
                    (plane, row) -> code.store(inTile(plane, tiling.offsetOfRow(row)), register(plane, row)));
            code.barrier();
        }
        code.scope(() -> {
            frame.declareStage(pass.first() + number);
            code.add(body.code);
            code.add(access.assignments);
        });
    }

    private void eachRegister(Collection<Plane> planes, BiConsumer<Plane, Integer> statement) {
        for (Plane plane : planes) {
            for (int row = 0; row < tiling.rows(); row++) {
                statement.accept(plane, row);
            }
        }
    }

    private Variable register(Plane plane, int row) {
        return registers.get(plane).get(row);
    }

    private CExpr inTile(Plane plane, List<Integer> offset) {
        return tiles.get(plane)
                .at(OWN.plus(IntStream.range(0, offset.size())
                        .map(axis -> offset.get(axis) * tiling.tilePitch(axis))
                        .sum()));
    }

    /** Registers change only once every row has been computed from their old values. */
    private final class Registers implements CellAccess {
        final Set<Plane> shown = new LinkedHashSet<>();
        final Block assignments = new Block();

        @Override
        public CExpr old(Plane plane, List<Integer> offset) {
            int row = offset.get(tiling.rowAxis());
            if (row >= 0 && row < tiling.rows() && offset.equals(tiling.offsetOfRow(row))) {
                return register(plane, row);
            }
            shown.add(plane);
            return inTile(plane, offset);
        }

        @Override
        public void store(Body body, Plane plane, int row, CExpr value) {
            assignments.store(
                    register(plane, row), sparingBoundary(row, body.let("fresh", value), register(plane, row)));
        }
    }
}
