package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.SPARE;
import static dev.vitro.kernels.caos.emit.Variables.STEPS_LEFT;
import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.kernels.caos.graph.GlobalUpdate;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Step;
import dev.vitro.kernels.caos.plan.Transfer;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * Writes one CPU kernel for many steps of a grid that fits the caches, where a launch would cost more than a step and
 * the margins of fused steps would be a large share of the work. The grid is cut into a band for each thread along its
 * last axis. For each section, a thread sweeps its band, copies its cells to the halos that wrap around to them, and
 * waits for the other bands.
 */
record LockstepKernel(GridFrame frame, Step.Launch launch) {
    private static final Variable COUNTERS = new Variable("counters", INT.global());
    private static final Variable BANDS = new Variable("bands", INT);

    void write() {
        Plan plan = frame.plan;
        Block code = frame.code;
        List<SweepKernel> sweeps = new ArrayList<>();
        launch.passes().forEach(pass -> sweeps.add(new SweepKernel(frame, pass, Optional.empty())));
        Totals totals = sweeps.get(0).totals();
        LockstepLoop loop = new LockstepLoop(frame, COUNTERS, BANDS);
        frame.kernel("The behaviour, in bands that a CPU's threads step together.", launch.kernel(), 0, () -> {
            totals.declare();
            code.let(COUNTERS, SPARE.to(COUNTERS.type()));
            code.let(BANDS, frame.countTiles(plan.tileAlignment()));
            code.let(STEPS_LEFT, C.of(0));
            loop.eachStep(() -> {
                for (int i = 0; i < sweeps.size(); i++) {
                    Pass pass = launch.passes().get(i);
                    if (pass.sections().get(0).global().orElse(null) instanceof GlobalUpdate.Assignment update) {
                        new GlobalPhases(frame, loop)
                                .write(
                                        pass,
                                        update,
                                        pass.first() == 0 ? band -> observe(loop, totals, band) : band -> {});
                    } else {
                        phase(loop, pass, sweeps.get(i));
                    }
                }
            });
            if (!plan.fusesRoundedTotals()) {
                totals.publishRequested();
            }
        });
    }

    private void phase(LockstepLoop loop, Pass pass, SweepKernel sweep) {
        loop.phase(pass.first(), band -> {
            frame.boundTile(band);
            sweep.sweepOnce();
            if (pass.first() == 0) {
                endObserving(loop, sweep.totals(), band);
            }
            wrap(pass);
        });
    }

    /** What a first section of the cells would reduce on its way. */
    private void observe(LockstepLoop loop, Totals totals, Variable band) {
        List<Measure> measures = frame.plan.fusedMeasures();
        IntStream.range(0, measures.size())
                .filter(i -> !measures.get(i).folds().isEmpty())
                .forEach(i -> frame.code.when(
                        totals.isRequested(i), () -> new CellKernels(frame).reduceRows(totals, i, measures.get(i))));
        endObserving(loop, totals, band);
    }

    private void endObserving(LockstepLoop loop, Totals totals, Variable band) {
        if (frame.plan.fusesRoundedTotals()) {
            totals.publishBand(BANDS, band);
        }
        new GlobalPhases(frame, loop).keepGlobals(band);
    }

    private void wrap(Pass pass) {
        Plan plan = frame.plan;
        for (int axis = 0; axis < frame.rank; axis++) {
            for (Transfer transfer : Transfer.along(axis, plan.partition(), plan.boundary(axis), plan.boundary(axis))) {
                for (Plane plane : plan.layout().planes()) {
                    for (Transfer.Run run : pass.writes(plane.field()) ? transfer.runs() : List.<Transfer.Run>of()) {
                        copy(plane, axis, run);
                    }
                }
            }
        }
    }

    /** Copies those of a run's cells that lie in the band. */
    private void copy(Plane plane, int axis, Transfer.Run run) {
        Layout layout = frame.plan.layout();
        int last = frame.rank - 1;
        Variables.Axis band = Variables.axis(last);
        long slice = layout.sliceBits(plane, axis);
        int origin = layout.origin(axis, 0);
        CExpr copy = frame.next(plane);
        if (axis < last) {
            CExpr pitch = C.of(layout.sliceBits(plane, axis + 1));
            UnaryOperator<CExpr> row = position ->
                    position.minus(layout.origin(last, 0)).times(C.of(layout.pitch(last) / layout.pitch(axis + 1)));
            frame.code.call(
                    "vitro_copy_runs",
                    copy,
                    copy,
                    C.of((run.source() - origin) * slice),
                    pitch,
                    C.of((run.target() - origin) * slice),
                    pitch,
                    C.of(run.length() * slice),
                    row.apply(band.lo),
                    row.apply(band.hi));
            return;
        }
        CExpr from = C.max(band.lo, C.of(run.source()));
        CExpr count =
                C.max(C.of(0), C.min(band.hi, C.of(run.source() + run.length())).minus(from));
        frame.code.call(
                "vitro_copy_runs",
                copy,
                copy,
                from.minus(origin).times(C.of(slice)),
                C.of(0),
                from.plus(run.target() - run.source() - origin).times(C.of(slice)),
                C.of(0),
                count.times(C.of(slice)),
                C.of(0),
                C.of(1));
    }
}
