package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.SHORT;
import static dev.vitro.kernels.ir.Scalar.UINT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;

/** Computes a flow with a lane for each cell, on either representation. */
record LaneEvaluation(Flow flow, int lanes) implements Evaluation {
    @Override
    public int cells() {
        return lanes;
    }

    LaneValues evaluate(Body body, int row) {
        LaneValues values = new LaneValues(body, lanes, row);
        ActionWriter.perform(flow.actions(), List.of(values));
        return finish(values);
    }

    private LaneValues finish(LaneValues values) {
        List<Node> roots = new ArrayList<>(flow.results());
        flow.checks().forEach(check -> roots.add(check.failed()));
        values.evaluate(roots);
        flow.checks().forEach(values::report);
        return values;
    }

    @Override
    public void update(Body body, int rows, List<Integer> fields) {
        List<LaneValues> all = new ArrayList<>();
        for (int row = 0; row < rows; row++) {
            all.add(new LaneValues(body, lanes, row));
        }
        update(body, all, fields);
    }

    void update(Body body, List<LaneValues> all, List<Integer> fields) {
        ActionWriter.perform(flow.actions(), all);
        for (int row = 0; row < all.size(); row++) {
            LaneValues values = finish(all.get(row));
            for (int i = 0; i < fields.size(); i++) {
                List<Plane> planes = body.plan.layout().planesOf(fields.get(i));
                Plane first = planes.get(0);
                if (first.representation() == Representation.PLANES) {
                    storeBits(body, row, planes, values, flow.results().get(i));
                } else if (body.plan.schedule().representation() == Representation.ARRAYS) {
                    // Among bit planes, an array is a bin, which the host has zeroed.
                    body.cells.store(body, first, row, values.as(flow.results().get(i), first.element()));
                }
            }
        }
    }

    /** Lanes write to bit planes in place only. */
    private void storeBits(Body body, int row, List<Plane> planes, LaneValues values, Node result) {
        Range range = body.plan.dataflow().ranges().get(planes.get(0).field());
        CExpr value = values.as(result, lanes > 1 ? range.narrowest().unsigned() : UINT);
        CExpr position = body.let("v", value.minus(C.literal(value.type(), range.lo())));
        for (int bit = 0; bit < planes.size(); bit++) {
            CExpr truth = position.bitAnd(C.literal(value.type(), 1L << range.shift() + bit))
                    .ne(0);
            CExpr word = body.cells.old(
                    planes.get(bit), body.plan.schedule().tiling().offsetOfRow(row));
            body.code.call("vitro_insert", word.address(), X, truth.lanesTo(SHORT));
        }
    }

    /** A total that rounds takes one register, as each row needs its own. */
    @Override
    public CType accumulator(Library library, int result, Fold fold) {
        Node node = flow.results().get(result);
        Scalar type =
                switch (fold) {
                    case ADD -> Fold.addsInInts(node.range()) ? INT : LONG;
                    case LEAST, GREATEST -> INT;
                    case MAGNITUDE -> ULONG;
                    case REAL_ADD, REAL_MULTIPLY -> library.realTotal();
                    case REAL_LEAST, REAL_GREATEST -> node.narrowest();
                };
        return type.of(
                fold.rounds() ? Math.min(lanes, Math.max(1, library.plan().words() / 2)) : lanes);
    }

    @Override
    public void accumulate(Body body, int row, List<Fold> folds, List<Variable> accumulators) {
        LaneValues values = evaluate(body, row);
        CExpr owned = new LaneInputs(body, lanes, row).owned();
        Variables.Axis x = Variables.axis(0);
        for (int i = 0; i < folds.size(); i++) {
            Fold fold = folds.get(i);
            Variable accumulator = accumulators.get(i);
            Scalar type = accumulator.type().scalar();
            Node result = flow.results().get(i);
            CExpr whole = fold == Fold.MAGNITUDE
                    ? C.call(ULONG.of(lanes), "abs", values.as(result, INT).lanesTo(LONG))
                    : values.as(result, type);
            body.code.when(lanes > 1 ? body.ownsRow(row) : owned, () -> {
                Variable value = body.code.let("value", whole);
                if (lanes > 1) {
                    CExpr masked =
                            owned.lanesTo(type.signed()).select(value, Library.literal(value.type(), fold.identity()));
                    body.code.when(X.lt(x.lo).or(X.plus(lanes).gt(x.hi)), () -> body.code.store(value, masked));
                }
                CExpr term =
                        Totals.halve(body.code, fold, value, accumulator.type().lanes());
                CExpr folded = fold.combine(accumulator, term);
                boolean isExtreme = fold.isReal() && !fold.rounds() && lanes >= 4;
                body.code.store(
                        accumulator,
                        isExtreme ? C.call(folded.type(), fold.name(), accumulator, term, folded) : folded);
            });
        }
    }
}
