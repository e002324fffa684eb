package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.SPARE;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Signature;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Writes the kernels of an observer of cells by group. Each work item folds its cells into a hash table of its own, and the
 * tables are then merged in pairs. That needs no atomic operation, and sums real numbers in the same order in every run.
 */
public final class GroupKernels {
    /** The words before the first table; {@code groups.cl} has the layout. */
    public static final int HEADER = 16;

    public static final long NO_KEY = Long.MIN_VALUE;

    /** How many pairs of tables a launch merges, and how far apart the tables of a pair are. */
    public static final Variable PAIRS = new Variable("pairs", INT);

    public static final Variable APART = new Variable("apart", INT);
    public static final Signature MERGING = Signature.of("vitro_merging", List.of(SPARE, PAIRS, APART));

    private final GridFrame frame;
    private final Library library;
    private final List<Fold> folds;
    private final List<Flow> flows = new ArrayList<>();
    private final int number;
    private final CExpr width;
    private final Variable header = new Variable("header", LONG.global());
    private final Variable table = new Variable("table", LONG.global());
    private final Variable mask = new Variable("mask", UINT);
    private CFunction findSlot;

    /** @param members of the grouping: the reductions' operands and then the key */
    GroupKernels(GridFrame frame, Observer.Grouping grouping, Observer.Snapshot members) {
        this.frame = frame;
        library = frame.library;
        folds = Measure.foldsByGroup(grouping);
        width = C.of(1 + folds.size());
        number = frame.plan.dataflow().numberOf(members.entries().get(0));
        for (int i = 0; i < members.entries().size(); i++) {
            flows.add(frame.plan.dataflow().entries().get(number + i).flow());
        }
    }

    /** @param number that of the first of the grouping's members among the dataflow's entries */
    public static String foldKernel(int number) {
        return "vitro_group_" + number;
    }

    public static String mergeKernel(int number) {
        return "vitro_merge_groups_" + number;
    }

    void write() {
        library.unit().define("GROUPS_HEADER", HEADER);
        library.include("groups", 1);
        Block code = frame.code;
        findSlot = defineFindSlot();
        frame.kernel("Reductions over the cells, for each key.", foldKernel(number), 0, () -> {
            declareTable();
            code.call("vitro_clear_groups", table, mask, width);
            new CellKernels(frame).eachVector(this::foldCells);
        });

        library.unit().comment("Merges tables of those reductions.");
        library.unit().kernel(mergeKernel(number), MERGING, () -> {
            code.when(C.GLOBAL_ID.ge(PAIRS), code::returns);
            declareTable();
            Variable others = code.let("others", tableOf(C.GLOBAL_ID.plus(APART)));
            code.count("at", C.of(0), mask.to(INT).plus(1), at -> {
                Variable other = code.let("other", others.plus(at.times(width)));
                code.when(
                        other.at(0).ne(C.named(LONG, "NO_KEY")),
                        () -> fold(code, other.at(0).to(INT), i -> total(other, i)));
            });
        });
    }

    /** For a key that is not where its search starts. A new one starts its totals. */
    private CFunction defineFindSlot() {
        Block code = frame.code;
        Variable key = new Variable("key", INT);
        return library.unit()
                .function(table.type(), "vitro_find_slot_" + number, List.of(header, table, mask, key), () -> {
                    Variable slot = code.let(
                            "slot", C.call(table.type(), "vitro_probe_groups", header, table, mask, width, key));
                    code.when(slot.at(0).ne(key), () -> {
                        code.store(slot.at(0), key);
                        for (int i = 0; i < folds.size(); i++) {
                            code.store(
                                    total(slot, i),
                                    Library.literal(
                                            total(slot, i).type(), folds.get(i).identity()));
                        }
                    });
                    code.returns(slot);
                });
    }

    private void declareTable() {
        frame.code.let(header, SPARE.to(LONG.global()));
        frame.code.let(mask, header.at(0).to(UINT).minus(1));
        frame.code.let(table, tableOf(C.GLOBAL_ID));
    }

    private CExpr tableOf(CExpr item) {
        return C.call(table.type(), "vitro_group_table", header, width, item);
    }

    private void foldCells(Body body) {
        Block code = body.code;
        int lanes = library.lanes();
        List<Variable> terms = terms(body);
        Variable keys = code.let("keys", evaluate(body, flows.get(flows.size() - 1), INT));
        if (lanes == 1) {
            fold(code, keys, terms::get);
            return;
        }
        Variables.Axis x = Variables.axis(0);
        Variable isWhole = code.let("is_whole", X.ge(x.lo).and(X.plus(lanes).le(x.hi)));
        library.include("lanes", lanes);
        CExpr differ =
                C.call(BOOL, "vitro_any", keys.ne(keys.lane(0).to(keys.type())).lanesTo(Scalar.SHORT));
        code.branch(
                isWhole.and(differ.not()),
                () -> fold(code, keys.lane(0), i -> Totals.halve(code, folds.get(i), terms.get(i), 1)),
                () -> IntStream.range(0, lanes)
                        .forEach(lane -> code.when(
                                isWhole.or(
                                        X.plus(lane).ge(x.lo).and(X.plus(lane).lt(x.hi))),
                                () -> fold(
                                        code, keys.lane(lane), i -> terms.get(i).lane(lane)))));
    }

    /** What each cell adds to each total. */
    private List<Variable> terms(Body body) {
        List<Variable> terms = new ArrayList<>();
        for (Flow operand : flows.subList(0, flows.size() - 1)) {
            Fold fold = folds.get(terms.size());
            if (fold == Fold.MAGNITUDE) {
                CExpr factor = body.let("factor", evaluate(body, operand, LONG));
                terms.add(body.code.let("term", C.call(Scalar.ULONG.of(library.lanes()), "abs", factor)));
                terms.add(body.code.let(
                        "negative", factor.shiftRight(Long.SIZE - 1).bitAnd(1)));
            } else {
                terms.add(body.code.let("term", evaluate(body, operand, Totals.totalType(library, fold))));
            }
        }
        terms.add(body.code.let("member", C.literal(LONG.of(library.lanes()), 1)));
        return terms;
    }

    private CExpr evaluate(Body body, Flow flow, Scalar type) {
        return new LaneEvaluation(flow, library.lanes())
                .evaluate(body, 0)
                .as(flow.results().get(0), type);
    }

    /** Folds a term into each total of a key. */
    private void fold(Block code, CExpr any, IntFunction<CExpr> term) {
        Variable key = code.let("key", any);
        Variable slot = code.let("slot", table.plus(key.to(UINT).bitAnd(mask).times(width)));
        code.when(slot.at(0).ne(key), () -> code.store(slot, findSlot.call(List.of(header, table, mask, key))));
        for (int i = 0; i < folds.size(); i++) {
            code.store(total(slot, i), folds.get(i).combine(total(slot, i), code.let("next", term.apply(i))));
        }
    }

    private CExpr total(CExpr slot, int fold) {
        return slot.plus(1 + fold)
                .to(Totals.totalType(library, folds.get(fold)).global())
                .at(0);
    }
}
