package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.CELL;
import static dev.vitro.kernels.caos.emit.Variables.COUNT;
import static dev.vitro.kernels.caos.emit.Variables.SELF;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;

/**
 * Links the rings of one slice of a block, where counts tell whether an agent is the first on its cell. Nothing reads a ring's
 * head, so the agents are chained in a hash table that fits the cache instead. The few that are not first are noted without a
 * branch, and later look down their chains for a cellmate, which they find before any entry of an earlier time step.
 */
final class RingLinker {
    private static final int BATCH = 64;
    private static final int FEWEST_BUCKETS = 1 << 12;

    private static final Variable BUCKETS = new Variable("buckets", INT.global());
    private static final Variable BITS = new Variable("bits", INT);
    private static final Variable LATER = new Variable("later", INT.array(BATCH));
    private static final Variable WAITING = new Variable("waiting", INT);

    private final AgentFrame frame;
    private final Symbol.Kind kind;
    private final Block code;
    private final Variables.Table table;

    RingLinker(AgentFrame frame, Symbol.Kind kind) {
        this.frame = frame;
        this.kind = kind;
        code = frame.code;
        table = Variables.table(kind);
    }

    /** The table takes part of the slice's share of the heads. */
    void declare(CExpr heads, CExpr slice, CExpr slices) {
        Variable share = code.let(
                "cells", C.of(frame.plan.layout().cellPitch(frame.grid.rank)).dividedBy(slices));
        Variable wanted = code.let("wanted", C.max(C.of((long) FEWEST_BUCKETS), COUNT.dividedBy(slices)));
        code.let(BUCKETS, heads.plus(slice.times(share)));
        code.let(BITS, C.of(0));
        code.whileTrue(C.of(2L).shiftLeft(BITS).le(C.min(share, wanted)), () -> code.evaluate(BITS.incremented()));
        code.declare(LATER);
        code.let(WAITING, C.of(0));
    }

    /** For the present agent, before it is counted. */
    void arrive(CExpr isOccupied) {
        // Neighbours get neighbouring buckets, and a column of the grid gets many.
        CExpr bucket = CELL.plus(CELL.shiftRight(BITS).times(37))
                .bitAnd(C.of(1L).shiftLeft(BITS).minus(1));
        code.store(table.earlier(SELF), C.call(INT, "vitro_swap", BUCKETS.plus(bucket), table.epoch.plus(SELF)));
        code.store(table.next(SELF), SELF);
        code.store(LATER.at(WAITING), SELF);
        code.update(WAITING, Operator.ADD, isOccupied);
        code.when(WAITING.eq(BATCH), this::join);
    }

    /** Puts those that are waiting into their cellmates' rings. */
    void join() {
        code.count("i", C.of(0), WAITING, i -> {
            Variable row = code.let("row", LATER.at(i).to(LONG));
            Variable other =
                    code.let("other", table.earlier(row).minus(table.epoch).to(LONG));
            List<CExpr> differences = new ArrayList<>();
            for (int axis = 0; axis < frame.program.rank(); axis++) {
                differences.add(frame.position(kind, row)
                        .get(axis)
                        .bitXor(frame.position(kind, other).get(axis)));
            }
            code.whileTrue(
                    C.join(Operator.BIT_OR, differences),
                    () -> code.store(other, table.earlier(other).minus(table.epoch)));
            code.store(table.next(row), table.next(other));
            code.store(table.next(other), row);
        });
        code.store(WAITING, C.of(0));
    }
}
