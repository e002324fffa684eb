package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BASE_X;
import static dev.vitro.kernels.caos.emit.Variables.I;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.kernels.caos.plan.TileGrid;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;

/** Writes the loops in which a group's work items share out one box of a {@link TileGrid}, a column of vectors at a time. */
record TileLoops(GridFrame frame, TileGrid grid) {
    /** Declares the bounds of the box with this number. A block that is smaller than others may have empty boxes. */
    void bound(CExpr number) {
        Block code = frame.code;
        CExpr rest = number.to(UINT);
        for (int i = 0; i < frame.rank; i++) {
            Variables.Axis axis = Variables.axis(i);
            int side = grid.sides().get(i);
            CExpr first = code.let(
                    i == 0 ? BASE_X : axis.lo,
                    origin(i).plus(rest.modulo(grid.counts().get(i)).to(INT).times(side)));
            if (i == 0) {
                code.let(axis.lo, C.max(BASE_X, axis.start));
            }
            code.let(axis.hi, first.plus(C.min(C.of(side), axis.end.minus(first))));
            rest = rest.dividedBy(grid.counts().get(i));
        }
    }

    /** The number of the box that holds the present bounds' first cell. */
    CExpr number() {
        CExpr number = C.of(0);
        for (int axis = frame.rank - 1; axis >= 0; axis--) {
            CExpr own = Variables.axis(axis)
                    .lo
                    .minus(origin(axis))
                    .to(UINT)
                    .dividedBy(grid.sides().get(axis));
            number = number.is(0) ? own : number.times(grid.counts().get(axis)).plus(own);
        }
        return number;
    }

    /** Loops along all axes but the row axis, with vectors of so many cells. */
    void eachColumn(int cells, Runnable body) {
        Block code = frame.code;
        Runnable vectors = () -> code.count(
                X,
                BASE_X.plus(
                        isShared() ? C.LOCAL_ID.to(INT).modulo(across(cells)).times(cells) : C.of(0)),
                Variables.axis(0).hi,
                C.of(across(cells) * cells),
                () -> {
                    code.let(I, X.shiftRight(frame.shift));
                    body.run();
                });
        GridFrame.nest(
                frame.rank - 1,
                1,
                (number, inner) -> {
                    Variables.Axis axis = Variables.axis(number);
                    if (axis == rowAxis()) {
                        inner.run();
                    } else {
                        code.count(axis.position, axis.lo, axis.hi, inner);
                    }
                },
                vectors);
    }

    /** Loops down such a column, so many rows at a time. Only a CPU may take more than one. */
    void eachRow(int cells, CExpr from, CExpr to, int rows, Runnable body) {
        frame.code.count(
                rowAxis().position,
                from.plus(isShared() ? C.LOCAL_ID.to(INT).dividedBy(across(cells)) : C.of(0)),
                to,
                C.of(rows * frame.plan.schedule().groupSize() / across(cells)),
                body);
    }

    Variables.Axis rowAxis() {
        return Variables.axis(frame.plan.dataflow().rowAxis());
    }

    private boolean isShared() {
        return frame.plan.schedule().groupSize() > 1;
    }

    /** The work items that lie side by side along the first axis. */
    private int across(int cells) {
        return Math.min(
                frame.plan.schedule().groupSize(),
                Integer.highestOneBit(Math.max(1, grid.sides().get(0) / cells)));
    }

    private CExpr origin(int axis) {
        CExpr start = Variables.axis(axis).start;
        return axis == 0 ? start.bitAnd(-frame.plan.tileAlignment()) : start;
    }
}
