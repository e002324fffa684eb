package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.I;
import static dev.vitro.kernels.caos.emit.Variables.T;
import static dev.vitro.kernels.caos.emit.Variables.TILE_MAP;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.QuietTiles;
import dev.vitro.kernels.caos.plan.SparsePhase;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/**
 * Writes one phase of a sparse time step. A group updates the awake rows of a tile, finds the box around the cells that
 * stir, and wakes its surroundings for the next time step.
 */
final class SparseSweep {
    private final GridFrame frame;
    private final Plan plan;
    private final Block code;
    private final QuietTiles quiet;
    private final SparsePhase phase;
    private final Truths truths;
    private final TileLoops loops;

    /** The box around the cells of the tile that stir. */
    private final Variable stirred;

    /** Of the present column: the cells that belong to the tile, and the rows and cells at which any stir. */
    private final Variable inside;

    private final Variable isWhole = new Variable("is_whole", BOOL);
    private final Variable stirredRows = new Variable("stirred_rows", UINT);
    private final Variable stirredCells;

    SparseSweep(GridFrame frame, QuietTiles quiet, SparsePhase phase) {
        this.frame = frame;
        this.quiet = quiet;
        this.phase = phase;
        plan = frame.plan;
        code = frame.code;
        truths = new Truths(plan);
        loops = new TileLoops(frame, quiet.tiles());
        stirred = new Variable("stirred", INT.array(2 * frame.rank));
        inside = new Variable("inside", truths.type());
        stirredCells = new Variable("stirred_cells", truths.type());
    }

    /** What {@link #write} needs at the start of its kernel. */
    static Variable declareShared(GridFrame frame) {
        return frame.code.declare(new Variable("shared", new CType.Array(CType.Space.LOCAL, INT, 2 * frame.rank)));
    }

    /** Sweeps every so-manyth of a band's tiles. */
    void write(CExpr band, CExpr first, CExpr stride, Variable shared) {
        boolean isLast = phase.number() + 1 == quiet.phases().size();
        code.comment(phase.section().isPresent() ? "Section " + (phase.number() + 1) + "." : "Back to the first copy.");
        frame.declareStage(phase.number());
        Variable block = code.let("block", box(axis -> axis.start, axis -> axis.end));
        Variable swept = code.let("swept", C.literal(UINT, 0));
        Variable number = new Variable("number", UINT);
        CExpr next = T.to(UINT).plus(1);
        code.count(number, first, code.let("candidates", call(UINT, "vitro_candidates", T, band)), stride, () -> {
            Variable tile = code.let("tile", call(UINT, "vitro_candidate", T, band, number));
            Variable awake = code.let("awake", call(UINT, "vitro_awake_rows", T, band, tile));
            if (plan.schedule().groupSize() == 1) {
                code.when(awake.eq(0), code::continueLoop);
            }
            loops.bound(tile);
            code.update(swept, Operator.ADD, update(awake));
            code.call("vitro_join_boxes", stirred, shared);
            code.when(C.LOCAL_ID.eq(0).and(awake.ne(0)), () -> {
                Variable own = code.let("own", box(axis -> axis.lo, axis -> axis.hi));
                code.when(stirred.at(frame.rank).gt(0), () -> {
                    code.call("vitro_wake", TILE_MAP, next, stirred, block);
                    stamp();
                });
                if (quiet.isInLockstep()) {
                    code.when(C.call(BOOL, "vitro_has_images", own), () -> copyImages(own));
                }
                if (isLast) {
                    code.call("vitro_wake_rim", TILE_MAP, next, own, block);
                    code.store(call(UINT.global(), "vitro_rows", T, tile).at(0), C.of(0));
                }
            });
        });
        if (isLast) {
            code.when(C.LOCAL_ID.eq(0), () -> {
                CExpr tally = call(UINT.global(), "vitro_tally", T, band);
                code.when(swept.gt(0), () -> code.call("atomic_add", tally.plus(TileMap.SWEPT_ROWS), swept));
                Variable spent = code.let("spent", call(UINT.global(), "vitro_tally", next.plus(1), band));
                code.when(first.eq(0), () -> {
                    code.store(spent.at(0), C.of(0));
                    code.store(spent.at(TileMap.SWEPT_ROWS), C.of(0));
                });
            });
        }
    }

    /** Gives the number of rows. */
    private CExpr update(Variable awake) {
        Variables.Axis x = Variables.axis(0);
        Variables.Axis down = loops.rowAxis();
        Variable from = code.let("from", down.lo.plus(C.max(C.call(INT, "vitro_lowest", awake), C.of(0))));
        Variable to = code.let(
                "to", down.lo.plus(C.min(C.call(INT, "vitro_highest", awake).plus(1), down.hi.minus(down.lo))));
        code.let(stirred, box(axis -> C.of(Integer.MAX_VALUE), axis -> C.of(0)));
        loops.eachColumn(truths.cells(), () -> {
            code.let(inside, truths.inside());
            code.let(isWhole, X.ge(x.lo).and(x.hi.minus(X).ge(truths.cells())));
            code.let(stirredRows, C.of(0));
            code.let(stirredCells, truths.none());
            loops.eachRow(truths.cells(), from, to, quiet.rows(), () -> {
                Variable place = code.let("place", down.position.minus(down.lo));
                code.when(awake.shiftRight(place).bitAnd((1 << quiet.rows()) - 1), () -> rows(place));
            });
            code.when(stirredRows, () -> {
                for (int number = 0; number < frame.rank; number++) {
                    Variables.Axis axis = Variables.axis(number);
                    CExpr base = axis == down ? down.lo : axis.position;
                    CExpr first = axis == x
                            ? truths.first(stirredCells)
                            : axis == down ? C.call(INT, "vitro_lowest", stirredRows) : C.of(0);
                    CExpr last = axis == x
                            ? truths.last(stirredCells)
                            : axis == down ? C.call(INT, "vitro_highest", stirredRows) : C.of(0);
                    CExpr end = stirred.at(frame.rank + number);
                    code.store(stirred.at(number), C.min(stirred.at(number), code.let("first", base.plus(first))));
                    code.store(end, C.max(end, code.let("end", base.plus(last).plus(1))));
                }
            });
        });
        return C.max(to.minus(from), C.of(0));
    }

    /** Updates the rows from this place in the tile. */
    private void rows(Variable place) {
        List<List<Fresh>> results = new ArrayList<>();
        for (int row = 0; row < quiet.rows(); row++) {
            results.add(new ArrayList<>());
        }
        RowPointers pointers = new RowPointers(plan.schedule().tiling(), I, this::source, this::target) {
            @Override
            public void store(Body body, Plane plane, int row, CExpr value) {
                results.get(row)
                        .add(new Fresh(
                                plane,
                                body.let("fresh", value.to(plane.element().of(truths.lanes())))));
            }
        };
        Body body = new Body(frame.library, pointers);
        CExpr unrest = quiet.unrest()
                .filter(any -> phase.number() == 0)
                .map(flow -> body.let("unrest", truths.of(flow, body)))
                .orElse(truths.none());
        if (phase.section().isPresent()) {
            Section section = phase.section().get();
            Evaluation.of(plan, section.flow(), truths.lanes()).update(body, quiet.rows(), section.fields());
        } else {
            for (int row = 0; row < quiet.rows(); row++) {
                for (Plane plane : phase.planes()) {
                    pointers.store(body, plane, row, vector(this::source, plane, row));
                }
            }
        }
        code.add(pointers.declarations());
        code.add(body.code);
        Variables.Axis down = loops.rowAxis();
        for (int i = 0; i < quiet.rows(); i++) {
            int row = i;
            code.when(
                    row == 0 ? C.TRUE : down.position.plus(row).lt(down.hi),
                    () -> store(results.get(row), row, unrest, place.plus(row)));
        }
    }

    private record Fresh(Plane plane, CExpr value) {}

    /** Cells outside the tile are halos or the boundary, and keep their values. */
    private void store(List<Fresh> results, int row, CExpr unrest, CExpr place) {
        CExpr reasons = unrest;
        for (Fresh fresh : results) {
            CExpr earlier = vector(quiet.alternates() ? this::target : this::source, fresh.plane, row);
            reasons = reasons.bitOr(truths.differ(fresh.value, earlier));
        }
        Variable stirs = code.let("stirs", reasons.bitAnd(inside).to(truths.type()));
        code.update(stirredCells, Operator.BIT_OR, stirs);
        code.update(stirredRows, Operator.BIT_OR, truths.any(stirs).to(UINT).shiftLeft(place));
        for (Fresh fresh : results) {
            CExpr target = vector(this::target, fresh.plane, row);
            code.branch(
                    isWhole,
                    () -> code.store(target, fresh.value),
                    () -> code.store(target, truths.choose(inside, fresh.value, target)));
        }
    }

    private void stamp() {
        if (quiet.totals().count() > 0) {
            CExpr patch = new TileLoops(frame, quiet.totals().patches()).number();
            code.store(TILE_MAP.at(C.of(TileMap.of(plan).firstStamp()).plus(patch)), T.plus(1));
        }
    }

    private void copyImages(Variable box) {
        for (Plane plane : phase.planes()) {
            code.call(
                    "vitro_copy_images",
                    phase.swapped().contains(plane) ? frame.now(plane) : frame.next(plane),
                    frame.cellCorner(),
                    C.of((int) plan.layout().sliceBits(plane, 0)),
                    box);
        }
    }

    private CExpr vector(RowPointers.Rows rows, Plane plane, int row) {
        return rows.of(plane, GridFrame.position(plan.schedule().tiling().offsetOfRow(row)))
                .at(I)
                .vector(truths.lanes());
    }

    private CExpr source(Plane plane, List<CExpr> position) {
        return phase.swapped().contains(plane) ? frame.rowNext(plane, position) : frame.rowNow(plane, position);
    }

    private CExpr target(Plane plane, List<CExpr> position) {
        return phase.swapped().contains(plane) ? frame.rowNow(plane, position) : frame.rowNext(plane, position);
    }

    private CExpr box(Function<Variables.Axis, CExpr> start, Function<Variables.Axis, CExpr> end) {
        List<CExpr> bounds = new ArrayList<>(frame.axes(0).stream().map(start).toList());
        frame.axes(0).forEach(axis -> bounds.add(end.apply(axis)));
        return C.compound(INT.array(bounds.size()), bounds);
    }

    /** Of a function on the map. */
    private static CExpr call(CType result, String function, CExpr... arguments) {
        List<CExpr> all = new ArrayList<>(List.of(TILE_MAP));
        Collections.addAll(all, arguments);
        return C.call(result, function, all);
    }
}
