package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.gamma.Parameters.ALLOWED;
import static dev.vitro.kernels.gamma.Parameters.CANDIDATES;
import static dev.vitro.kernels.gamma.Parameters.CONTROL;
import static dev.vitro.kernels.gamma.Parameters.COUNT;
import static dev.vitro.kernels.gamma.Parameters.COUNTS;
import static dev.vitro.kernels.gamma.Parameters.ITEMS;
import static dev.vitro.kernels.gamma.Parameters.PROBES;
import static dev.vitro.kernels.gamma.Parameters.RECORDS;
import static dev.vitro.kernels.gamma.Parameters.SHARE;
import static dev.vitro.kernels.gamma.Parameters.WRITING;
import static dev.vitro.kernels.gamma.StoreCode.ALIVE;
import static dev.vitro.kernels.gamma.StoreCode.FIRED;
import static dev.vitro.kernels.gamma.StoreCode.PROBES_LEFT;
import static dev.vitro.kernels.gamma.StoreCode.REACTIONS_LEFT;
import static dev.vitro.kernels.gamma.StoreCode.RECORD;
import static dev.vitro.kernels.gamma.StoreCode.RECORD_LENGTH;
import static dev.vitro.kernels.gamma.StoreCode.STATUS;
import static dev.vitro.kernels.gamma.StoreCode.STORE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.ControlBlock.Status;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes the kernel that fires a {@code @once} reaction for each of its matches. Each of ITEMS work items goes through a
 * share of the first COUNT drivers, and its Candidate says how far it has got. The host launches it twice from the same
 * place: to count each item's matches and, after a prefix sum, to append their products.
 */
final class EnumerateKernel implements Search.Use {
    private static final Variable CURSOR = new Variable("cursor", CANDIDATES.type());
    private static final CExpr ITEM = C.GLOBAL_ID.to(INT);

    private final GammaUnit unit;
    private final Block out;
    private final Role role;
    /** The place among the launch's matches of the work item's next. */
    private final CExpr place;

    private EnumerateKernel(GammaUnit unit, Role role) {
        this.unit = unit;
        this.role = role;
        out = unit.out;
        place = FIRED.at(role.reaction().number());
    }

    static void write(GammaUnit unit, int number) {
        unit.code.include(EnumerateKernel.class, "candidate.cl");
        EnumerateKernel kernel =
                new EnumerateKernel(unit, unit.plan.enumerations().get(number));
        CFunction search = Search.write(unit, kernel.role, "once_" + number, kernel);
        unit.kernel(EntryPoint.ENUMERATE, () -> kernel.writeBody(search), number);
    }

    @Override
    public Optional<Variable> candidate() {
        return Optional.of(CURSOR);
    }

    @Override
    public void matched(Search search, CExpr overflowed) {
        out.when(REACTIONS_LEFT.eq(0), () -> {
            out.store(STATUS, StoreCode.constant(Status.LIMITED));
            search.suspend(search.rows.size() - 1);
        });
        out.when(STORE.member("writing", BOOL), () -> writeProducts(search, overflowed));
        out.evaluate(REACTIONS_LEFT.decremented());
        out.evaluate(place.incremented());
    }

    /** Duplicates in a declared relation are dropped afterwards, like those of any rows that are added in bulk. */
    private void writeProducts(Search search, CExpr overflowed) {
        List<Plan.Atom> products = role.reaction().products();
        out.store(FAULT, overflowed);
        List<List<Operand>> values = products.stream()
                .map(product -> search.variables.compute(out, product))
                .toList();
        out.when(unit.traced ? C.TRUE : FAULT, () -> Firing.record(out, search));
        out.when(FAULT, () -> {
            out.store(STATUS, StoreCode.constant(Status.FAULT));
            out.returns(C.TRUE);
        });
        if (unit.traced) {
            out.update(RECORD, Operator.ADD, RECORD_LENGTH);
        }
        Map<Integer, Integer> made = new HashMap<>();
        for (int product = 0; product < products.size(); product++) {
            TableCode table = unit.table(products.get(product).table());
            int earlier = made.merge(table.number(), 1, Integer::sum) - 1;
            CExpr first = table.get(Field.ROWS).plus(place.times(role.reaction().growth(table.number())));
            Variable row = out.let("row", first.plus(earlier));
            table.writeAll(out, row, values.get(product));
            out.store(table.state(row), table.get(Field.BULK_STATE));
        }
    }

    private void writeBody(CFunction search) {
        out.when(ITEM.ge(ITEMS), out::returns);
        unit.loadStore();
        out.store(STORE.member("writing", BOOL), WRITING);
        out.store(PROBES_LEFT, PROBES);
        out.store(REACTIONS_LEFT, ALLOWED);
        out.store(place, WRITING.select(COUNTS.at(ITEM), ZERO));
        CExpr record = unit.traced ? place : ITEM;
        out.store(RECORD, RECORDS.plus(record.to(LONG).times(RECORD_LENGTH)));
        out.let(CURSOR, CANDIDATES.plus(ITEM));
        out.let(SHARE, COUNT.plus(ITEMS).minus(1).dividedBy(ITEMS));
        CExpr saved = CURSOR.member("rows", INT.global()).at(0);
        Variable row = out.let("row", C.max(saved, ITEM.times(SHARE)));
        Variable end = out.let("end", C.min(COUNT, ITEM.plus(1).times(SHARE)));
        out.whileTrue(row.lt(end).and(PROBES_LEFT.decremented().gt(0)), () -> {
            out.when(
                    unit.table(role.table()).state(row).bitAnd(ALIVE).and(search.call(STORE, row, CURSOR)),
                    out::breakLoop);
            out.evaluate(row.incremented());
        });
        out.store(saved, row);
        out.when(WRITING.not(), () -> {
            out.store(COUNTS.at(ITEM), place);
            out.returns();
        });
        out.when(STATUS.eq(StoreCode.constant(Status.FAULT)), () -> unit.reportFault(record));
        unit.report(
                StoreCode.entry(CONTROL, Entry.MATCHES),
                STATUS.eq(StoreCode.constant(Status.LIMITED)).to(INT));
        unit.report(StoreCode.entry(CONTROL, Entry.SUSPENDED), row.lt(end).to(INT));
        unit.report(
                CONTROL.at(new ControlBlock(unit.plan).probes(role.reaction().number())), PROBES.minus(PROBES_LEFT));
    }
}
