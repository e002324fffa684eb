package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.PARTIALS;
import static dev.vitro.kernels.caos.emit.Variables.STEP;
import static dev.vitro.kernels.caos.emit.Variables.STEPS;
import static dev.vitro.kernels.ir.Scalar.DOUBLE;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.IntConsumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/**
 * The reductions that one kernel makes. A work item keeps a total, as 64 bits, for each fold at each step; its group
 * publishes them as partial results, which {@code vitro_finish} folds.
 */
final class Totals {
    private final GridFrame frame;
    private final Library library;
    private final Block code;
    private final List<Measure> measures;
    private final List<Fold> folds = new ArrayList<>();
    private final int rows;
    private final Variable totals;
    private final Variable shared;

    /** By fold and then by row. */
    private final Variable[][] accumulators;

    /**
     * @param rows of a body, each of which has its own accumulator for a total that rounds. Which rows share a body
     *     depends on the step's place in its launch, and the total must not.
     */
    Totals(GridFrame frame, List<Measure> measures, int mostSteps, int rows) {
        this.frame = frame;
        this.measures = measures;
        this.rows = rows;
        library = frame.library;
        code = frame.code;
        measures.forEach(measure -> folds.addAll(measure.folds()));
        totals = new Variable("totals", ULONG.array(folds.size()).array(mostSteps));
        shared = new Variable(
                "shared",
                new CType.Array(CType.Space.LOCAL, ULONG, frame.plan.schedule().groupSize()));
        accumulators = new Variable[folds.size()][rows];
    }

    /** Defines the folds on bits, and lists the program's totals for {@code totals.cl}. */
    static void define(Library library) {
        List<CExpr> numbers = new ArrayList<>();
        List<CExpr> identities = new ArrayList<>();
        Set<Fold> used = new TreeSet<>();
        for (Measure measure : library.plan().measures()) {
            for (Fold fold : measure.folds()) {
                used.add(fold);
                numbers.add(C.of(fold.ordinal()));
                identities.add(identityBits(library, fold));
            }
        }
        if (used.isEmpty()) {
            return;
        }
        TranslationUnit unit = library.unit();
        unit.define("FOLDS", C.compound(INT.array(numbers.size()), numbers));
        unit.define("IDENTITIES", C.compound(ULONG.array(numbers.size()), identities));
        library.include("totals", 1);
        List<Variable> operands =
                List.of(new Variable("fold", INT), new Variable("a_bits", ULONG), new Variable("b_bits", ULONG));
        Block code = unit.body();
        unit.inline(ULONG, "vitro_fold", operands, () -> {
            for (Fold fold : used) {
                Scalar type = totalType(library, fold);
                code.when(
                        operands.get(0).eq(fold.ordinal()),
                        () -> code.returns(toBits(fold.combine(
                                code.let(
                                        "a", operands.get(1).to(type.unsigned()).bitsAs(type)),
                                code.let(
                                        "b", operands.get(2).to(type.unsigned()).bitsAs(type))))));
            }
            code.returns(C.of(0));
        });
    }

    static Scalar totalType(Library library, Fold fold) {
        return fold.isReal() ? library.realTotal() : fold == Fold.MAGNITUDE ? ULONG : LONG;
    }

    static CExpr toBits(CExpr value) {
        return value.bitsAs(value.type().scalar().unsigned()).to(ULONG);
    }

    private static CExpr identityBits(Library library, Fold fold) {
        Value identity = fold.identity();
        long bits = !fold.isReal()
                ? identity.asLong()
                : library.realTotal() == DOUBLE
                        ? Double.doubleToLongBits(identity.asDouble())
                        : Integer.toUnsignedLong(Float.floatToIntBits((float) identity.asDouble()));
        return C.literal(ULONG, bits);
    }

    /** Folds a vector's halves together until so many lanes are left. */
    static CExpr halve(Block code, Fold fold, Variable vector, int left) {
        Variable rest = vector;
        for (int half = vector.type().lanes() / 2; half >= left; half /= 2) {
            CType type = vector.type().scalar().of(half);
            rest = code.let(vector.name() + "_" + half, fold.combine(rest.member("lo", type), rest.member("hi", type)));
        }
        return rest;
    }

    /** Whether a fused observer is asked for at the present step. */
    CExpr isRequested(int measure) {
        return frame.requests.get(measure).shiftRight(STEP).bitAnd(1);
    }

    void declare() {
        if (!folds.isEmpty()) {
            code.declare(shared);
            code.declare(totals);
            eachTotal(STEPS, fold -> code.store(total(fold), identityBits(library, folds.get(fold))));
        }
    }

    /** Folds the owned cells of a body's row into a measure's accumulators, which must be open. */
    void accumulate(Body body, int row, int measure, Evaluation evaluation) {
        List<Variable> own = new ArrayList<>();
        for (int fold = first(measure); fold < first(measure + 1); fold++) {
            own.add(accumulators[fold][row % rowsApart(fold)]);
        }
        evaluation.accumulate(body, row, measures.get(measure).folds(), own);
    }

    /** Keeps all of a measure's accumulators open while the statements run. */
    void during(int measure, Evaluation evaluation, Runnable statements) {
        open(measure, evaluation, any -> true);
        statements.run();
        close(measure, any -> true);
    }

    /**
     * Folds in the totals of a group's patch, which {@code reduce} computes if they are stale.
     *
     * @param kept where they lie from one launch to the next
     */
    void keeping(CExpr kept, CExpr isStale, Runnable reduce) {
        List<Variable> earlier = new ArrayList<>();
        for (int fold = 0; fold < folds.size(); fold++) {
            CExpr none = identityBits(library, folds.get(fold));
            earlier.add(code.let("earlier", total(fold)));
            code.store(total(fold), C.LOCAL_ID.eq(0).and(isStale.not()).select(kept.at(fold), none));
        }
        code.when(isStale, reduce);
        for (int fold = 0; fold < folds.size(); fold++) {
            CExpr number = C.of(folds.get(fold).ordinal());
            CExpr own = total(fold);
            CExpr place = kept.plus(fold);
            // PoCL miscompiles the barriers of a group if they lie under a condition.
            code.when(
                    frame.plan.schedule().groupSize() > 1 ? C.TRUE : isStale,
                    () -> code.call("vitro_publish", place, number, own, shared));
            code.store(own, earlier.get(fold));
            code.when(C.LOCAL_ID.eq(0), () -> code.store(own, C.call(ULONG, "vitro_fold", number, own, place.at(0))));
        }
    }

    /** Declares the accumulators of a measure's chosen folds. */
    void open(int measure, Evaluation evaluation, Predicate<Fold> chosen) {
        for (int i = first(measure); i < first(measure + 1); i++) {
            Fold fold = folds.get(i);
            for (int row = 0; chosen.test(fold) && row < rowsApart(i); row++) {
                accumulators[i][row] = code.let(
                        "sofar",
                        Library.literal(evaluation.accumulator(library, i - first(measure), fold), fold.identity()));
            }
        }
    }

    /** Folds those accumulators into the present step's totals. */
    void close(int measure, Predicate<Fold> chosen) {
        for (int i = first(measure); i < first(measure + 1); i++) {
            Fold fold = folds.get(i);
            for (int row = 0; chosen.test(fold) && row < rowsApart(i); row++) {
                CExpr one =
                        halve(code, fold, code.let("wide", accumulators[i][row].lanesTo(totalType(library, fold))), 1);
                code.store(total(i), C.call(ULONG, "vitro_fold", C.of(fold.ordinal()), total(i), toBits(one)));
            }
        }
    }

    /** Makes the totals of one step, which the statements reduce, and stores them from a place on. */
    void reduceTo(CExpr place, Runnable statements) {
        code.scope(() -> {
            code.let(STEP, C.of(0));
            code.declare(totals);
            IntStream.range(0, folds.size())
                    .forEach(fold -> code.store(total(fold), identityBits(library, folds.get(fold))));
            statements.run();
            IntStream.range(0, folds.size()).forEach(fold -> code.store(place.at(fold), total(fold)));
        });
    }

    /** Publishes the totals of the first so many steps. */
    void publish(CExpr steps) {
        if (!folds.isEmpty()) {
            eachTotal(
                    steps,
                    fold -> code.call(
                            "vitro_publish",
                            partial(fold, C.GROUPS, C.GROUP_ID).address(),
                            C.of(folds.get(fold).ordinal()),
                            total(fold),
                            shared));
        }
    }

    /** The same for a fused pass, which publishes nothing if no observer is asked for. */
    void publishRequested() {
        publish(C.join(Operator.BIT_OR, frame.requests).ne(0).select(STEPS, C.of(0)));
    }

    /** Publishes the present step's totals as those of a band, whichever thread has swept it, and starts them afresh. */
    void publishBand(CExpr bands, CExpr band) {
        for (int fold = 0; fold < folds.size(); fold++) {
            code.store(partial(fold, bands, band), total(fold));
            code.store(total(fold), identityBits(library, folds.get(fold)));
        }
    }

    private void eachTotal(CExpr steps, IntConsumer statement) {
        code.count(STEP, C.of(0), steps, () -> IntStream.range(0, folds.size()).forEach(statement));
    }

    private CExpr total(int fold) {
        return totals.at(STEP).at(fold);
    }

    private CExpr partial(int fold, CExpr parts, CExpr part) {
        return PARTIALS.at(STEP.times(folds.size()).plus(fold).times(parts).plus(part));
    }

    private int first(int measure) {
        return measure == 0
                ? 0
                : first(measure - 1) + measures.get(measure - 1).folds().size();
    }

    private int rowsApart(int fold) {
        return folds.get(fold).rounds() ? rows : 1;
    }
}
