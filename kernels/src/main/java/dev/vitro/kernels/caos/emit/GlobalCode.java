package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.DRAWER;
import static dev.vitro.kernels.caos.emit.Variables.I;

import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.GlobalUpdate;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import java.util.List;

/** Writes what a global section does with its totals, for one work item to run. */
record GlobalCode(GridFrame frame, Flow flow, GlobalUpdate.Assignment update) {
    /** Of the behaviour with this number, or with -1 of an init. */
    void kernel(String name, int section) {
        frame.kernel("A global section.", name, 0, () -> {
            frame.declareOneStep(section);
            frame.code.when(C.GLOBAL_ID.eq(0), this::write);
        });
    }

    void write() {
        frame.axes(0).forEach(axis -> frame.code.let(axis.position, C.of(CaosKernels.NO_CELL)));
        frame.code.let(DRAWER, C.of(0));
        Body body = new Body(
                frame.library, new RowPointers(frame.plan.schedule().tiling(), I, frame::rowNow, frame::rowNow));
        LaneValues values = new LaneEvaluation(flow, 1).evaluate(body, 0);
        // An element that is read at a computed index must be read before any is assigned.
        List<CExpr> results = flow.results().stream().map(values::scalar).toList();
        for (int i = 0; i < results.size(); i++) {
            body.code.store(Uniforms.place(C.of(update.slots().get(i))), Totals.toBits(results.get(i)));
        }
        frame.code.add(body.code);
    }
}
