package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BASE_X;
import static dev.vitro.kernels.caos.emit.Variables.NOW;
import static dev.vitro.kernels.caos.emit.Variables.STEP;
import static dev.vitro.kernels.caos.emit.Variables.STEPS;
import static dev.vitro.kernels.caos.emit.Variables.T;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.UINT;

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
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Writes a pass for a GPU: a group takes a tile, and neighbouring work items take neighbouring patches of it.
 *
 * <p>Unfused, a work item reads the grid directly. Fused, it keeps its patch in registers through all the steps, and
 * shows the patch's rim to its neighbours through local memory. Every step spoils a band as wide as the reach, so the
 * tile includes margins, which are not stored.
 */
final class TileKernel {
    /** The first element of the work item's patch in a row, and the position of its first cell. */
    private static final Variable ELEMENT = new Variable("i", INT);

    private static final Variable PATCH_X = new Variable("patch_x", INT);

    /** A bit for each row of the patch that lies within the tile and its margins. */
    private static final Variable NEEDED = new Variable("needed", UINT);

    /** An element of a plane in the work item's patch. */
    private record Slot(Plane plane, int column, int row) {}

    private final GridFrame frame;
    private final Block code;
    private final Plan plan;
    private final Pass pass;
    private final Tiling tiling;
    private final Totals totals;

    /** The work item's place in the tile, and the tile's margin, along each axis. */
    private final List<Variable> places = new ArrayList<>();

    private final List<Variable> margins = new ArrayList<>();
    private final List<Integer> reach;

    /** In local memory, an element of the rim lies beside the same element of the other work items. */
    private final Map<Slot, CExpr> rims = new HashMap<>();

    private final Map<Slot, Variable> registers = new LinkedHashMap<>();

    TileKernel(GridFrame frame, Pass pass) {
        this.frame = frame;
        this.pass = pass;
        code = frame.code;
        plan = frame.plan;
        tiling = plan.schedule().tiling();
        reach = IntStream.range(0, frame.rank).mapToObj(pass::reach).toList();
        totals = new Totals(frame, plan.fusedMeasures(), plan.schedule().steps(), 1);
    }

    void writeDirect() {
        write(() -> {}, C.of(0), this::direct);
    }

    void writeFused() {
        write(
                this::declarePatches,
                plan.fusesRoundedTotals() ? C.of(plan.schedule().steps()) : STEPS,
                this::fused);
    }

    private void write(Runnable declarations, CExpr spoilingSteps, Runnable perTile) {
        frame.library.include("lanes", 1);
        frame.kernel("The behaviour, in tiles for a GPU.", pass.kernel(), pass.first(), () -> {
            totals.declare();
            for (int axis = 0; axis < frame.rank; axis++) {
                CExpr thread =
                        C.LOCAL_ID.to(INT).dividedBy(tiling.threadPitch(axis)).modulo(tiling.threads(axis));
                CExpr margin = spoilingSteps.times(pass.reach(axis));
                int unit = tiling.margin(axis, 1);
                places.add(code.let(Variables.axis(axis).named("own"), thread.times(tiling.patch(axis))));
                margins.add(code.let(
                        Variables.axis(axis).named("margin"),
                        unit == 1 ? margin : margin.plus(unit - 1).bitAnd(-unit)));
            }
            declarations.run();
            frame.eachTile(C.GROUP_ID, C.GROUPS, plan.tileAlignment(), () -> {
                code.let(
                        ELEMENT,
                        BASE_X.minus(margins.get(0)).shiftRight(frame.shift).plus(places.get(0)));
                code.let(PATCH_X, ELEMENT.times(1 << frame.shift));
                code.let(X, PATCH_X);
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

    private void declarePatches() {
        Set<Integer> fields = new TreeSet<>();
        for (Section section : pass.sections()) {
            fields.addAll(section.fields());
            section.flow().loads().forEach(load -> fields.add(load.field()));
        }
        plan.fusedMeasures().forEach(measure -> measure.flow().loads().forEach(load -> fields.add(load.field())));
        for (Plane plane : plan.layout().planes()) {
            if (fields.contains(plane.field())) {
                declarePatch(plane);
            }
        }
    }

    private void declarePatch(Plane plane) {
        CType type = new CType.Array(CType.Space.LOCAL, plane.element(), tiling.sharedElements(reach));
        Variable shared = code.declare(new Variable(plane.name() + "_rims", type));
        Variable own =
                code.let(plane.name() + "_rim", shared.plus(C.LOCAL_ID.to(INT).plus(tiling.overhang(reach))));
        int shown = 0;
        for (int row = 0; row < tiling.rows(); row++) {
            for (int column = 0; column < tiling.columns(); column++) {
                Slot slot = new Slot(plane, column, row);
                String name = plane.name() + "_row" + row + (tiling.columns() > 1 ? "_" + column : "");
                registers.put(slot, new Variable(name, plane.element()));
                if (tiling.isOnRim(column, row, reach)) {
                    rims.put(slot, own.plus(shown++ * plan.schedule().groupSize()));
                }
            }
        }
    }

    /** A bit for each row of the patch that has cells from {@code from} up to {@code to}, along the chosen axes. */
    private CExpr rowsWithin(IntPredicate chosen, IntFunction<CExpr> from, IntFunction<CExpr> to) {
        List<CExpr> tests = new ArrayList<>();
        CExpr rows = C.literal(UINT, -1);
        for (int axis : IntStream.range(0, frame.rank).filter(chosen).toArray()) {
            CExpr first = Variables.axis(axis).position;
            if (axis == tiling.rowAxis()) {
                rows = C.call(
                        UINT,
                        "vitro_bits_between",
                        from.apply(axis).minus(first),
                        to.apply(axis).minus(first));
            } else {
                tests.add(first.plus(tiling.margin(axis, 1) - 1).ge(from.apply(axis)));
                tests.add(first.lt(to.apply(axis)));
            }
        }
        return C.join(Operator.AND, tests).select(rows, C.literal(UINT, 0));
    }

    private Variable ownedRows() {
        return code.let(
                "owned", rowsWithin(axis -> true, axis -> Variables.axis(axis).lo, axis -> Variables.axis(axis).hi));
    }

    private static CExpr has(CExpr rows, int row) {
        return rows.bitAnd(C.literal(UINT, 1L << row));
    }

    /** An element that is partly in the grid along a static first axis, with another's cells beyond the edge. */
    private CExpr sparingBoundary(CExpr value, CExpr old) {
        return frame.shift > 0 && !plan.shape().isCyclic(0)
                ? old.bitXor(old.bitXor(value)
                        .bitAnd(CircuitEvaluation.lowBits(
                                C.of(plan.shape().extent(0)).minus(X))))
                : value;
    }

    private void update(Body body, Section section) {
        Evaluation.of(plan, section.flow(), 1).update(body, tiling.rows(), section.fields());
    }

    private void direct() {
        Variable owned = ownedRows();
        RowPointers pointers = new RowPointers(tiling, ELEMENT, frame::rowNow, frame::rowNext) {
            @Override
            public void store(Body body, Plane plane, int row, CExpr value) {
                CExpr kept = frame.shift == 0 ? value : sparingBoundary(value, old(plane, tiling.offsetOfRow(row)));
                body.code.when(has(owned, row), () -> super.store(body, plane, row, kept));
            }
        };
        Body body = new Body(frame.library, pointers);
        update(body, pass.sections().get(0));
        code.when(owned, () -> {
            frame.declareOneStep(pass.first());
            code.add(pointers.declarations());
            code.add(body.code);
        });
    }

    private void fused() {
        code.let(
                NEEDED,
                rowsWithin(
                        axis -> true,
                        axis -> Variables.axis(axis).lo.minus(margins.get(axis)),
                        axis -> Variables.axis(axis).hi.plus(margins.get(axis))));
        List<Plane> planes =
                registers.keySet().stream().map(Slot::plane).distinct().toList();
        Map<Plane, Variable> sources = new LinkedHashMap<>();
        for (Plane plane : planes) {
            sources.put(plane, patchIn(frame::rowNow, plane, "_from"));
            for (int row = 0; row < tiling.rows(); row++) {
                CExpr none = C.literal(plane.element().of(tiling.columns()), 0);
                Variable loaded = code.let("loaded", has(NEEDED, row).select(row(sources.get(plane), row), none));
                for (int column = 0; column < tiling.columns(); column++) {
                    code.let(registers.get(new Slot(plane, column, row)), loaded.lane(column));
                }
            }
        }
        code.count(STEP, C.of(0), STEPS, () -> {
            code.let(T, NOW.plus(STEP));
            IntStream.range(0, plan.fusedMeasures().size()).forEach(this::observe);
            for (int number = 0; number < pass.sections().size(); number++) {
                stage(number);
                restoreBoundary(pass.sections().get(number), sources);
            }
        });
        Variable owned = ownedRows();
        planes.stream().filter(plane -> pass.writes(plane.field())).forEach(plane -> store(plane, owned));
    }

    /** Like a word of bits, a patch may overrun the block into its halo or its boundary. */
    private void store(Plane plane, Variable owned) {
        Variable target = patchIn(frame::rowNext, plane, "_to");
        for (int i = 0; i < tiling.rows(); i++) {
            int row = i;
            CExpr value = Body.byLane(
                    plane.element(), tiling.columns(), column -> registers.get(new Slot(plane, column, row)));
            code.when(has(owned, row), () -> code.store(row(target, row), value));
        }
    }

    /** A pointer to the first row of the patch in the grid, as an aligned vector. */
    private Variable patchIn(RowPointers.Rows rows, Plane plane, String role) {
        return code.let(
                plane.name() + role,
                rows.of(plane, GridFrame.position(tiling.offsetOfRow(0)))
                        .plus(ELEMENT)
                        .to(plane.element().of(tiling.columns()).global()));
    }

    private CExpr row(Variable patch, int row) {
        return patch.at(row * plan.layout().pitch(tiling.rowAxis()) / tiling.columns());
    }

    /** The few patches that have boundary cells read them again, so that the others need no test for each cell. */
    private void restoreBoundary(Section section, Map<Plane, Variable> sources) {
        Shape shape = plan.shape();
        if (!shape.hasBoundary()) {
            return;
        }
        Variable inside = code.let(
                "inside", rowsWithin(axis -> !shape.isCyclic(axis), axis -> C.of(0), axis -> C.of(shape.extent(axis))));
        boolean straddles = !shape.isCyclic(0) && shape.extent(0) % tiling.margin(0, 1) != 0;
        CExpr isCut = straddles ? X.plus(tiling.margin(0, 1)).gt(shape.extent(0)) : C.FALSE;
        Variable stale = code.let("stale", isCut.select(NEEDED, NEEDED.bitAnd(inside.complement())));
        code.when(
                stale.bitAnd(C.literal(UINT, -1 >>> -tiling.rows())),
                () -> sources.forEach((plane, source) -> {
                    for (int i = 0; i < tiling.rows() && section.fields().contains(plane.field()); i++) {
                        int row = i;
                        code.when(has(stale, row), () -> restoreRow(plane, row, row(source, row), has(inside, row)));
                    }
                }));
    }

    /** If the row is inside the grid, the patch straddles the edge of the first axis. */
    private void restoreRow(Plane plane, int row, CExpr stored, CExpr isInside) {
        Variable fixed = code.let("fixed", stored);
        int cellsInside = plan.shape().isCyclic(0) ? 0 : plan.shape().extent(0) % tiling.margin(0, 1);
        for (int column = 0; column < tiling.columns(); column++) {
            Variable register = registers.get(new Slot(plane, column, row));
            CExpr old = fixed.lane(column);
            code.store(register, column < cellsInside ? isInside.select(sparingBoundary(register, old), old) : old);
        }
    }

    private void observe(int number) {
        Evaluation evaluation =
                Evaluation.of(plan, plan.fusedMeasures().get(number).flow(), 1);
        code.comment("An observer, on the state that the step starts from.");
        code.when(
                totals.isRequested(number),
                () -> totals.during(
                        number,
                        evaluation,
                        () -> code.add(eachColumn(
                                new Registers(),
                                body -> IntStream.range(0, tiling.rows())
                                        .forEach(row -> totals.accumulate(body, row, number, evaluation))))));
    }

    private void stage(int number) {
        Registers access = new Registers();
        Block columns = eachColumn(access, body -> update(body, pass.sections().get(number)));
        code.comment("Section " + (pass.first() + number + 1) + ".");
        if (!access.shown.isEmpty()) {
            code.barrier();
            access.shown.forEach(slot -> code.store(rims.get(slot).at(0), registers.get(slot)));
            code.barrier();
        }
        code.scope(() -> {
            frame.declareStage(pass.first() + number);
            access.fresh.values().forEach(code::declare);
            code.add(columns);
            access.fresh.forEach((slot, value) -> code.store(registers.get(slot), value));
        });
    }

    private Block eachColumn(Registers access, Consumer<Body> statements) {
        Block all = new Block();
        for (access.column = 0; access.column < tiling.columns(); access.column++) {
            Body body = new Body(frame.library, access, Optional.of(pass));
            body.code.let(X, PATCH_X.plus(access.column));
            statements.accept(body);
            all.scope(() -> all.add(body.code));
        }
        return all;
    }

    /** Registers change only once the whole patch has been computed from their old values. */
    private final class Registers implements CellAccess {
        final Set<Slot> shown = new LinkedHashSet<>();
        final Map<Slot, Variable> fresh = new LinkedHashMap<>();
        int column;

        @Override
        public CExpr old(Plane plane, List<Integer> offset) {
            int[] place = new int[frame.rank];
            int neighbour = 0;
            boolean isOwn = true;
            for (int axis = 0; axis < frame.rank; axis++) {
                int along = offset.get(axis) + (axis == 0 ? column : 0);
                place[axis] = Math.floorMod(along, tiling.patch(axis));
                neighbour += Math.floorDiv(along, tiling.patch(axis)) * tiling.threadPitch(axis);
                isOwn &= place[axis] == along;
            }
            Slot slot = new Slot(plane, place[0], place[tiling.rowAxis()]);
            if (isOwn) {
                return registers.get(slot);
            }
            shown.add(slot);
            return rims.get(slot).at(neighbour);
        }

        @Override
        public void store(Body body, Plane plane, int row, CExpr value) {
            Variable variable = new Variable("fresh", plane.element());
            fresh.put(new Slot(plane, column, row), variable);
            body.code.store(variable, value);
        }
    }
}
