package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.gamma.StoreCode.FIRED;
import static dev.vitro.kernels.gamma.StoreCode.REACTIONS_LEFT;
import static dev.vitro.kernels.gamma.StoreCode.RECORD;
import static dev.vitro.kernels.gamma.StoreCode.RECORD_LENGTH;
import static dev.vitro.kernels.gamma.StoreCode.STORE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.ControlBlock.Status;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** The searches of one work item that has its tables to itself, and so fires each match as soon as it finds it. */
record FireAtOnce(GammaUnit unit) implements Search.Use {
    @Override
    public boolean isAlone() {
        return !unit.local;
    }

    @Override
    public void exhausted(Search search, int step) {
        stop(search, StoreCode.constant(Status.PAUSED), unit.number(search.role));
    }

    @Override
    public void matched(Search search, CExpr overflowed) {
        Firing firing = new Firing(unit, search.role, search.rows, search.variables, true);
        firing.compute(overflowed);
        firing.whenAble(() -> {
            fire(search, firing);
            goOn(search, firing);
        });
    }

    private void fire(Search search, Firing firing) {
        Block out = unit.out;
        Role role = search.role;
        out.when(REACTIONS_LEFT.eq(0), () -> stop(search, StoreCode.constant(Status.LIMITED), unit.number(role)));
        firing.newRows().forEach((number, rows) -> {
            TableCode table = unit.table(number);
            out.when(table.lacksRoomFor(rows), () -> stop(search, C.call(INT, "why_no_room", table.self), number));
        });
        out.when(unit.traced ? C.TRUE : FAULT, () -> Firing.record(out, search));
        out.when(FAULT, () -> stop(search, StoreCode.constant(Status.FAULT), 0));
        out.evaluate(REACTIONS_LEFT.decremented());
        out.evaluate(FIRED.at(role.reaction().number()).incremented());
        if (unit.traced) {
            out.update(RECORD, Operator.ADD, RECORD_LENGTH);
        }
        firing.forOverwritten((table, row, store) -> {
            store.run();
            out.evaluate(unit.functions(table).changed.call(table.self, row, firing.skippingStates()));
        });
        // Rows are added before any is removed, so that a loop can still step on from a removed one.
        firing.forAdded((table, row, store) -> {
            out.let(row, table.get(Field.ROWS));
            store.run();
            out.evaluate(unit.functions(table).added.call(table.self));
        });
        firing.forRemoved(
                (table, row) -> out.evaluate(unit.functions(table).remove.call(table.self, row)));
    }

    /** Takes the search on from the first step whose term has gone. */
    private void goOn(Search search, Firing firing) {
        Block out = unit.out;
        Role role = search.role;
        int consumed = IntStream.range(0, role.steps().size())
                .filter(step -> !role.slot(role.steps().get(step)).kept())
                .findFirst()
                .orElse(-1);
        for (int step = 0; step < (consumed < 0 ? role.steps().size() : consumed); step++) {
            int replaced = step;
            for (KeyedProducts.Product product : firing.keyed.all) {
                if (product.table() == unit.table(role, step)
                        && product.table().table.keepsBest()) {
                    out.when(product.target().eq(search.rows.get(step)), () -> {
                        if (replaced == 0) {
                            out.returns(C.TRUE);
                        } else {
                            search.continueAt(replaced);
                        }
                    });
                }
            }
        }
        if (consumed < 0 && role.reaction().mayChangeNothing()) {
            // This match would now change nothing, so the innermost loop goes on.
            return;
        }
        if (consumed < 0) {
            out.call("requeue", unit.table(role.table()).self, search.rows.get(0), ZERO);
        }
        if (rereadsDriver(role) || consumed > 0) {
            search.continueAt(Math.max(1, consumed));
        } else {
            out.returns(C.TRUE);
        }
    }

    /** A driver with many kept partners would otherwise go through them anew after each reaction. */
    @Override
    public boolean rereadsDriver(Role role) {
        return role.steps().size() > 1
                && role.overwrites().contains(OptionalInt.of(role.steps().get(0).slot()))
                && role.slot(role.steps().get(1)).kept()
                && !role.steps().get(1).once();
    }

    private void stop(Search search, CExpr status, int detail) {
        CExpr table = unit.table(search.role.table()).self;
        unit.out.returns(C.call(BOOL, "stop", STORE, table, search.rows.get(0), status, C.of(detail)));
    }
}
