package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Parameters.BUCKETS;
import static dev.vitro.kernels.gamma.Parameters.FIRST;
import static dev.vitro.kernels.gamma.Parameters.LEVEL;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.kernels.Algorithms;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.List;

/** Writes the kernels that index and summarise tables which are too large for one work item. */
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
