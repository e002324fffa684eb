package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Transfer;
import java.util.List;

/**
 * Writes one CPU kernel for many steps of a grid that fits the caches, where a launch would cost more than a step and
 * the margins of fused steps would be a large share of the work. The grid is cut into a band for each thread along its
 * last axis. For each section, a thread sweeps its band, copies its cells to the halos that wrap around to them, and
 * waits for the other bands.
 */
record LockstepKernel(Frame frame) {
    void write() {
        Plan plan = frame.plan();
        Code code = frame.code();
        Totals totals = new Totals(frame.library(), plan.fusedMeasures());
        frame.kernel(
                "The behaviour, in bands that a CPU's threads step together.",
                plan.passes().get(0).kernel(),
                0,
                () -> {
                    totals.declare(code, plan.schedule().steps());
                    code.line("global int* const counters = (global int*)spare;");
                    code.line("const int bands = " + frame.countTiles(plan.tileAlignment()) + ";");
                    code.block("for (int step = 0, phase = 0; step < steps; step++, parity ^= 1)", () -> {
                        code.line("const int t = now + step, steps_left = 0;");
                        plan.passes().forEach(pass -> phase(pass, totals));
                    });
                    if (!plan.fusesRoundedTotals()) {
                        totals.publishProbed(code);
                    }
                });
    }

    private void phase(Pass pass, Totals totals) {
        Code code = frame.code();
        code.block("for (int turn = 0; turn < bands; turn++)", () -> {
            code.line("const int tile = ((int)get_global_id(0) + turn) % bands;");
            code.block("if (vitro_claim(counters, tile, phase))", () -> {
                frame.declarePlanes(pass.first());
                frame.boundTile();
                new SweepKernel(frame, pass).sweepOnce();
                if (pass.first() == 0 && frame.plan().fusesRoundedTotals()) {
                    totals.publishBand(code);
                }
                wrap(pass);
                code.line("vitro_done(counters, tile, phase);");
            });
        });
        code.line("vitro_await(counters, bands, phase++);");
    }

    private void wrap(Pass pass) {
        Plan plan = frame.plan();
        for (int axis = 0; axis < frame.rank(); axis++) {
            for (Transfer transfer : Transfer.along(axis, plan.partition(), plan.boundary(axis), plan.boundary(axis))) {
                for (Plane plane : plan.layout().planes()) {
                    for (Transfer.Run run : pass.writes(plane.field()) ? transfer.runs() : List.<Transfer.Run>of()) {
                        frame.code().line(copy(plane, axis, run));
                    }
                }
            }
        }
    }

    /** Copies those of a run's cells that lie in the band. */
    private String copy(Plane plane, int axis, Transfer.Run run) {
        Layout layout = frame.plan().layout();
        int last = frame.rank() - 1;
        long slice = layout.sliceBits(plane, axis);
        long pitch = layout.sliceBits(plane, axis + 1);
        int origin = layout.origin(axis, 0);
        String call = "vitro_copy_runs(" + plane.name() + "_next, " + plane.name() + "_next, ";
        if (axis < last) {
            String rows = " + " + -layout.origin(last, 0) + ") * " + layout.pitch(last) / layout.pitch(axis + 1) + "L";
            return call + (run.source() - origin) * slice + "L, " + pitch + "L, " + (run.target() - origin) * slice
                    + "L, " + pitch + "L, " + run.length() * slice + "L, "
                    + ("(lo_#" + rows + ", (hi_#" + rows + ");").replace("#", Syntax.axis(last));
        }
        String from = "MAX(lo_#, " + run.source() + ")";
        String count = "MAX(0, MIN(hi_#, " + (run.source() + run.length()) + ") - " + from + ")";
        return call
                + ("(" + Syntax.plus(from, -origin) + ") * " + slice + "L, 0, ("
                                + Syntax.plus(from, run.target() - run.source() - origin) + ") * " + slice + "L, 0, "
                                + count + " * " + slice + "L, 0, 1);")
                        .replace("#", Syntax.axis(last));
    }
}
