package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.gamma.StoreCode.PROBES_LEFT;
import static dev.vitro.kernels.gamma.StoreCode.PROBE_FLOOR;
import static dev.vitro.kernels.gamma.StoreCode.TILE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes the part of a scan that passes over whole runs of rows: first by the summaries ({@link IntervalTests}), and
 * then by testing a tile of rows in vectors ({@link TileTests}). Neither ever passes over a match.
 */
final class ScanPruning {
    final Block out;
    final TableCode table;

    /** The first row of the tile that is looked at. */
    final Variable at = new Variable("at", INT);

    private final Variable prunes = new Variable("prunes", BOOL);
    private final Role.Scan scan;
    private final Variable cursor;
    private final Map<Expr, Operand> invariants = new HashMap<>();
    private final List<Expr> summaryTests;
    private final List<Expr> tileTests;

    private ScanPruning(GammaUnit unit, TableCode table, Role.Scan scan, Variable cursor) {
        this.table = table;
        this.scan = scan;
        this.cursor = cursor;
        out = unit.out;
        summaryTests = table.summarised().isEmpty() ? List.of() : scan.summaryTests();
        tileTests = unit.schedule.isCpu() ? scan.tileTests() : List.of();
    }

    /** Computes, before the loop, what does not depend on the row. If that fails, nothing is pruned. */
    static ScanPruning prepare(
            GammaUnit unit, TableCode table, Role.Scan scan, Expressions variables, Variable cursor) {
        ScanPruning pruning = new ScanPruning(unit, table, scan, cursor);
        unit.out.store(FAULT, ZERO);
        pruning.summaryTests.forEach(test -> pruning.hoist(test, variables));
        pruning.tileTests.forEach(test -> pruning.hoist(test, variables));
        unit.out.let(pruning.prunes, FAULT.not());
        return pruning;
    }

    /** Moves the scan on to a tile that may hold a match. */
    void writeSkip() {
        CExpr row = cursor.member("row", INT);
        out.when(row.modulo(TILE).eq(0).and(prunes), () -> {
            out.let(at, row);
            out.whileTrue(at.plus(TILE).le(cursor.member("end", INT)).and(PROBES_LEFT.gt(PROBE_FLOOR)), () -> {
                if (!summaryTests.isEmpty()) {
                    writeSummaryTests();
                }
                out.when(C.call(BOOL, "is_dead_tile", table.self, at).not(), () -> {
                    if (tileTests.isEmpty()) {
                        out.breakLoop();
                    } else {
                        out.when(new TileTests(this).anyRowPasses(tileTests), out::breakLoop);
                    }
                });
                moveTo(at.plus(TILE));
            });
            out.when(at.gt(row), () -> {
                out.store(row, at.minus(1));
                out.continueLoop();
            });
        });
    }

    /** The column that a variable of the row stands for. */
    int column(Expr variable) {
        return scan.columns().get(variable);
    }

    /** The value of a part that is the same in every row. */
    Optional<Operand> invariant(Expr expr) {
        return scan.columns().containsKey(expr) && table.domain(column(expr)).width() == 0
                ? Optional.of(table.read(column(expr), at))
                : Optional.ofNullable(invariants.get(expr));
    }

    /** Tries the longest run that starts here first. */
    private void writeSummaryTests() {
        Variable level = out.let("level", C.call(INT, "top_level", table.self, at));
        // If the body lowers the level, LLVM computes it from the summary, and each load waits for the one before.
        out.loop(level.ge(0), level.decremented(), () -> {
            Variable node = out.let("node", C.call(INT, "summary_node", table.self, level, at));
            CExpr any = table.summary(table.summarised().get(0));
            out.when(any.at(node).gt(any.at(node.plus(1))), out::breakLoop);
            IntervalTests intervals = new IntervalTests(this, node);
            summaryTests.forEach(test -> out.when(intervals.mayPass(test).not(), out::breakLoop));
        });
        out.when(level.ge(0), () -> {
            moveTo(C.min(at.plus(StoreCode.runLength(level)), table.get(Field.SUMMARISED)));
            out.continueLoop();
        });
    }

    private void moveTo(CExpr row) {
        out.store(at, row);
        out.update(PROBES_LEFT, Operator.SUBTRACT, C.of(2));
    }

    private void hoist(Expr expr, Expressions variables) {
        boolean readsRow =
                !Collections.disjoint(expr.variables(), scan.columns().keySet());
        if (expr instanceof Expr.Apply apply && (readsRow || apply.operator().isTest())) {
            apply.operands().forEach(operand -> hoist(operand, variables));
        } else if (!readsRow && !invariants.containsKey(expr)) {
            Operand value = variables.value(expr);
            invariants.put(expr, expr instanceof Expr.Apply ? value.declare(out, "invariant") : value);
        }
    }
}
