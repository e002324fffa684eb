package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BASE_X;
import static dev.vitro.kernels.caos.emit.Variables.FIRST_X;
import static dev.vitro.kernels.caos.emit.Variables.I;
import static dev.vitro.kernels.caos.emit.Variables.SPARE;
import static dev.vitro.kernels.caos.emit.Variables.X;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Scalar;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Writes the kernels that visit each cell once and run rarely: inits, loading, observers and snapshots. Values that
 * enter or leave are staged in {@code spare}, row after row, each row widened to the layout's alignment.
 */
record CellKernels(GridFrame frame) {
    void init(String name, Section init) {
        kernel(
                "The inits, of the grid and its boundary.",
                name,
                body -> lanes(init.flow()).update(body, 1, init.fields()));
    }

    void load(int field, Section loader) {
        Field own = frame.plan.dataflow().fields().get(field);
        kernel("Loads " + own + " from a file.", CaosKernels.loader(field), body -> {
            LaneValues values = new LaneValues(body, frame.library.lanes(), 0);
            for (Node node : loader.flow().nodes()) {
                if (node.op() == Op.Given.STAGED) {
                    values.provide(
                            node,
                            body.let(
                                    "staged", staged(Range.external(own.type())).lanesTo(node.narrowest())));
                }
            }
            lanes(loader.flow()).update(body, List.of(values), loader.fields());
        });
    }

    void entry(String comment, String name, Type type, Flow flow) {
        kernel(
                comment,
                name,
                body -> body.code.store(
                        staged(Range.external(type)),
                        lanes(flow).evaluate(body, 0).as(flow.results().get(0), Range.external(type))));
    }

    void measure(int number, Measure measure) {
        Evaluation evaluation = Evaluation.of(frame.plan, measure.flow(), frame.library.lanes());
        Totals totals = new Totals(frame, List.of(measure), 1, 1);
        frame.kernel("Reductions over the cells.", CaosKernels.measure(number), Math.max(0, measure.section()), () -> {
            totals.declare();
            eachTile(
                    measure.section(),
                    () -> totals.during(
                            0,
                            evaluation,
                            () -> sweep(evaluation.cells(), body -> totals.accumulate(body, 0, 0, evaluation))));
            totals.publish(C.of(1));
        });
    }

    private LaneEvaluation lanes(Flow flow) {
        return new LaneEvaluation(flow, frame.library.lanes());
    }

    private void kernel(String comment, String name, Consumer<Body> statements) {
        frame.kernel(comment, name, 0, () -> eachVector(statements));
    }

    /** Runs the statements on each vector of the work item's cells. */
    void eachVector(Consumer<Body> statements) {
        eachTile(-1, () -> sweep(frame.library.lanes(), statements));
    }

    private void eachTile(int section, Runnable perTile) {
        frame.declareOneStep(section);
        frame.eachTile(C.GLOBAL_ID, C.GLOBAL_SIZE, frame.plan.layout().alignment(), perTile);
    }

    /** Folds a tile of any size into one of the measures of some totals, a row at a time. */
    void reduceRows(Totals totals, int number, Measure measure) {
        Evaluation evaluation = Evaluation.of(frame.plan, measure.flow(), frame.library.lanes());
        eachRow(() -> totals.during(
                number,
                evaluation,
                () -> along(evaluation.cells(), body -> totals.accumulate(body, 0, number, evaluation))));
    }

    private void sweep(int cells, Consumer<Body> statements) {
        eachRow(() -> along(cells, statements));
    }

    private void eachRow(Runnable row) {
        BiConsumer<Integer, Runnable> ownRows = (axis, inner) -> frame.code.count(
                Variables.axis(axis).position, Variables.axis(axis).lo, Variables.axis(axis).hi, inner);
        GridFrame.nest(frame.rank - 1, 1, ownRows, row);
    }

    private void along(int cells, Consumer<Body> statements) {
        RowPointers pointers = new RowPointers(frame.plan.schedule().tiling(), I, frame::rowNow, frame::rowNow);
        Body body = new Body(frame.library, pointers);
        statements.accept(body);
        Block code = frame.code;
        code.add(pointers.declarations());
        code.count(X, BASE_X, Variables.axis(0).hi, C.of(cells), () -> {
            code.let(I, X.shiftRight(frame.shift));
            code.add(body.code);
        });
    }

    private CExpr staged(Scalar type) {
        CExpr row = C.of(0L);
        for (int number = frame.rank - 1; number > 0; number--) {
            Variables.Axis axis = Variables.axis(number);
            row = row.times(axis.length()).plus(axis.position.minus(axis.start));
        }
        int alignment = frame.plan.layout().alignment();
        CExpr pitch = Variables.axis(0).end.minus(FIRST_X).plus(alignment - 1).bitAnd(-alignment);
        return SPARE.to(type.global())
                .at(row.times(pitch).plus(X).minus(FIRST_X))
                .vector(frame.library.lanes());
    }
}
