package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BASE_X;
import static dev.vitro.kernels.caos.emit.Variables.CROWDED;
import static dev.vitro.kernels.caos.emit.Variables.I;
import static dev.vitro.kernels.caos.emit.Variables.NOW;
import static dev.vitro.kernels.caos.emit.Variables.SPARE;
import static dev.vitro.kernels.caos.emit.Variables.STEP;
import static dev.vitro.kernels.caos.emit.Variables.STEPS;
import static dev.vitro.kernels.caos.emit.Variables.STEPS_LEFT;
import static dev.vitro.kernels.caos.emit.Variables.T;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UCHAR;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Interior;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Repeats;
import dev.vitro.kernels.caos.plan.Rings;
import dev.vitro.kernels.caos.plan.Tiling;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Function;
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
    /** The elements of a row that the tile answers for, and those that a stage sweeps. */
    static final Variable FIRST_I = new Variable("first_i", LONG);

    static final Variable END_I = new Variable("end_i", LONG);
    static final Variable FROM_I = new Variable("from_i", LONG);

    private static final Variable TO_I = new Variable("to_i", LONG);
    private static final Variable FRONT = new Variable("front", INT);
    private static final Variable RINGS = new Variable("rings", UCHAR.global());

    private final GridFrame frame;
    private final Block code;
    private final Plan plan;
    private final Pass pass;
    private final Tiling tiling;
    private final Optional<Rings> rings;
    private final Totals totals;
    private final int last;

    /** The code for each vector of so many cells along some rows, and what must run before the first. */
    private record Vectors(Block start, Block each, int cells) {}

    /** It fuses steps if it has rings. */
    SweepKernel(GridFrame frame, Pass pass, Optional<Rings> rings) {
        this.frame = frame;
        this.pass = pass;
        this.rings = rings;
        code = frame.code;
        plan = frame.plan;
        tiling = plan.schedule().tiling();
        totals = new Totals(frame, plan.fusedMeasures(), plan.schedule().steps(), tiling.rows());
        last = frame.rank - 1;
    }

    Totals totals() {
        return totals;
    }

    void write() {
        frame.kernel("The behaviour, swept by a CPU.", pass.kernel(), pass.first(), () -> {
            totals.declare();
            rings.ifPresent(own -> code.let(RINGS, SPARE.plus(C.GLOBAL_ID.times(C.of(own.bytes())))));
            frame.eachTile(C.GLOBAL_ID, C.GLOBAL_SIZE, plan.tileAlignment(), this::tile);
            totals.publishRequested();
        });
    }

    /** Sweeps a tile with the pass's one section, as part of a step that the caller makes. */
    void sweepOnce() {
        eachFront(C.of(0), () -> stage(0));
    }

    private void tile() {
        int firstReach = pass.sections().get(0).flow().reach(last);
        CExpr lead = STEPS.times(pass.reach(last))
                .minus(firstReach)
                .times(2)
                .plus(tiling.rows(last) - 1)
                .bitAnd(-tiling.rows(last));
        eachFront(
                lead,
                () -> code.count(STEP, C.of(0), STEPS, () -> {
                    code.let(T, NOW.plus(STEP));
                    code.let(STEPS_LEFT, STEPS.minus(1).minus(STEP));
                    for (int section = 0; section < pass.sections().size(); section++) {
                        stage(section);
                    }
                }));
    }

    private void eachFront(CExpr lead, Runnable stages) {
        code.let(FIRST_I, BASE_X.shiftRight(frame.shift));
        code.let(END_I, elements(Variables.axis(0).hi));
        code.count(
                FRONT, Variables.axis(last).lo.minus(lead), Variables.axis(last).hi, C.of(tiling.rows(last)), stages);
    }

    /** How far beyond the tile the stages after a section of the present step still read. */
    private CExpr margin(int section, int axis) {
        int later =
                new Pass(0, pass.sections().subList(section + 1, pass.sections().size())).reach(axis);
        return STEPS_LEFT.times(pass.reach(axis)).plus(later);
    }

    private CExpr elements(CExpr cells) {
        return cells.plus((1 << frame.shift) - 1).shiftRight(frame.shift);
    }

    private void stage(int number) {
        Flow flow = pass.sections().get(number).flow();
        Evaluation evaluation = Evaluation.of(plan, flow, lanes(flow));
        code.comment("Section " + (pass.first() + number + 1) + ".");
        code.scope(() -> {
            frame.declareStage(pass.first() + number);
            // Whole vectors keep the stores of arrays aligned; a circuit's words are too few to spare.
            CExpr from = FIRST_I.minus(
                    frame.shift == 0
                            ? margin(number, 0).plus(evaluation.cells() - 1).bitAnd(-evaluation.cells())
                            : elements(margin(number, 0)));
            CExpr to = END_I.plus(elements(margin(number, 0)));
            boolean wraps = plan.shape().isCyclic(0);
            code.let(FROM_I, wraps ? from : C.max(from, C.of(0)));
            code.let(
                    TO_I,
                    wraps
                            ? to
                            : C.min(
                                    to,
                                    C.of(tiling.representation()
                                            .elements(plan.shape().extent(0)))));
            code.let(Variables.axis(last).position, FRONT.plus(margin(number, last)));
            sweepFront(number, evaluation);
        });
    }

    /**
     * Sweeps what a section has at the present front. A total that rounds takes a row's whole slice at a time, since
     * the order of the slices does not depend on which of them are swept together. The others could overflow by then.
     */
    private void sweepFront(int number, Evaluation evaluation) {
        // Only a step's first section reduces the state that it reads.
        List<Evaluation> observers = new ArrayList<>();
        for (Measure measure : pass.first() + number == 0 ? plan.fusedMeasures() : List.<Measure>of()) {
            observers.add(Evaluation.of(plan, measure.flow(), evaluation.lanes()));
        }
        BiConsumer<Integer, Runnable> loop = (axis, inner) -> rowsAlong(axis, margin(number, axis), inner);
        Runnable rows = () -> {
            accumulate(observers, fold -> !fold.rounds(), () -> update(number, evaluation, observers));
            finishRows(number);
        };
        Runnable slices = () -> GridFrame.nest(tiling.rowAxis() - 1, 1, loop, rows);
        GridFrame.nest(last, tiling.rowAxis(), loop, () -> accumulate(observers, Fold::rounds, slices));
    }

    private void rowsAlong(int number, CExpr margin, Runnable body) {
        Variables.Axis axis = Variables.axis(number);
        boolean wraps = plan.shape().isCyclic(number);
        int boundary = plan.boundary(number);
        CExpr from = code.let(
                axis.named("from"), wraps ? axis.lo.minus(margin) : C.max(axis.lo.minus(margin), C.of(-boundary)));
        CExpr to = code.let(
                axis.named("to"),
                wraps
                        ? axis.hi.plus(margin)
                        : C.min(axis.hi.plus(margin), C.of(plan.shape().extent(number) + boundary)));
        if (number == last) {
            code.when(axis.position.plus(tiling.rows(number)).gt(from).and(axis.position.lt(to)), body);
        } else {
            code.count(axis.position, from, to, C.of(tiling.rows(number)), body);
        }
    }

    /** Keeps accumulators for some of the folds while a sweep lasts. */
    private void accumulate(List<Evaluation> observers, Predicate<Fold> chosen, Runnable sweep) {
        for (int i = 0; i < observers.size(); i++) {
            totals.open(i, observers.get(i), chosen);
        }
        sweep.run();
        IntStream.range(0, observers.size())
                .forEach(i -> code.when(totals.isRequested(i), () -> totals.close(i, chosen)));
    }

    private void update(int number, Evaluation evaluation, List<Evaluation> observers) {
        Section section = pass.sections().get(number);
        RowPointers pointers = new RowPointers(
                tiling,
                I,
                (plane, position) -> source(number, plane, position),
                (plane, position) -> target(number, plane, position));
        Function<Evaluation, Vectors> vectors = own -> vectors(number, own, observers, pointers);
        Vectors anywhere = vectors.apply(evaluation);
        Optional<Interior> interior = frame.shift == 0 ? Interior.of(section.flow(), plan.shape()) : Optional.empty();
        Optional<Vectors> inside =
                interior.map(own -> vectors.apply(new LaneEvaluation(own.flow(), evaluation.lanes())));
        code.add(pointers.declarations());
        code.let(I, FROM_I);
        Runnable loop = () -> {
            if (interior.isEmpty()) {
                sweep(anywhere, TO_I);
                return;
            }
            // The edges' code stands once: it runs up to the interior, and then on from it.
            Range along = interior.get().positions().get(0);
            CExpr first = along == null ? FROM_I : C.of(along.lo());
            CExpr end = along == null ? TO_I : C.min(TO_I, C.of(along.hi() + 2 - evaluation.cells()));
            Variable edge = code.let("edge", rowsLieIn(interior.get()).select(C.min(TO_I, first), TO_I));
            code.whileTrue(I.lt(TO_I), () -> {
                code.when(I.lt(edge), () -> sweep(anywhere, edge));
                code.when(I.lt(end), () -> sweep(inside.get(), end));
                code.store(edge, TO_I);
            });
        };
        if (section.flow().loads().stream()
                .anyMatch(load -> plan.binning().splitFields().contains(load.field()))) {
            // In the other copy of the loop, the compiler knows that counts are bytes.
            code.branch(CROWDED, loop, loop);
        } else {
            loop.run();
        }
    }

    private Vectors vectors(int number, Evaluation evaluation, List<Evaluation> observers, RowPointers pointers) {
        Optional<Pass> overlapping = rings.map(any -> pass);
        Body body = new Body(frame.library, pointers, overlapping);
        if (number == 0) {
            prefetchRows(body);
        }
        Variables.Axis x = Variables.axis(0);
        for (int i = 0; i < observers.size(); i++) {
            Body observer = new Body(frame.library, pointers, overlapping);
            for (int row = 0; row < tiling.rows(); row++) {
                totals.accumulate(observer, row, i, observers.get(i));
            }
            body.code.when(
                    totals.isRequested(i)
                            .and(X.plus(evaluation.cells()).gt(x.lo))
                            .and(X.lt(x.hi)),
                    () -> body.code.add(observer.code));
        }
        Body start = new Body(frame.library, pointers, overlapping);
        List<Integer> fields = pass.sections().get(number).fields();
        if (evaluation instanceof LaneEvaluation lanes && frame.shift == 0) {
            lanes.update(body, SlidingValues.of(lanes, start, body), fields);
        } else {
            evaluation.update(body, tiling.rows(), fields);
        }
        return new Vectors(start.code, body.code, evaluation.cells());
    }

    private void sweep(Vectors vectors, CExpr end) {
        code.add(vectors.start);
        code.whileTrue(I.lt(end), () -> {
            code.let(X, I.times(1 << frame.shift));
            code.add(vectors.each);
            code.update(I, Operator.ADD, C.of(vectors.cells >> frame.shift));
        });
    }

    private CExpr rowsLieIn(Interior interior) {
        List<CExpr> tests = new ArrayList<>();
        interior.positions().forEach((axis, range) -> {
            if (axis > 0) {
                CExpr position = Variables.axis(axis).position;
                tests.add(position.ge(range.lo()).and(position.lt(range.hi() + 2 - tiling.rows(axis))));
            }
        });
        return C.join(Operator.AND, tests);
    }

    /**
     * Prefetches the grid's rows that the next front reads, which the steps of this one share out. A tile's rows are too
     * short for the processor to see them coming.
     */
    private void prefetchRows(Body body) {
        int steps = plan.schedule().fusedSteps();
        for (int share = 0; steps > 1 && frame.shift == 0 && share * steps < tiling.rows(); share++) {
            List<CExpr> position = GridFrame.position(tiling.offsetOfRow(0));
            position.set(last, FRONT.plus(tiling.rows(last)).plus(STEPS.times(pass.reach(last))));
            position.set(
                    tiling.rowAxis(),
                    position.get(tiling.rowAxis())
                            .plus(STEP.plus(STEPS.times(share)).modulo(tiling.rows())));
            for (Plane plane : plan.layout().planes()) {
                body.code.call(
                        "PREFETCH",
                        code.let(plane.name() + "_ahead", frame.rowNow(plane, position))
                                .at(I));
            }
        }
    }

    /** Several registers for a typical value hide the latency of its arithmetic, if the results leave room for them. */
    private int lanes(Flow flow) {
        // What a rolled loop looks up in each turn serves all the lanes, whose chains of additions overlap.
        if (flow.uses(Op.Draw.class) || flow.uses(Op.Datum.class) && flow.uses(Op.Variable.class)) {
            return Layout.LANES;
        }
        double bytes = flow.nodes().stream()
                .filter(node -> !node.isConstant() && node.type() != Type.Basic.BOOL)
                .mapToInt(node -> node.narrowest().bytes())
                .average()
                .orElse(1);
        int registers = flow.results().size() > 2 || flow.results().size() > 1 && tiling.rows() > 1 ? 2 : 4;
        if (flow.results().size() > 2 && tiling.rows() > 2 && new Repeats(flow).liesAlong(0)) {
            // The values that slide take registers too.
            registers = 1;
        }
        return Math.max(2, Math.min(Layout.LANES, Integer.highestOneBit((int)
                (registers * plan.words() * Integer.BYTES / bytes))));
    }

    private CExpr source(int section, Plane plane, List<CExpr> position) {
        int earlier = pass.lastWriter(plane.field(), section);
        if (earlier >= 0) {
            return ring(earlier, plane, STEP, position);
        }
        return rings.isPresent() && pass.writes(plane.field())
                ? STEP.eq(0)
                        .select(
                                frame.rowNow(plane, position),
                                ring(
                                        pass.lastWriter(
                                                plane.field(), pass.sections().size()),
                                        plane,
                                        STEP.complement(),
                                        position))
                : frame.rowNow(plane, position);
    }

    private CExpr target(int section, Plane plane, List<CExpr> position) {
        if (rings.isEmpty()) {
            return frame.rowNext(plane, position);
        }
        CExpr ring = ring(section, plane, STEP, position);
        return section + 1 < pass.sections().size()
                ? ring
                : STEPS_LEFT.eq(0).select(frame.rowNext(plane, position), ring);
    }

    private CExpr ring(int section, Plane plane, CExpr step, List<CExpr> position) {
        Rings own = rings.orElseThrow();
        // The multiple of every ring's length keeps a position in a halo from being negative.
        CExpr index = position.get(last)
                .plus(C.literal(UINT, 1 << 30))
                .modulo(own.slices())
                .times(C.of(own.pitch(last)));
        for (int axis = 1; axis < last; axis++) {
            index = index.plus(position.get(axis)
                    .minus(Variables.axis(axis).lo)
                    .plus(own.before(axis))
                    .times(C.of(own.pitch(axis))));
        }
        return RINGS.plus(C.of(own.offset(section, plane)))
                .to(plane.element().global())
                .plus(step.bitAnd(1).times(C.of(own.elements())))
                .plus(index.plus(own.before(0)).minus(FIRST_I));
    }

    private void finishRows(int section) {
        int sections = pass.sections().size();
        for (int field : pass.sections().get(section).fields()) {
            boolean handsOn = section + 1 < sections && pass.lastWriter(field, sections) == section;
            for (Plane plane : plan.layout().planesOf(field)) {
                new BoundaryRepair(frame, plane).write((same, position) -> target(section, plane, position), handsOn);
            }
        }
    }
}
