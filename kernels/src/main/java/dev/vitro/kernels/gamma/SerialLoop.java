package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Parameters.ALLOWED;
import static dev.vitro.kernels.gamma.Parameters.CONTROL;
import static dev.vitro.kernels.gamma.Parameters.PREFETCHES;
import static dev.vitro.kernels.gamma.Parameters.PROBES;
import static dev.vitro.kernels.gamma.Parameters.QUEUE_TURNS;
import static dev.vitro.kernels.gamma.Parameters.RECORDS;
import static dev.vitro.kernels.gamma.Parameters.SEED;
import static dev.vitro.kernels.gamma.StoreCode.FIRED;
import static dev.vitro.kernels.gamma.StoreCode.PROBED;
import static dev.vitro.kernels.gamma.StoreCode.PROBES_LEFT;
import static dev.vitro.kernels.gamma.StoreCode.PROBE_FLOOR;
import static dev.vitro.kernels.gamma.StoreCode.RANDOM;
import static dev.vitro.kernels.gamma.StoreCode.REACTIONS_LEFT;
import static dev.vitro.kernels.gamma.StoreCode.RECORD;
import static dev.vitro.kernels.gamma.StoreCode.STATUS;
import static dev.vitro.kernels.gamma.StoreCode.STORE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.ControlBlock.Status;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Writes the loop that one work item runs by itself, on the store or on a local block. It takes queued drivers first
 * in, first out, and one from the backlog only when none is queued or they have had their share.
 */
final class SerialLoop {
    private final Variable nextTable = new Variable("next_table", INT);
    private final GammaUnit unit;
    private final Block out;
    private final List<TableCode> tables;
    private final Map<TableCode, CFunction> drives = new LinkedHashMap<>();
    private final Map<TableCode, CFunction> prefetches = new HashMap<>();
    private final Map<TableCode, CFunction> rankings = new HashMap<>();

    /**
     * Writes the functions that the loop calls.
     *
     * @param tables those that its reactions can change
     */
    SerialLoop(GammaUnit unit, List<TableCode> tables) {
        this.unit = unit;
        this.tables = tables;
        out = unit.out;
        for (TableCode table : tables) {
            if (table.drives()) {
                drives.put(table, RoleDispatch.write(unit, table, new FireAtOnce(unit)));
                Prefetch.write(unit, table).ifPresent(function -> prefetches.put(table, function));
                if (!unit.local) {
                    BestFirst.write(unit, table).ifPresent(function -> rankings.put(table, function));
                }
            }
        }
    }

    /** With no probes, the kernel only indexes new rows and makes the rebuilds that are due. */
    void writeSliceKernel() {
        unit.kernel(EntryPoint.SLICE, () -> {
            unit.loadStore();
            unit.indexNewRows();

            out.store(RANDOM, SEED);
            out.store(RECORD, RECORDS);
            out.store(STORE.member("queue_turns", INT), StoreCode.entry(CONTROL, Entry.QUEUE_TURNS));
            write(CONTROL, StoreCode.entry(CONTROL, Entry.NEXT_TABLE), any(SerialLoop::hasBacklog), backlogsTurn -> {});
        });
    }

    /**
     * Reacts until the tables are at rest, or PROBES or ALLOWED run out.
     *
     * @param report the control block that is told the outcome
     * @param hasOld whether old terms have yet to drive
     * @param admit brings in an old term if it is their turn, where that takes more than reading the backlog
     */
    void write(CExpr report, CExpr firstTable, CExpr hasOld, Consumer<CExpr> admit) {
        out.store(PROBES_LEFT, PROBES);
        out.store(PROBE_FLOOR, C.of(-unit.schedule.sliceProbes()));
        out.store(REACTIONS_LEFT, ALLOWED);
        out.let(nextTable, firstTable);
        Variable rebuilds = new Variable("rebuilds", BOOL);
        CExpr again = rebuilds.assign(STATUS.eq(StoreCode.constant(Status.NEEDS_REBUILD)));
        out.loop(rebuilds, C.TRUE, rebuilds, again, () -> {
            out.store(STATUS, StoreCode.constant(Status.BUSY));
            tables.forEach(this::writeRebuild);
            out.whileTrue(PROBES_LEFT.decremented().gt(0), () -> {
                Variable queued = out.let(new Variable("any_queued", BOOL), any(table -> table.get(Field.QUEUED)));
                out.when(queued.not().and(hasOld.not()), () -> end(StoreCode.constant(Status.RESTING)));
                Variable old = out.let("backlogs_turn", C.call(BOOL, "is_backlogs_turn", STORE, queued, QUEUE_TURNS));
                admit.accept(old);
                drives.keySet().forEach(table -> writeTurn(table, old));
                out.store(nextTable, ZERO);
            });
        });
        out.call("save_slice", STORE, report, PROBES);
        out.store(StoreCode.entry(report, Entry.NEXT_TABLE), nextTable);
        for (int reaction = 0; reaction < unit.plan.reactions().size(); reaction++) {
            out.store(report.at(new ControlBlock(unit.plan).fired(reaction)), FIRED.at(reaction));
            out.store(report.at(new ControlBlock(unit.plan).probes(reaction)), PROBED.at(reaction));
        }
        tables.forEach(table -> out.call("save_table", table.self, report, C.of(table.number())));
    }

    /** Leaves the loop. */
    void end(CExpr status) {
        out.store(STATUS, status);
        out.breakLoop();
    }

    /** A table that is too large for one work item ends the slice, so that the host can have it rebuilt. */
    private void writeRebuild(TableCode table) {
        CExpr rows = table.get(Field.ROWS);
        Runnable rebuild = () -> {
            out.update(PROBES_LEFT, Operator.SUBTRACT, rows.dividedBy(4));
            out.evaluate(unit.functions(table).rebuild.call(table.self));
        };
        out.when(
                C.call(BOOL, "needs_rebuild", table.self),
                () -> out.branch(
                        rows.le(C.of(unit.schedule.serialRows())), rebuild, () -> out.store(PROBES_LEFT, ZERO)));
    }

    private void writeTurn(TableCode table, CExpr backlogsTurn) {
        CExpr old = rankings.containsKey(table)
                ? out.let("from_backlog", rankings.get(table).call(STORE, backlogsTurn, QUEUE_TURNS))
                : backlogsTurn;
        if (prefetches.containsKey(table)) {
            out.when(PREFETCHES, () -> out.evaluate(prefetches.get(table).call(STORE, old.and(hasBacklog(table)))));
        }
        Variable row = out.declare(Variable.named(table.relation() + "_row", INT));
        CExpr take = C.call(INT, "next_driver", table.self, unit.local ? C.FALSE : old, row.address());
        Variable state = out.let("state", nextTable.le(C.of(table.number())).select(take, ZERO));
        out.when(state, () -> {
            Variable before = out.let("before", PROBES_LEFT);
            out.call("begin_drive", STORE, state);
            out.evaluate(drives.get(table).call(STORE, row, state));
            for (TableCode searched : tables) {
                if (searches(table, searched)) {
                    CExpr summarised = searched.summarised().isEmpty() ? C.FALSE : C.TRUE;
                    out.call("count_waste", STORE, searched.self, before.minus(PROBES_LEFT), summarised);
                }
            }
            out.when(STATUS.ne(StoreCode.constant(Status.BUSY)), () -> {
                out.store(nextTable, C.of(table.number() + 1));
                out.breakLoop();
            });
        });
    }

    private boolean searches(TableCode drivers, TableCode searched) {
        return unit.rolesOf(drivers.number()).stream()
                .anyMatch(role -> role.steps().stream()
                        .skip(1)
                        .anyMatch(step -> role.slot(step).table() == searched.number()));
    }

    private static CExpr hasBacklog(TableCode table) {
        return C.call(BOOL, "has_backlog", table.self);
    }

    private CExpr any(Function<TableCode, CExpr> condition) {
        return C.join(Operator.OR, drives.keySet().stream().map(condition).toList());
    }
}
