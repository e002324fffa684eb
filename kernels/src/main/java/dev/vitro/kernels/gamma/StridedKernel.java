package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.gamma.Parameters.CONTROL;
import static dev.vitro.kernels.gamma.Parameters.COUNT;
import static dev.vitro.kernels.gamma.Parameters.FIRST;
import static dev.vitro.kernels.gamma.Parameters.RECORDS;
import static dev.vitro.kernels.gamma.Parameters.SHARE;
import static dev.vitro.kernels.gamma.Parameters.SHIFT;
import static dev.vitro.kernels.gamma.Parameters.STRIDE;
import static dev.vitro.kernels.gamma.StoreCode.ALIVE;
import static dev.vitro.kernels.gamma.StoreCode.PROBES_LEFT;
import static dev.vitro.kernels.gamma.StoreCode.QUEUED;
import static dev.vitro.kernels.gamma.StoreCode.RECORD;
import static dev.vitro.kernels.gamma.StoreCode.RECORD_LENGTH;
import static dev.vitro.kernels.gamma.StoreCode.STORE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;

/**
 * Writes the kernel that tries an exchange rule on every pair of rows a stride apart. The pairs are disjoint, so there
 * are no claims. It only hurries things on: whatever it passes over, a search will find.
 */
record StridedKernel(GammaUnit unit, int number) implements Search.Use {
    /** What the search for a rule's other, kept terms may cost on one pair. */
    private static final int PROBES_A_PAIR = 64;

    void write() {
        Role role = unit.plan.exchanges().get(number);
        CFunction exchange = Search.write(unit, role, "exchange_" + number, this);
        unit.kernel(EntryPoint.STRIDED, () -> writePairs(role, exchange), number);
    }

    @Override
    public void exhausted(Search search, int step) {
        unit.out.returns(C.FALSE);
    }

    @Override
    public void matched(Search search, CExpr overflowed) {
        Block out = unit.out;
        Firing firing = new Firing(unit, search.role, search.rows, search.variables, true);
        firing.compute(overflowed);
        out.when(FAULT, () -> out.returns(C.FALSE));
        if (unit.traced) {
            Firing.record(out, search);
        }
        firing.forOverwritten((table, row, store) -> {
            store.run();
            CExpr state = table.state(row);
            out.store(state, state.bitAnd(QUEUED).select(ALIVE.bitOr(QUEUED), table.get(Field.BULK_STATE)));
        });
        out.returns(C.TRUE);
    }

    /** Runs of STRIDE lower rows alternate with runs of their partners. */
    private void writePairs(Role role, CFunction exchange) {
        Block out = unit.out;
        TableCode table = unit.table(role.table());
        Variable from = unit.beginShare();
        Variable fired = out.let("fired", ZERO);
        Variable inRun = out.let("in_run", FIRST.to(INT).plus(from).modulo(STRIDE));
        Variable low = out.let(
                "low", FIRST.plus(from).minus(inRun).times(2).plus(inRun).plus(SHIFT));
        Variable i = new Variable("i", INT);
        CExpr step = i.incremented().then(low.incremented()).then(inRun.incremented());
        out.loop(i, from, i.lt(C.min(from.plus(SHARE), COUNT)), step, () -> {
            out.when(inRun.eq(STRIDE), () -> out.evaluate(inRun.assign(ZERO).then(low.assign(low.plus(STRIDE)))));
            if (unit.traced) {
                out.store(RECORD, RECORDS.plus(i.to(LONG).times(RECORD_LENGTH)));
                out.store(RECORD.at(0), C.of(-1));
                out.store(RECORD.at(1), ZERO);
            }
            Variable high = out.let("high", low.plus(STRIDE));
            CExpr bothLive = table.state(low).bitAnd(table.state(high)).bitAnd(ALIVE);
            out.when(high.ge(table.get(Field.ROWS)).or(bothLive.not()), out::continueLoop);
            out.store(PROBES_LEFT, C.of(PROBES_A_PAIR));
            out.update(fired, Operator.ADD, exchange.call(STORE, low, high).or(exchange.call(STORE, high, low)));
        });
        unit.report(CONTROL.at(new ControlBlock(unit.plan).fired(role.reaction().number())), fired);
    }
}
