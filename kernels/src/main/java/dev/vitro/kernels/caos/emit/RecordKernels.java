package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BEGIN;
import static dev.vitro.kernels.caos.emit.Variables.END;
import static dev.vitro.kernels.caos.emit.Variables.FIRST;
import static dev.vitro.kernels.caos.emit.Variables.SCRATCH;
import static dev.vitro.kernels.caos.emit.Variables.SELF;
import static dev.vitro.kernels.caos.emit.Variables.SPARE;
import static dev.vitro.kernels.ir.Scalar.CHAR;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.SHORT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;

/** Writes the kernels through which agents of one kind enter and leave a block, as records of a word for each column. */
record RecordKernels(AgentFrame frame, Symbol.Kind kind, Block code) {
    void write() {
        transfer("Copies to the records in `spare`", AgentKernels.pack(kind), (element, word) -> {
            Scalar type = element.type().scalar();
            // Only positions are shorts, and a ghost's may be negative.
            CExpr wide = type == SHORT ? element.to(INT) : element;
            code.store(word, wide.bitsAs(wide.type().scalar().unsigned()));
        });
        transfer("Copies from the records in `spare`", AgentKernels.unpack(kind), (element, word) -> {
            Scalar type = element.type().scalar();
            code.store(element, word.to(type.unsigned()).bitsAs(type));
        });
        if (frame.plan.partition().count() > 1) {
            outside();
        }
    }

    private void transfer(String comment, String name, BiConsumer<CExpr, CExpr> copy) {
        List<AgentLayout.Column> columns = frame.layout(kind).columns();
        frame.kernel(
                comment + " the rows from `first` or, if that is 0, those that `scratch` lists.",
                name,
                -1,
                () -> frame.eachItem(() -> code.count("i", BEGIN, END, i -> {
                    code.let(SELF, FIRST.ne(0).select(FIRST.plus(i), SCRATCH.at(i)));
                    Variable record =
                            code.let("record", SPARE.to(ULONG.global()).plus(i.times(columns.size())));
                    for (int word = 0; word < columns.size(); word++) {
                        copy.accept(frame.own(columns.get(word)), record.at(word));
                    }
                })));
    }

    private void outside() {
        frame.kernel(
                "Counts the agents outside a box, and lists each as the number of its block above its row.",
                AgentKernels.outside(kind),
                -1,
                () -> frame.eachItem(() -> frame.eachRowAmong(this::areOutside, () -> {
                    frame.identify(code, kind, frame.cell());
                    code.when(
                            frame.isOutside(),
                            () -> code.store(
                                    SCRATCH.to(LONG.global())
                                            .at(C.call(INT, "INCREMENT", SCRATCH)
                                                    .plus(1)),
                                    frame.holder(GridFrame.position(frame.here()))
                                            .shiftLeft(Integer.SIZE)
                                            .plus(SELF)));
                })));
    }

    private CExpr areOutside() {
        List<CExpr> outside = new ArrayList<>();
        for (int number = 0; number < frame.program.rank(); number++) {
            CExpr positions = frame.own(frame.layout(kind).position(number)).vector(Layout.LANES);
            Variables.Axis axis = Variables.axis(number);
            Scalar type = positions.type().scalar();
            outside.add(positions
                    .lt(axis.start.to(type))
                    .bitOr(positions.ge(axis.end.to(type)))
                    .lanesTo(CHAR));
        }
        return C.join(Operator.BIT_OR, outside);
    }
}
