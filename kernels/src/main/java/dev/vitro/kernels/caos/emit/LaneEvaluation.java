package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.List;

/** Computes a flow with a lane for each cell, on either representation. */
record LaneEvaluation(Flow flow, Syntax syntax) implements Evaluation {

    @Override
    public int cells() {
        return syntax.lanes();
    }

    LaneValues evaluate(Body body, int row) {
        LaneValues values = new LaneValues(body, syntax, row);
        values.evaluate(flow.roots());
        flow.checks().forEach(values::report);
        return values;
    }

    @Override
    public void update(Body body, int row, List<Integer> fields) {
        LaneValues values = evaluate(body, row);
        for (int i = 0; i < fields.size(); i++) {
            List<Plane> planes = body.plan().layout().planesOf(fields.get(i));
            Node result = flow.results().get(i);
            if (body.plan().schedule().representation() == Representation.ARRAYS) {
                body.cells()
                        .store(
                                body,
                                planes.get(0),
                                row,
                                syntax.lanes(),
                                values.as(result, planes.get(0).element()));
                continue;
            }
            Range range = body.plan().dataflow().ranges().get(fields.get(i));
            Scalar type = syntax.isVector() ? Scalar.holding(range).unsigned() : Scalar.UINT;
            String position =
                    body.let(syntax.type(type), "", values.as(result, type) + " - " + syntax.literal(type, range.lo()));
            for (int bit = 0; bit < planes.size(); bit++) {
                String truth = "((" + position + " & " + syntax.literal(type, 1L << range.shift() + bit) + ") != "
                        + syntax.literal(type, 0) + ")";
                // Lanes write to bit planes in place only.
                String word =
                        body.cells().old(planes.get(bit), body.plan().schedule().offsetOfRow(row));
                body.code()
                        .line("vitro_insert(&" + word + ", x, " + syntax.convert(type.signed(), Scalar.SHORT, truth)
                                + ");");
            }
        }
    }

    @Override
    public Scalar accumulator(Library library, int result, Fold fold) {
        Node node = flow.results().get(result);
        return switch (fold) {
            case ADD -> Fold.addsInInts(node.range()) ? Scalar.INT : Scalar.LONG;
            case LEAST, GREATEST -> Scalar.INT;
            case MAGNITUDE -> Scalar.ULONG;
            case REAL_ADD, REAL_MULTIPLY -> library.realTotal();
            case REAL_LEAST, REAL_GREATEST -> Scalar.holding(node.type(), node.range());
        };
    }

    /** One register for a total that rounds, as each row needs its own. */
    @Override
    public Syntax accumulatorSyntax(Library library, Fold fold) {
        return fold.rounds()
                ? new Syntax(Math.min(syntax.lanes(), Math.max(1, library.plan().words() / 2)))
                : syntax;
    }

    @Override
    public void tally(Body body, int row, List<Fold> folds, List<String> accumulators) {
        LaneValues values = evaluate(body, row);
        String owned = new LaneInputs(body, syntax, row).owned();
        for (int i = 0; i < folds.size(); i++) {
            Fold fold = folds.get(i);
            Scalar type = accumulator(body.library(), i, fold);
            Node result = flow.results().get(i);
            String value = fold == Fold.MAGNITUDE
                    ? "abs((" + syntax.type(Scalar.LONG) + ")" + values.as(result, Scalar.LONG) + ")"
                    : values.as(result, type);
            String accumulator = accumulators.get(i);
            body.code().block("if " + (syntax.isVector() ? body.ownsRow(row) : owned), () -> {
                body.code().line(syntax.type(type) + " value = " + value + ";");
                if (syntax.isVector()) {
                    body.code()
                            .line("if (x < lo_x || x + " + cells() + " > hi_x) value = "
                                    + syntax.convert(Scalar.INT, type.signed(), owned) + " ? value : "
                                    + syntax.literal(type, fold.identity()) + ";");
                }
                String folded = Totals.halve(
                        body.code(),
                        fold,
                        type,
                        "value",
                        syntax.lanes(),
                        accumulatorSyntax(body.library(), fold).lanes());
                body.code().line(accumulator + " = " + fold.combine(accumulator, folded) + ";");
            });
        }
    }
}
