package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.NOW;
import static dev.vitro.kernels.caos.emit.Variables.PARITY;
import static dev.vitro.kernels.caos.emit.Variables.STEP;
import static dev.vitro.kernels.caos.emit.Variables.STEPS;
import static dev.vitro.kernels.caos.emit.Variables.T;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.function.Consumer;

/** Writes the time steps of a launch whose threads wait for each other after each phase, on counters that start at 0. */
record LockstepLoop(GridFrame frame, CExpr counters, CExpr bands) {
    private static final Variable PHASE = new Variable("phase", INT);

    void eachStep(Runnable phases) {
        Block code = frame.code;
        frame.library.include("lockstep", 1);
        code.let(PHASE, C.of(0));
        code.count(STEP, C.of(0), STEPS, () -> {
            code.let(T, NOW.plus(STEP));
            phases.run();
            code.update(PARITY, Operator.BIT_XOR, C.of(1));
        });
    }

    /** Has one thread work on each band, with the planes as they are after so many behaviours. */
    void phase(int sectionsDone, Consumer<Variable> work) {
        Block code = frame.code;
        code.count("turn", C.of(0), bands, turn -> {
            Variable band = code.let("band", C.GLOBAL_ID.to(INT).plus(turn).modulo(bands));
            code.when(C.call(BOOL, "vitro_claim", counters, band, PHASE), () -> {
                frame.declarePlanes(sectionsDone);
                work.accept(band);
                code.call("vitro_done", counters, band, PHASE);
            });
        });
        code.call("vitro_await", counters, bands, PHASE.incremented());
    }
}
