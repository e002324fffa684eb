package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.SPARE;
import static dev.vitro.kernels.caos.emit.Variables.STEP;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.GlobalUpdate;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.plan.LockstepScratch;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Variable;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Writes a global section as phases of a lockstep launch, one for each of its reductions. The thread that ends the last
 * band folds all the bands' totals and runs the section's code, which so costs no wait of its own.
 */
record GlobalPhases(GridFrame frame, LockstepLoop loop) {
    /** @param first what a thread does on its band before anything else */
    void write(Pass pass, GlobalUpdate.Assignment update, Consumer<Variable> first) {
        List<GlobalUpdate.Reduced> reductions = update.reductions();
        for (int i = 0; i < Math.max(1, reductions.size()); i++) {
            Optional<GlobalUpdate.Reduced> reduced = reductions.stream().skip(i).findFirst();
            boolean isFirst = i == 0;
            boolean isLast = i + 1 >= reductions.size();
            loop.phase(pass.first(), band -> {
                frame.boundTile(band);
                frame.declareStage(pass.first());
                if (isFirst) {
                    first.accept(band);
                }
                reduced.ifPresent(own -> reduce(own.measure(), band));
                frame.code.when(C.call(BOOL, "vitro_arrives_last", loop.counters(), loop.bands()), () -> {
                    reduced.ifPresent(this::fold);
                    if (isLast) {
                        frame.library.uniforms().declare(frame.code);
                        new GlobalCode(frame, pass.sections().get(0).flow(), update).write();
                    }
                });
            });
        }
    }

    /** Has the first band keep the globals as they are at the start of the time step. */
    void keepGlobals(Variable band) {
        LockstepScratch scratch = LockstepScratch.of(frame.plan);
        if (scratch.globals() > 0) {
            CExpr kept = word(STEP.times(scratch.globals()).plus(scratch.firstGlobal()));
            frame.code.when(
                    band.eq(0),
                    () -> frame.code.count(
                            "slot",
                            C.of(0),
                            C.of(scratch.globals()),
                            slot -> frame.code.store(kept.at(slot), Uniforms.place(slot))));
        }
    }

    private void reduce(Measure measure, Variable band) {
        Totals totals = new Totals(frame, List.of(measure), 1, 1);
        totals.reduceTo(totalsOf(band), () -> new CellKernels(frame).reduceRows(totals, 0, measure));
    }

    private void fold(GlobalUpdate.Reduced reduced) {
        List<Fold> folds = reduced.measure().folds();
        for (int i = 0; i < folds.size(); i++) {
            int number = i;
            CExpr total = Uniforms.place(C.of(reduced.firstSlot() + i));
            frame.code.store(total, totalsOf(C.of(0)).at(i));
            frame.code.count(
                    "other",
                    C.of(1),
                    loop.bands(),
                    band -> frame.code.store(
                            total,
                            C.call(
                                    ULONG,
                                    "vitro_fold",
                                    C.of(folds.get(number).ordinal()),
                                    total,
                                    totalsOf(band).at(number))));
        }
    }

    private CExpr totalsOf(CExpr band) {
        LockstepScratch scratch = LockstepScratch.of(frame.plan);
        return word(band.times(scratch.totals()).plus(scratch.firstTotal()));
    }

    private static CExpr word(CExpr number) {
        return SPARE.to(ULONG.global()).plus(number);
    }
}
