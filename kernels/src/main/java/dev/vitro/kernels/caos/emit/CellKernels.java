package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.List;
import java.util.function.Consumer;

/**
 * Writes the kernels that visit each cell once and run rarely: inits, loading, observers and snapshots. Values that
 * enter or leave are staged in {@code spare}, row after row, each row widened to the layout's alignment.
 */
record CellKernels(Frame frame) {
    private static final String OWN_ROWS = "for (int # = lo_#; # < hi_#; #++)";

    void init() {
        Section init = frame.plan().dataflow().init();
        Evaluation evaluation = lanes(init.flow());
        kernel(
                "The inits, of the grid and its boundary.",
                CaosKernels.INIT,
                () -> sweep(evaluation, body -> evaluation.update(body, 0, init.fields())));
    }

    void load(int field, Section loader) {
        Evaluation evaluation = lanes(loader.flow());
        Syntax syntax = evaluation.syntax();
        Type type = frame.plan().dataflow().fields().get(field).type();
        Scalar held = Scalar.holding(type, Range.ANY);
        kernel(
                "Loads a field from a file.",
                CaosKernels.loader(field),
                () -> sweep(evaluation, body -> {
                    body.code()
                            .line("const " + syntax.type(held) + " staged = "
                                    + syntax.convert(Scalar.external(type), held, staged(Scalar.external(type))) + ";");
                    evaluation.update(body, 0, loader.fields());
                }));
    }

    void entry(int number, Dataflow.Entry entry) {
        LaneEvaluation evaluation = lanes(entry.flow());
        Scalar type = Scalar.external(entry.entry().value().type());
        kernel(
                "A snapshot's entry: " + Code.safe(entry.entry().name()),
                CaosKernels.entry(number),
                () -> sweep(evaluation, body -> {
                    String value = evaluation
                            .evaluate(body, 0)
                            .as(entry.flow().results().get(0), type);
                    body.code().line(staged(type) + " = " + value + ";");
                }));
    }

    void measure(int number, Measure measure) {
        Evaluation evaluation =
                Evaluation.of(frame.library(), measure.flow(), frame.library().lanes());
        Totals totals = new Totals(frame.library(), List.of(measure));
        frame.kernel("An observer's reductions.", CaosKernels.measure(number), 0, () -> {
            totals.declare(frame.code(), 1);
            eachTile(() -> totals.accumulate(
                    frame.code(),
                    0,
                    evaluation,
                    accumulators ->
                            sweep(evaluation, body -> evaluation.tally(body, 0, measure.folds(), accumulators))));
            totals.publish(frame.code(), "1");
        });
    }

    private LaneEvaluation lanes(Flow flow) {
        return new LaneEvaluation(flow, new Syntax(frame.library().lanes()));
    }

    private void kernel(String comment, String name, Runnable perTile) {
        frame.kernel(comment, name, 0, () -> eachTile(perTile));
    }

    private void eachTile(Runnable perTile) {
        frame.eachTile(
                "get_global_id(0)", "get_global_size(0)", frame.plan().layout().alignment(), () -> {
                    frame.code().line("const int step = 0, t = now;").line(frame.stage(-1));
                    perTile.run();
                });
    }

    private void sweep(Evaluation evaluation, Consumer<Body> statements) {
        RowPointers pointers = new RowPointers(frame.plan().schedule(), Frame::now, Frame::now);
        Body body = new Body(frame.library(), pointers, false);
        statements.accept(body);
        Code code = frame.code();
        frame.eachRow(frame.rank() - 1, 1, axis -> OWN_ROWS, () -> {
            pointers.declare(code);
            code.block("for (int x = base_x; x < hi_x; x += " + evaluation.cells() + ")", () -> {
                code.line("const long i = x >> " + frame.shift() + ";");
                code.lines(body.code().toString());
            });
        });
    }

    private String staged(Scalar type) {
        String row = "0L";
        for (int axis = frame.rank() - 1; axis > 0; axis--) {
            row = "(" + row + " * (end_# - start_#) + # - start_#)".replace("#", Syntax.axis(axis));
        }
        int alignment = frame.plan().layout().alignment();
        String index = row + " * ((end_x - first_x + " + (alignment - 1) + ") & -" + alignment + ") + x - first_x";
        return frame.library()
                .vectorAt(type, frame.library().lanes(), "((global " + type.of(1) + "*)spare)[" + index + "]");
    }
}
