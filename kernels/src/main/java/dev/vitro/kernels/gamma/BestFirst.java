package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Parameters.CONTROL;
import static dev.vitro.kernels.gamma.Parameters.KEYS;
import static dev.vitro.kernels.gamma.Parameters.QUEUE_TURNS;
import static dev.vitro.kernels.gamma.Parameters.SEED;
import static dev.vitro.kernels.gamma.StoreCode.STORE;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.plan.Ranking;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.Variable;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * Writes the code that lets a table's best terms drive first. It is delta-stepping with buckets chosen by sampling: the
 * best fifth or so of the ring moves to its front, and when those have driven, the best of what is then queued.
 */
final class BestFirst {
    /** A bucket ends at the best of so many drivers. */
    private static final int SAMPLES = 4;

    /** A round samples so many of its drivers, and lets at least one in {@link #SAMPLES} search. */
    private static final int ROUND_SAMPLES = 16;

    private static final CExpr WORST = C.named(LONG, "LONG_MAX");

    private BestFirst() {}

    /**
     * A function to call before each driver is taken, if the table has a ranking. It takes whether it is the backlog's
     * turn and the most turns of the queue, and says whether the driver is to come from the backlog.
     */
    static Optional<CFunction> write(GammaUnit unit, TableCode table) {
        Block out = unit.out;
        Variable old = new Variable("backlogs_turn", BOOL);
        CExpr queued = table.get(Field.QUEUED);
        CExpr due = table.get(Field.DUE);
        return rank(unit, table).map(rank -> {
            UnaryOperator<CExpr> rankAt =
                    place -> rank.call(table.self, C.call(INT, "driver_at", table.self, place, C.FALSE));
            return unit.function(BOOL, table.functionName("best_first"), List.of(old, QUEUE_TURNS), () -> {
                // Once the queue has had its share of turns it is first in, first out, so that no term starves.
                CExpr overdue = STORE.member("queue_turns", INT).gt(QUEUE_TURNS);
                out.when(old.or(queued.eq(0)).or(overdue), () -> out.returns(old));
                out.when(due.eq(0).and(queued.gt(1)).and(queued.le(C.of(unit.schedule.serialRows()))), () -> {
                    Variable bar = out.let("bar", WORST);
                    out.count("sample", ZERO, C.of(SAMPLES), unused -> {
                        Variable drawn = out.let("drawn", rankAt.apply(C.call(INT, "random_below", STORE, queued)));
                        out.store(bar, C.min(bar, drawn));
                    });
                    out.count(
                            "i",
                            ZERO,
                            queued,
                            i -> out.call(
                                    "make_due", table.self, i, rankAt.apply(i).le(bar)));
                });
                CExpr oldest = rank.call(table.self, table.get(Field.BACKLOG_START));
                out.returns(C.call(BOOL, "finds_waiting", table.self).and(oldest.lt(rankAt.apply(ZERO))));
            });
        });
    }

    /**
     * The kernel that moves every queued driver to the backlog, and gives each row the key that sorts the backlog best
     * first. Without a ranking the keys shuffle it, so that no order of the input is a bad one.
     */
    static void writeKeysKernel(GammaUnit unit, TableCode table) {
        Block out = unit.out;
        Optional<CFunction> rank = rank(unit, table);
        Runnable body = () -> {
            out.let(table.self, out.let("table", table.loaded()).address());
            Variable row = out.let("row", C.GLOBAL_ID.to(INT));
            out.when(row.ge(table.get(Field.ROWS)), out::returns);
            CExpr key = rank.map(function -> function.call(table.self, row))
                    .orElseGet(() -> StoreCode.scrambled(SEED.plus(row)).to(LONG));
            out.store(KEYS.at(row), C.call(BOOL, "unqueue", table.self, row).select(key, WORST));
        };
        unit.kernel(EntryPoint.BACKLOG_KEYS, body, table.number());
    }

    /** Has the round that was just opened defer its worse drivers, if the better ones keep the device busy. */
    static void writeBar(GammaUnit unit, TableCode table, CFunction rank) {
        Block out = unit.out;
        CExpr size = StoreCode.entry(CONTROL, Entry.ROUND_SIZE);
        Variable wanted = out.let("wanted", C.max(size.dividedBy(SAMPLES), C.of(unit.schedule.items() / 2)));
        out.when(wanted.lt(size), () -> {
            Variable ranks = out.declare(new Variable("ranks", LONG.array(ROUND_SAMPLES)));
            out.count("sample", ZERO, C.of(ROUND_SAMPLES), sample -> {
                CExpr place = C.call(INT, "random_below", STORE, size);
                Variable row = out.let("row", C.call(INT, "driver_at", table.self, place, C.FALSE));
                out.store(ranks.at(sample), rank.call(table.self, row));
            });
            out.call("set_bar", CONTROL, ranks, C.of(ROUND_SAMPLES), wanted);
        });
    }

    /** A function of a row that is less for a better one. */
    static Optional<CFunction> rank(GammaUnit unit, TableCode table) {
        Variable row = new Variable("row", INT);
        return Ranking.of(unit.plan, table.number())
                .map(ranking -> unit.code.inline(LONG, table.functionName("rank"), List.of(table.self, row), () -> {
                    Operand value = table.read(ranking.column(), row);
                    CExpr key = value.domain().reals() ? C.call(LONG, "real_rank", value.tagged()) : value.bits();
                    unit.out.returns(ranking.falls() ? key : key.complement());
                }));
    }
}
