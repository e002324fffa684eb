package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BASE_X;
import static dev.vitro.kernels.caos.emit.Variables.I;
import static dev.vitro.kernels.caos.emit.Variables.KEPT_AT;
import static dev.vitro.kernels.caos.emit.Variables.NOW;
import static dev.vitro.kernels.caos.emit.Variables.TILE_MAP;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UINT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.QuietTiles;
import dev.vitro.kernels.caos.plan.SparsePhase;
import dev.vitro.kernels.caos.plan.Threading;
import dev.vitro.kernels.caos.plan.TileGrid;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.Collections;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/** Writes the kernels of {@link QuietTiles}: the sparse time step, a sample of a dense one, and the kept totals. */
final class SparseKernels {
    /** The lines of tiles in a stripe. Thinner stripes share the work more evenly, but cores meet at their edges. */
    private static final int MOST_LINES = 8;

    private static final int STRIPES_PER_BAND = 8;

    private final GridFrame frame;
    private final Plan plan;
    private final Block code;
    private final QuietTiles quiet;
    private final TileMap map;

    SparseKernels(GridFrame frame, QuietTiles quiet) {
        this.frame = frame;
        this.quiet = quiet;
        plan = frame.plan;
        code = frame.code;
        map = TileMap.of(plan);
    }

    void write() {
        describeMap();
        frame.library.include("lanes", frame.library.lanes());
        frame.library.include("quiet", 1);
        for (SparsePhase phase : quiet.launches()) {
            frame.kernel("The behaviour, on the tiles that are awake.", phase.kernel(), 0, () -> launch(phase));
        }
        frame.kernel("Counts those of some random rows whose copies differ.", CaosKernels.SAMPLE, 0, this::sample);
        for (int number = 0; number < plan.measures().size(); number++) {
            Measure measure = plan.measures().get(number);
            if (quiet.totals().keeps(measure)) {
                frame.kernel(
                        "An observer's reductions, made anew where cells have stirred.",
                        CaosKernels.keptMeasure(number),
                        0,
                        () -> reduce(measure));
            }
        }
    }

    private void describeMap() {
        TranslationUnit unit = frame.library.unit();
        TileGrid tiles = quiet.tiles();
        long lines = Math.max(1, Math.min(MOST_LINES, tiles.lines() / map.bands() / STRIPES_PER_BAND));
        unit.define("TILES", C.literal(UINT, map.tiles()));
        unit.define("BANDS", map.bands());
        unit.define("STRIPE", C.literal(UINT, lines * tiles.counts().get(0)));
        unit.define("TURNS", TileMap.TURNS);
        unit.define("TALLY", TileMap.TALLY);
        unit.define("FIRST_TALLY", C.of(map.firstTally()));
        unit.define("FIRST_ROWS", C.of(map.firstRows()));
        unit.define("FIRST_LIST", C.of(map.firstList()));
        unit.define("CAPACITY", C.of(map.capacity()));
        unit.define("ROW_AXIS", plan.dataflow().rowAxis());
        unit.define("TILE_ALIGNMENT", plan.tileAlignment());
        IntPredicate isCut = axis -> plan.partition().parts().get(axis) > 1;
        defineByAxis("TILE_SIDES", INT, tiles.sides()::get);
        defineByAxis("TILE_COUNTS", INT, tiles.counts()::get);
        defineByAxis("EXTENTS", INT, plan.shape()::extent);
        defineByAxis("HALOS", INT, plan::boundary);
        defineByAxis("CELL_PITCHES", LONG, plan.layout()::cellPitch);
        defineByAxis("CYCLIC", INT, axis -> plan.shape().isCyclic(axis) ? 1 : 0);
        defineByAxis("CUTS", INT, axis -> isCut.test(axis) ? 1 : 0);
        defineByAxis("WRAPS", INT, axis -> plan.shape().isCyclic(axis) && !isCut.test(axis) ? 1 : 0);
        defineByAxis(
                "REACHES",
                INT,
                axis -> plan.passes().stream()
                        .mapToInt(pass -> pass.reach(axis))
                        .sum());
    }

    private void defineByAxis(String name, Scalar type, IntToLongFunction value) {
        List<CExpr> values = IntStream.range(0, frame.rank)
                .mapToObj(axis -> C.literal(type, value.applyAsLong(axis)))
                .toList();
        frame.library.unit().define(name, C.compound(type.array(frame.rank), values));
    }

    private void launch(SparsePhase first) {
        Variable shared = SparseSweep.declareShared(frame);
        if (quiet.isInLockstep()) {
            LockstepLoop loop = new LockstepLoop(frame, TILE_MAP, C.of(map.bands()));
            loop.eachStep(() -> quiet.phases()
                    .forEach(phase -> loop.phase(
                            0, band -> new SparseSweep(frame, quiet, phase).write(band, C.of(0), C.of(1), shared))));
            return;
        }
        code.let(Variables.STEP, C.of(0));
        code.let(Variables.T, NOW);
        SparseSweep sweep = new SparseSweep(frame, quiet, first);
        if (plan.schedule().threading() == Threading.CPU) {
            sweep.write(C.GROUP_ID.to(INT), C.of(0), C.of(1), shared);
        } else {
            sweep.write(C.of(0), C.GROUP_ID.to(UINT), C.GROUPS.to(UINT), shared);
        }
    }

    private void sample() {
        Truths truths = new Truths(plan);
        List<CExpr> here = GridFrame.position(Collections.nCopies(frame.rank, 0));
        Variable number = new Variable("number", ULONG);
        code.count(number, C.GLOBAL_ID, C.of(TileMap.SAMPLES), C.GLOBAL_SIZE, () -> {
            Variable random = code.let("random", C.call(ULONG, "vitro_mix", number));
            new TileLoops(frame, quiet.tiles()).bound(random.modulo(map.tiles()));
            for (Variables.Axis axis : frame.axes(1)) {
                code.store(random, C.call(ULONG, "vitro_mix", random));
                code.let(
                        axis.position,
                        axis.start.plus(random.modulo(axis.length()).to(INT)));
            }
            Variable differ = code.let("differ", truths.none());
            code.count(X, BASE_X, Variables.axis(0).hi, C.of(truths.cells()), () -> {
                code.let(I, X.shiftRight(frame.shift));
                for (Plane plane : plan.layout().planes()) {
                    CExpr now = frame.rowNow(plane, here).at(I).vector(truths.lanes());
                    CExpr earlier = frame.rowNext(plane, here).at(I).vector(truths.lanes());
                    code.update(
                            differ, Operator.BIT_OR, truths.differ(now, earlier).bitAnd(truths.inside()));
                }
            });
            code.when(truths.any(differ), () -> code.call("atomic_inc", TILE_MAP));
        });
    }

    private void reduce(Measure measure) {
        Evaluation evaluation = Evaluation.of(plan, measure.flow(), frame.library.lanes());
        Totals totals = new Totals(frame, List.of(measure), 1, 1);
        TileLoops loops = new TileLoops(frame, quiet.totals().patches());
        RowPointers pointers = new RowPointers(plan.schedule().tiling(), I, frame::rowNow, frame::rowNow);
        Runnable row = () -> {
            Body body = new Body(frame.library, pointers);
            totals.accumulate(body, 0, 0, evaluation);
            code.add(pointers.declarations());
            code.add(body.code);
        };
        Runnable column = () -> loops.eachRow(evaluation.cells(), loops.rowAxis().lo, loops.rowAxis().hi, 1, row);
        totals.declare();
        frame.declareOneStep(-1);
        Variable kept = code.let(
                "kept",
                TILE_MAP.plus(C.of(map.firstTotal()))
                        .to(ULONG.global())
                        .plus(NOW.bitAnd(1).times(C.of(map.patches() * map.keptTotals())))
                        .plus(quiet.totals().before(measure)));
        Variable patch = new Variable("patch", LONG);
        code.count(
                patch,
                C.GROUP_ID,
                C.of(map.patches()),
                C.GROUPS,
                () -> totals.keeping(
                        kept.plus(patch.times(map.keptTotals())),
                        code.let(
                                "is_stale",
                                TILE_MAP.at(patch.plus(C.of(map.firstStamp()))).gt(KEPT_AT)),
                        () -> {
                            loops.bound(patch);
                            totals.during(0, evaluation, () -> loops.eachColumn(evaluation.cells(), column));
                        }));
        totals.publish(C.of(1));
    }
}
