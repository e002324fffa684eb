package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BASE_X;
import static dev.vitro.kernels.caos.emit.Variables.CROWDED;
import static dev.vitro.kernels.caos.emit.Variables.FAULTS;
import static dev.vitro.kernels.caos.emit.Variables.FIRST_X;
import static dev.vitro.kernels.caos.emit.Variables.GRID;
import static dev.vitro.kernels.caos.emit.Variables.KEPT_AT;
import static dev.vitro.kernels.caos.emit.Variables.NOW;
import static dev.vitro.kernels.caos.emit.Variables.ORDER;
import static dev.vitro.kernels.caos.emit.Variables.PARITY;
import static dev.vitro.kernels.caos.emit.Variables.PARTIALS;
import static dev.vitro.kernels.caos.emit.Variables.SEED;
import static dev.vitro.kernels.caos.emit.Variables.SPARE;
import static dev.vitro.kernels.caos.emit.Variables.STAGE;
import static dev.vitro.kernels.caos.emit.Variables.STEP;
import static dev.vitro.kernels.caos.emit.Variables.STEPS;
import static dev.vitro.kernels.caos.emit.Variables.STREAM_OFFSET;
import static dev.vitro.kernels.caos.emit.Variables.T;
import static dev.vitro.kernels.caos.emit.Variables.TABLES;
import static dev.vitro.kernels.caos.emit.Variables.TILE_MAP;
import static dev.vitro.kernels.caos.emit.Variables.TIMESTEPS;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Signature;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.IntToLongFunction;

/** What every kernel over a block begins with: its parameters, its pointers to the planes, and its loop over tiles. */
final class GridFrame {
    final Library library;
    final Plan plan;
    final Block code;
    final int rank;

    /** Takes a position along the first axis to the index of its element. */
    final int shift;

    /** For each fused observer, the bits that say at which of a launch's steps it is asked for. */
    final List<Variable> requests = new ArrayList<>();

    final Signature signature;

    /** The index that the position 0 would have, in elements and in cells. */
    private final Variable corner = new Variable("corner", LONG);

    private final Variable cellCorner = new Variable("cell_corner", LONG);
    private final List<Variable> now = new ArrayList<>();
    private final List<Variable> next = new ArrayList<>();

    GridFrame(Library library) {
        this.library = library;
        plan = library.plan();
        code = library.unit().body();
        rank = plan.shape().rank();
        shift = plan.schedule().representation().shift();
        List<Variable> parameters = new ArrayList<>(List.of(
                GRID, SPARE, PARTIALS, FAULTS, TABLES, SEED, STREAM_OFFSET, PARITY, NOW, TIMESTEPS, ORDER, STEPS));
        for (Variables.Axis axis : axes(0)) {
            parameters.addAll(List.of(axis.origin, axis.start, axis.end, axis.tile));
        }
        plan.fusedMeasures().forEach(measure -> requests.add(new Variable("requests_" + requests.size(), ULONG)));
        parameters.addAll(requests);
        plan.quietTiles().ifPresent(quiet -> parameters.addAll(List.of(TILE_MAP, KEPT_AT)));
        signature = Signature.of("vitro_cell", parameters);
        for (Plane plane : plan.layout().planes()) {
            now.add(new Variable(plane.name() + "_now", plane.element().global()));
            next.add(new Variable(plane.name() + "_next", plane.element().global()));
        }
    }

    /** The axes from this one on. */
    List<Variables.Axis> axes(int first) {
        List<Variables.Axis> axes = new ArrayList<>();
        for (int axis = first; axis < rank; axis++) {
            axes.add(Variables.axis(axis));
        }
        return axes;
    }

    /** A kernel that sees the planes as they are after so many of the step's behaviours. */
    void kernel(String comment, String name, int sectionsDone, Runnable body) {
        kernel(comment, name, signature, sectionsDone, body);
    }

    void kernel(String comment, String name, Signature parameters, int sectionsDone, Runnable body) {
        library.unit().comment(comment);
        library.unit().kernel(name, parameters, plan.schedule().groupSize(), () -> {
            List<CExpr> origin = new ArrayList<>();
            axes(0).forEach(axis -> origin.add(axis.origin));
            code.let(
                    corner,
                    distance(origin, plan.layout()::pitch)
                            .plus(origin.get(0).shiftRight(shift))
                            .negated());
            code.let(
                    cellCorner,
                    distance(origin, plan.layout()::cellPitch)
                            .plus(origin.get(0))
                            .negated());
            declarePlanes(sectionsDone);
            body.run();
        });
    }

    void declarePlanes(int sectionsDone) {
        Layout layout = plan.layout();
        library.uniforms().declare(code);
        code.let(CROWDED, crowdedFlag());
        for (Plane plane : layout.planes()) {
            long even = layout.offset(plane, 0, sectionsDone);
            long odd = layout.offset(plane, 1, sectionsDone);
            declarePlane(now(plane), even, odd);
            declarePlane(next(plane), layout.otherOffset(plane, even), layout.otherOffset(plane, odd));
        }
    }

    private void declarePlane(Variable plane, long even, long odd) {
        code.let(
                plane,
                GRID.plus(even == odd ? C.of(even) : PARITY.select(C.of(odd), C.of(even)))
                        .to(plane.type()));
    }

    /** Where {@link Variables#CROWDED} lies, before the first plane. */
    static CExpr crowdedFlag() {
        return GRID.to(INT.global()).at(0);
    }

    /** The copy of a plane that holds its values. */
    Variable now(Plane plane) {
        return now.get(plane.number());
    }

    /** The copy that takes its new ones. */
    Variable next(Plane plane) {
        return next.get(plane.number());
    }

    /** A pointer to the element of a row that is at position 0 along the first axis. */
    CExpr rowNow(Plane plane, List<CExpr> position) {
        return now(plane).plus(row(plane, position));
    }

    CExpr rowNext(Plane plane, List<CExpr> position) {
        return next(plane).plus(row(plane, position));
    }

    /** The index of a cell in an array plane. */
    CExpr cell(List<CExpr> position) {
        return cellCorner.plus(distance(position, plan.layout()::cellPitch).plus(position.get(0)));
    }

    CExpr cellCorner() {
        return cellCorner;
    }

    /** The position at an offset from the body's first cell. */
    static List<CExpr> position(List<Integer> offset) {
        List<CExpr> position = new ArrayList<>();
        offset.forEach(
                along -> position.add(Variables.axis(position.size()).position.plus(along)));
        return position;
    }

    private CExpr row(Plane plane, List<CExpr> position) {
        return plane.representation().shift() == shift
                ? corner.plus(distance(position, plan.layout()::pitch))
                : cellCorner.plus(distance(position, plan.layout()::cellPitch));
    }

    /** Along the second and later axes. */
    private CExpr distance(List<CExpr> position, IntToLongFunction pitch) {
        List<CExpr> terms = new ArrayList<>();
        for (int axis = 1; axis < rank; axis++) {
            terms.add(position.get(axis).times(C.of(pitch.applyAsLong(axis))));
        }
        return C.join(Operator.ADD, terms);
    }

    /** Gives each worker every so-manyth tile. Tiles start along the first axis at a multiple of the alignment. */
    void eachTile(CExpr worker, CExpr workers, int alignment, Runnable body) {
        Variable tile = new Variable("tile", LONG);
        code.count(tile, worker, countTiles(alignment), workers, () -> {
            boundTile(tile);
            body.run();
        });
    }

    /** Declares the tiles along each axis, and gives their product. */
    CExpr countTiles(int alignment) {
        code.let(FIRST_X, Variables.axis(0).start.bitAnd(-alignment));
        List<CExpr> counts = new ArrayList<>();
        for (Variables.Axis axis : axes(0)) {
            code.let(
                    axis.tiles,
                    axis.end
                            .minus(counts.isEmpty() ? FIRST_X : axis.start)
                            .minus(1)
                            .dividedBy(axis.tile)
                            .plus(1));
            counts.add(counts.isEmpty() ? axis.tiles.to(LONG) : axis.tiles);
        }
        return C.join(Operator.MULTIPLY, counts);
    }

    /** Declares the bounds of the tile with this number. */
    void boundTile(CExpr tile) {
        Variables.Axis x = Variables.axis(0);
        code.let(BASE_X, FIRST_X.plus(tile.modulo(x.tiles).times(x.tile)));
        code.let(x.lo, C.max(BASE_X, x.start));
        code.let(x.hi, BASE_X.plus(C.min(x.tile, x.end.minus(BASE_X))));
        CExpr rest = tile.dividedBy(x.tiles);
        for (Variables.Axis axis : axes(1)) {
            code.let(axis.lo, axis.start.plus(rest.modulo(axis.tiles).times(axis.tile)));
            code.let(axis.hi, axis.lo.plus(C.min(axis.tile, axis.end.minus(axis.lo))));
            rest = rest.dividedBy(axis.tiles);
        }
    }

    /** Nests a loop for each axis from {@code outermost} down to {@code innermost}. */
    static void nest(int outermost, int innermost, BiConsumer<Integer, Runnable> loop, Runnable body) {
        if (outermost < innermost) {
            body.run();
        } else {
            loop.accept(outermost, () -> nest(outermost - 1, innermost, loop, body));
        }
    }

    /** For a kernel that makes no time steps of its own. */
    void declareOneStep(int section) {
        code.let(STEP, C.of(0));
        code.let(T, NOW);
        declareStage(section);
    }

    /** Of a section or, with -1, of the observers. */
    void declareStage(int section) {
        code.let(STAGE, ORDER.plus(STEP.times(CaosKernels.stagesPerStep(plan))).plus(section + 1));
    }
}
