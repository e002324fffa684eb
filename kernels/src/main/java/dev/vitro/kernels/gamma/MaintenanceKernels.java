package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Parameters.BUCKETS;
import static dev.vitro.kernels.gamma.Parameters.CONTROL;
import static dev.vitro.kernels.gamma.Parameters.COUNT;
import static dev.vitro.kernels.gamma.Parameters.FIRST;
import static dev.vitro.kernels.gamma.Parameters.LEVEL;
import static dev.vitro.kernels.gamma.Parameters.ROWS;
import static dev.vitro.kernels.gamma.Parameters.WRITING;
import static dev.vitro.kernels.gamma.StoreCode.ALIVE;
import static dev.vitro.kernels.gamma.StoreCode.QUEUED;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.kernels.Algorithms;
import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.List;
import java.util.function.Function;

/** Writes the kernels that drop duplicates, and index and summarise tables which are too large for one work item. */
final class MaintenanceKernels {
    private MaintenanceKernels() {}

    /** Those that depend on the table. */
    static void writeIndexing(GammaUnit unit, TableCode table) {
        Block out = unit.out;
        List<CFunction> buckets = unit.functions(table).buckets;
        for (CFunction bucket : buckets) {
            Runnable hash = () -> {
                out.let(table.self, out.let("table", table.loaded()).address());
                Variable row = out.let("row", FIRST.plus(C.GLOBAL_ID).to(INT));
                out.when(
                        row.lt(table.get(Field.ROWS)),
                        () -> out.store(BUCKETS.at(C.GLOBAL_ID), bucket.call(table.self, row)));
            };
            unit.kernel(EntryPoint.HASH_ROWS, hash, table.number(), buckets.indexOf(bucket));
        }
        if (table.table.declaration().isPresent()) {
            unit.kernel(EntryPoint.DROP_DUPLICATES, () -> writeDropDuplicates(unit, table), table.number());
        }
        if (!table.table.summarised().isEmpty()) {
            Runnable fillLevel = () -> {
                out.let(table.self, out.let("table", table.loaded()).address());
                Variable first = out.let("first", C.GLOBAL_ID.to(LONG).times(StoreCode.runLength(LEVEL)));
                out.when(
                        first.lt(table.get(Field.SUMMARISED)),
                        () -> out.evaluate(unit.functions(table).summarise.call(table.self, LEVEL, first)));
            };
            unit.kernel(EntryPoint.SUMMARISE, fillLevel, table.number());
        }
    }

    /**
     * For the last COUNT rows of a declared relation, which are indexed. The first launch notes in ROWS the row that
     * each makes surplus, if any, and the second removes those.
     */
    private static void writeDropDuplicates(GammaUnit unit, TableCode table) {
        Block out = unit.out;
        Variable from = unit.beginShare();
        Variable first = out.let("first", table.get(Field.ROWS).minus(COUNT));
        Variable dropped = out.let("dropped", ZERO);
        unit.forShare(
                from,
                i -> out.branch(
                        WRITING,
                        () -> out.when(ROWS.at(i).ge(0), () -> {
                            out.update(table.state(ROWS.at(i)), Operator.BIT_AND, QUEUED);
                            out.evaluate(dropped.incremented());
                        }),
                        () -> out.store(ROWS.at(i), writeSurplus(unit, table, out.let("row", first.plus(i)), first))));
        unit.report(StoreCode.entry(CONTROL, Entry.TAKEN), dropped);
    }

    /**
     * The row itself if it is not the oldest of the best with its key, and else any that it replaces from before the
     * first. It looks at an older and a newer row in turn, so that values in either order soon meet a better one.
     */
    private static CExpr writeSurplus(GammaUnit unit, TableCode table, Variable row, Variable first) {
        Block out = unit.out;
        int index = table.table.indexOn(table.table.keyColumns());
        List<Operand> own = table.readAll(row);
        Function<CExpr, CExpr> isRival = other -> table.keysDiffer(own, table.readAll(other))
                .not()
                .and(table.state(other).bitAnd(ALIVE));
        CExpr head =
                table.heads(index).at(unit.functions(table).buckets.get(index).call(table.self, row));
        Variable surplus = out.let("surplus", C.of(-1));
        Variable older = out.let("older", table.next(index).at(row));
        Variable newer = out.let("newer", table.table.keepsBest() ? head : row);
        out.whileTrue(surplus.ne(row).and(older.ge(0).or(newer.gt(row))), () -> {
            out.when(older.ge(0), () -> {
                CExpr replaced = older.lt(first).select(older, surplus);
                out.when(
                        isRival.apply(older),
                        () -> out.store(
                                surplus,
                                table.replaces(own, table.readAll(older)).select(replaced, row)));
                out.store(older, table.next(index).at(older));
            });
            out.when(newer.gt(row), () -> {
                out.when(
                        isRival.apply(newer).and(table.replaces(table.readAll(newer), own)),
                        () -> out.store(surplus, row));
                out.store(newer, table.next(index).at(newer));
            });
        });
        return surplus;
    }

    /** Those that are the same for every plan. */
    static TranslationUnit fixed() {
        TranslationUnit code = new TranslationUnit();
        GammaUnit.defineStates(code);
        Algorithms.includeIn(code);
        code.include(MaintenanceKernels.class, "maintenance.cl");
        for (EntryPoint entry : EntryPoint.values()) {
            if (entry.part() == EntryPoint.Part.MAINTENANCE) {
                GammaUnit.fixedKernel(code, entry, 0);
            }
        }
        return code;
    }
}
