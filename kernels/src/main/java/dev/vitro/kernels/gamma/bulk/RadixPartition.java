package dev.vitro.kernels.gamma.bulk;

import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;

/**
 * What the kernels of hash tables and indexes share. Each row has a place, its slot or its bucket. A batch is sorted by
 * the high bits of that, and each work item then owns one value of them. So none waits for another or needs an atomic
 * operation, the result does not depend on their timing, and each one's places fit a cache.
 */
public final class RadixPartition {
    public static final int DIGIT_BITS = 8;

    public enum Phase {
        /** Each item counts the digits of its share of the rows, into COUNTS by digit and then by item. */
        COUNT,
        /** Once those are scanned, it moves the rows to TARGET. */
        MOVE,
        /** Each item takes the rows whose places, shifted, equal its number. */
        INSERT,
        /** Each item copies the rows of its share of a hash table's slots to TARGET. */
        EXTRACT
    }

    public static final Variable PHASE = new Variable("phase", INT);
    public static final Variable SOURCE = new Variable("source", INT.global());
    public static final Variable FIRST = new Variable("first", INT);
    public static final Variable COUNT = new Variable("count", INT);
    public static final Variable ITEMS = new Variable("items", INT);
    public static final Variable SHARE = new Variable("share", INT);
    public static final Variable SHIFT = new Variable("shift", INT);
    public static final Variable TARGET = new Variable("target", INT.global());
    public static final Variable COUNTS = new Variable("counts", INT.global());

    private final Block out;
    private final RowFormat format;
    private final Function<List<CExpr>, CExpr> place;
    final Variable item = new Variable("item", INT);

    RadixPartition(Block out, RowFormat format, Function<List<CExpr>, CExpr> place) {
        this.out = out;
        this.format = format;
        this.place = place;
    }

    static List<Variable> parameters(List<Variable> own) {
        List<Variable> all = new ArrayList<>(List.of(PHASE, SOURCE, FIRST, COUNT, ITEMS, SHARE, SHIFT, TARGET, COUNTS));
        all.addAll(own);
        return all;
    }

    /** @param insert gets the first of the item's rows in SOURCE, and their end */
    void write(BiConsumer<Variable, Variable> insert) {
        out.let(item, C.GLOBAL_ID.to(INT));
        out.when(item.ge(ITEMS), out::returns);
        out.when(is(Phase.COUNT).or(is(Phase.MOVE)), this::writeSort);
        out.when(is(Phase.INSERT), () -> insert.accept(firstOf(item), firstOf(item.plus(1))));
    }

    static CExpr is(Phase phase) {
        return PHASE.eq(phase.ordinal());
    }

    /** Declares the first row of the item's share, and gives the end. */
    CExpr share(Variable from) {
        out.let(from, FIRST.plus(item.times(SHARE)));
        return out.let("to", C.min(from.plus(SHARE), FIRST.plus(COUNT)));
    }

    private void writeSort() {
        CExpr digits = C.of(1 << DIGIT_BITS);
        Variable next = out.declare(new Variable("next", INT.array(1 << DIGIT_BITS)));
        Variable from = new Variable("from", INT);
        CExpr to = share(from);
        Function<CExpr, CExpr> total = digit -> COUNTS.at(digit.times(ITEMS).plus(item));
        Function<List<CExpr>, CExpr> counter =
                words -> next.at(place.apply(words).shiftRight(SHIFT).bitAnd(digits.minus(1)));
        out.branch(
                is(Phase.COUNT),
                () -> {
                    out.count("digit", C.of(0), digits, digit -> out.store(next.at(digit), C.of(0)));
                    out.count(
                            "row",
                            from,
                            to,
                            row -> out.evaluate(
                                    counter.apply(format.load(out, SOURCE, row)).incremented()));
                    out.count("digit", C.of(0), digits, digit -> out.store(total.apply(digit), next.at(digit)));
                },
                () -> {
                    out.count("digit", C.of(0), digits, digit -> out.store(next.at(digit), total.apply(digit)));
                    out.count("row", from, to, row -> {
                        List<CExpr> words = format.load(out, SOURCE, row);
                        format.store(
                                out,
                                TARGET,
                                out.let("moved", counter.apply(words).incremented()),
                                words);
                    });
                });
    }

    private Variable firstOf(CExpr owner) {
        return firstNotBelow(
                out,
                FIRST,
                FIRST.plus(COUNT),
                row -> place.apply(format.load(out, SOURCE, row))
                        .shiftRight(SHIFT)
                        .lt(owner));
    }

    /** A binary search whose steps depend only on the number of rows, so that no branch is mispredicted. */
    static Variable firstNotBelow(Block out, CExpr begin, CExpr end, Function<CExpr, CExpr> isBelow) {
        Variable low = out.let("low", begin);
        Variable left = out.let("left", end.minus(begin));
        out.whileTrue(left.gt(0), () -> {
            Variable half = out.let("half_left", left.shiftRight(1));
            out.store(low, isBelow.apply(low.plus(half)).select(low.plus(left).minus(half), low));
            out.store(left, half);
        });
        return low;
    }
}
