package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.gamma.Parameters.FIRST;
import static dev.vitro.kernels.gamma.Parameters.LEVEL;
import static dev.vitro.kernels.gamma.StoreCode.ALIVE;
import static dev.vitro.kernels.gamma.StoreCode.QUEUED;
import static dev.vitro.kernels.gamma.StoreCode.TABLE_TYPE;
import static dev.vitro.kernels.gamma.StoreCode.TILE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UCHAR;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.plan.Ranking;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.IntConsumer;
import java.util.stream.IntStream;

/** The functions with which one work item keeps a table's indexes and summaries. Each takes the table first. */
final class TableFunctions {
    /** Takes the place to copy to, another table of the same shape, and its row. */
    final CFunction copy;

    /** For each index, gives a row's bucket. */
    final List<CFunction> buckets = new ArrayList<>();

    final CFunction link;

    /** Completes a row that was written after the last. */
    final CFunction added;

    /** Takes a row that was overwritten, and what {@code requeue} in store.cl does. */
    final CFunction changed;

    final CFunction remove;

    /** Takes the level and the first row of one run. */
    final CFunction summarise;

    final CFunction rebuild;

    private final Variable row = new Variable("row", INT);
    private final GammaUnit unit;
    private final Block out;
    private final TableCode table;
    private final Variable self;

    private TableFunctions(GammaUnit unit, TableCode table) {
        this.unit = unit;
        this.table = table;
        out = unit.out;
        self = table.self;
        unit.code.comment("---- Table " + table.number() + ", " + table.table.shape());
        Variable place = new Variable("place", INT);
        Variable from = new Variable("from", TABLE_TYPE.pointer());
        copy = define(CType.VOID, "copy", () -> writeCopy(place, from), place, from, row);
        for (List<Expr> key : table.table.indexes()) {
            buckets.add(define(INT, "bucket" + buckets.size(), () -> writeBucket(key), row));
        }
        link = define(
                CType.VOID,
                "link",
                () -> forIndexes(index -> out.call("link_row", head(index), table.next(index), row)),
                row);
        added = define(CType.VOID, "added", this::writeAdded);
        Variable skipping = new Variable("skipping", INT);
        changed = define(CType.VOID, "changed", () -> writeChanged(skipping), row, skipping);
        remove = define(CType.VOID, "remove", this::writeRemove, row);
        summarise = define(CType.VOID, "summarise", this::writeSummarise, LEVEL, row);
        rebuild = define(CType.VOID, "rebuild", this::writeRebuild);
    }

    static TableFunctions write(GammaUnit unit, TableCode table) {
        return new TableFunctions(unit, table);
    }

    private CFunction define(CType result, String verb, Runnable body, Variable... more) {
        List<Variable> parameters = new ArrayList<>(List.of(self));
        parameters.addAll(List.of(more));
        return Set.of("added", "remove", "rebuild").contains(verb)
                ? unit.code.function(GammaUnit.MAY_BE_CALLED, result, table.functionName(verb), parameters, body)
                : unit.code.inline(result, table.functionName(verb), parameters, body);
    }

    private void writeCopy(Variable place, Variable from) {
        for (Layout.Array array : table.layout.values()) {
            Scalar type = array.width() == 1 ? UCHAR : array.width() == Integer.BYTES ? INT : LONG;
            out.store(
                    TableCode.array(type, self, array.place()).at(place),
                    TableCode.array(type, from, array.place()).at(row));
        }
    }

    private void writeBucket(List<Expr> key) {
        out.let(FAULT, ZERO);
        out.returns(table.bucket(key, unit.columns(table, row)));
    }

    private void writeAdded() {
        out.let(row, table.get(Field.ROWS).incremented());
        out.evaluate(table.get(Field.LIVE).incremented());
        out.evaluate(link.call(self, row));
        out.evaluate(
                table.drives()
                        ? C.call(CType.VOID, "enqueue", self, row)
                        : table.state(row).assign(ALIVE));
    }

    private void writeChanged(Variable skipping) {
        CExpr widened = table.get(Field.WIDENED);
        for (int column : table.summarised()) {
            CExpr widens = C.call(
                    BOOL,
                    typed("widen", column),
                    self,
                    table.summary(column),
                    row,
                    table.cells(column).at(row));
            out.when(
                    row.lt(table.get(Field.SUMMARISED)).and(widens),
                    () -> out.store(widened, C.min(widened.plus(1), table.get(Field.ROWS))));
        }
        if (table.drives()) {
            boolean inOrder = !unit.local && Ranking.keepsRowOrder(unit.plan, table.number());
            out.call(inOrder ? "requeue_unless_waiting" : "requeue", self, row, skipping);
        }
    }

    private void writeRemove() {
        CExpr rows = table.get(Field.ROWS);
        Variable state = out.let("state", table.state(row).bitAnd(QUEUED));
        out.store(table.state(row), state);
        out.evaluate(table.get(Field.LIVE).decremented());
        forIndexes(index -> out.call("unlink_if_first", self, head(index), table.next(index), row));
        // The last row heads its chains, so it has just left them and can be used again.
        out.when(
                row.eq(rows.minus(1)).and(state.not()),
                () -> out.evaluate(buckets.isEmpty() ? C.call(CType.VOID, "trim", self) : rows.decremented()));
        if (!table.summarised().isEmpty()) {
            out.store(table.get(Field.SUMMARISED), C.min(table.get(Field.SUMMARISED), rows.bitAnd(TILE.negated())));
        }
    }

    private void writeSummarise() {
        for (int column : table.summarised()) {
            out.call(typed("summarise", column), self, table.summary(column), table.cells(column), LEVEL, row);
        }
    }

    private void writeRebuild() {
        CExpr rows = table.get(Field.ROWS);
        out.when(table.get(Field.LIVE).lt(rows), () -> {
            forIndexes(index ->
                    out.count(row, ZERO, rows, () -> out.store(head(index).dereferenced(), C.of(-1))));
            Variable compaction = out.let("compaction", C.compound(new CType.Named("Compaction"), List.of(ZERO)));
            CExpr kept = compaction.member("kept", INT);
            out.count(row, ZERO, rows, () -> {
                out.when(
                        C.call(BOOL, "survives", self, row, compaction.address())
                                .not(),
                        out::continueLoop);
                out.evaluate(copy.call(self, kept, self, row));
                out.evaluate(link.call(self, kept.incremented()));
            });
            out.call("end_compaction", self, compaction.address());
        });
        out.store(table.get(Field.WASTED_PROBES), table.get(Field.WIDENED).assign(ZERO));
        if (!table.summarised().isEmpty()) {
            CExpr summarised = table.get(Field.SUMMARISED);
            CExpr levels = self.member("levels", INT);
            out.store(summarised, rows.bitAnd(TILE.negated()));
            out.store(levels, C.call(INT, "summary_levels", summarised));
            out.count(
                    "level",
                    ZERO,
                    levels,
                    level -> out.count(
                            FIRST,
                            ZERO,
                            summarised,
                            StoreCode.runLength(level),
                            () -> out.evaluate(summarise.call(self, level, FIRST))));
        }
    }

    private void forIndexes(IntConsumer action) {
        IntStream.range(0, buckets.size()).forEach(action);
    }

    private CExpr head(int index) {
        return table.heads(index).plus(buckets.get(index).call(self, row));
    }

    /** The name of one of the SUMMARY_FUNCTIONS of store.cl. */
    private String typed(String function, int column) {
        return function + "_" + StoreCode.lowerCase(table.cellType(column));
    }
}
