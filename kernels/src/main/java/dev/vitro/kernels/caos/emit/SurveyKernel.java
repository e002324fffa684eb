package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BASE_X;
import static dev.vitro.kernels.caos.emit.Variables.I;
import static dev.vitro.kernels.caos.emit.Variables.NOW;
import static dev.vitro.kernels.caos.emit.Variables.STEPS;
import static dev.vitro.kernels.caos.emit.Variables.TILE_MAP;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.CHAR;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.UINT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.QuietTiles;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Writes the survey of {@link QuietTiles}, which bounds the stirring cells of each tile and wakes their surroundings. */
final class SurveyKernel {
    private final GridFrame frame;
    private final Plan plan;
    private final Block code;
    private final QuietTiles quiet;
    private final Pass pass;
    private final boolean isSliced;
    /** Of a vector that says which of its cells stir: a bit for each on bit planes, and otherwise a lane. */
    private final CType truths;

    private final int cells;

    SurveyKernel(GridFrame frame, QuietTiles quiet) {
        this.frame = frame;
        this.quiet = quiet;
        plan = frame.plan;
        code = frame.code;
        pass = plan.passes().get(0);
        isSliced = plan.schedule().representation() == Representation.PLANES;
        truths = isSliced ? UINT.of(plan.words()) : CHAR.of(Layout.LANES);
        cells = truths.lanes() << frame.shift;
    }

    void write() {
        describeMap();
        frame.library.include("quiet", 1);
        frame.kernel(
                "Wakes what lies near cells that stir, in one of every `steps` boxes.", CaosKernels.SURVEY, 0, () -> {
                    Variable stirred = code.let("stirred", C.of(0));
                    Variable column = new Variable("column", INT);
                    CExpr width = C.of(quiet.tile().get(0));
                    frame.eachAwakeBox(
                            C.GLOBAL_ID.times(STEPS),
                            C.GLOBAL_SIZE.times(STEPS),
                            () -> code.count(column, BASE_X, Variables.axis(0).hi, width, () -> tile(column, stirred)));
                    code.call("vitro_count_stirred", TILE_MAP, stirred);
                });
    }

    private void describeMap() {
        TranslationUnit unit = frame.library.unit();
        TileMap map = TileMap.of(plan);
        unit.define("BOXES_LISTED", TileMap.BOXES_LISTED);
        unit.define("LISTED_WORK", TileMap.WORK);
        unit.define("ALL_WORK", TileMap.ALL_WORK);
        unit.define("STIRRED", TileMap.STIRRED);
        unit.define("EDGES", TileMap.EDGES);
        unit.define("FIRST_LINE", C.of(map.firstLine()));
        unit.define("FIRST_TILE", C.of(map.firstTile()));
        unit.define("FIRST_BOX", C.of(map.firstBox()));
        unit.define("MOST_BOXES", C.of(map.mostBoxes()));
        unit.define("MAP_COLUMNS", C.of(map.columns()));
        unit.define("MAP_LINES", C.of(map.lines()));
        unit.define("ROW_START", quiet.rowStart());
        unit.define("WIDEST_BOX", plan.schedule().tiling().tile().get(0));
        defineByAxis("MAP_EXTENTS", plan.shape()::extent);
        defineByAxis("MAP_WRAPS", axis -> plan.shape().isCyclic(axis) ? 1 : 0);
        defineByAxis("MAP_TILE", quiet.tile()::get);
        defineByAxis("MAP_GRAIN", plan.schedule().tiling()::rows);
        defineByAxis("MAP_SPREAD", axis -> quiet.steps() * pass.reach(axis));
        defineByAxis("MAP_HALO", axis -> plan.halo(axis, plan.schedule().steps()));
    }

    private void defineByAxis(String name, IntUnaryOperator value) {
        List<CExpr> values =
                IntStream.range(0, frame.rank).map(value).mapToObj(C::of).toList();
        frame.library.unit().define(name, C.compound(INT.array(frame.rank), values));
    }

    private void tile(Variable column, Variable stirred) {
        Variable least = code.let("least", everyAxis(Integer.MAX_VALUE));
        Variable most = code.let("most", everyAxis(-1));
        Variable columns = code.let("columns", C.literal(truths, 0));
        Variable end = code.let(
                "end",
                column.plus(
                        C.min(C.of(quiet.tile().get(0)), Variables.axis(0).hi.minus(column))));
        RowPointers pointers = new RowPointers(plan.schedule().tiling(), I, frame::rowNow, frame::rowNow);
        Body body = new Body(frame.library, pointers);
        Variable stirs = body.code.let("stirs", stirs(body));
        BiConsumer<Integer, Runnable> rows = (axis, inner) ->
                code.count(Variables.axis(axis).position, Variables.axis(axis).lo, Variables.axis(axis).hi, inner);
        GridFrame.nest(frame.rank - 1, 1, rows, () -> {
            code.add(pointers.declarations());
            code.count(X, column, end, C.of(cells), () -> {
                code.let(I, X.shiftRight(frame.shift));
                code.add(body.code);
                code.when(any(stirs), () -> {
                    code.update(columns, Operator.BIT_OR, stirs);
                    for (int axis = 0; axis < frame.rank; axis++) {
                        code.store(least.at(axis), C.min(least.at(axis), Variables.axis(axis).position));
                        code.store(most.at(axis), C.max(most.at(axis), Variables.axis(axis).position));
                    }
                });
            });
        });
        code.when(most.at(0).ge(0), () -> {
            code.update(least.at(0), Operator.ADD, isSliced ? C.call(INT, "vitro_first_bit", columns) : C.of(0));
            code.update(most.at(0), Operator.ADD, isSliced ? C.call(INT, "vitro_last_bit", columns) : C.of(cells - 1));
            code.call("vitro_wake", TILE_MAP, least, most);
            code.evaluate(stirred.incremented());
            code.call(
                    "atomic_xchg",
                    TILE_MAP.plus(TileMap.patch(plan, column)
                            .plus(C.of(TileMap.of(plan).firstStamp()))),
                    NOW);
        });
    }

    private CExpr everyAxis(int value) {
        return C.compound(INT.array(frame.rank), Collections.nCopies(frame.rank, C.of(value)));
    }

    /** The cells of the grid, among a vector's, whose two copies differ in any bit or that have unrest. */
    private CExpr stirs(Body body) {
        List<CExpr> reasons = new ArrayList<>(List.of(C.literal(truths, 0)));
        List<CExpr> here = GridFrame.position(Collections.nCopies(frame.rank, 0));
        for (Plane plane : plan.layout().planes()) {
            if (pass.writes(plane.field())) {
                CExpr changed = bits(plane, frame.rowNow(plane, here)).bitXor(bits(plane, frame.rowNext(plane, here)));
                reasons.add(
                        body.let("changed", isSliced ? changed : changed.ne(0).lanesTo(CHAR)));
            }
        }
        quiet.unrest().ifPresent(flow -> reasons.add(unrest(body, flow)));
        CExpr x = Body.counting(X, 1 << frame.shift, truths.lanes());
        CExpr hi = Variables.axis(0).hi;
        return C.join(Operator.BIT_OR, reasons)
                .bitAnd(
                        isSliced
                                ? CircuitEvaluation.lowBits(hi.minus(x))
                                : x.lt(hi).lanesTo(CHAR));
    }

    private CExpr bits(Plane plane, CExpr row) {
        return row.at(I)
                .vector(truths.lanes())
                .bitsAs(plane.element().unsigned().of(truths.lanes()));
    }

    private CExpr unrest(Body body, Flow flow) {
        return isSliced
                ? new CircuitEvaluation(plan, flow, plan.circuits().of(flow).orElseThrow()).truth(body)
                : new LaneEvaluation(flow, truths.lanes())
                        .evaluate(body, 0)
                        .as(flow.results().get(0), CHAR);
    }

    private CExpr any(Variable stirs) {
        if (isSliced) {
            return C.call(BOOL, "vitro_any_bit", stirs);
        }
        CExpr halves = code.let("halves", stirs.bitsAs(ULONG.of(2)));
        return halves.lane(0).bitOr(halves.lane(1)).ne(0);
    }
}
