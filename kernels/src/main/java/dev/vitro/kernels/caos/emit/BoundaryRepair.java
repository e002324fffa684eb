package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.I;
import static dev.vitro.kernels.caos.emit.Variables.STEPS_LEFT;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.caos.plan.Tiling;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;

/** Writes what follows a CPU's sweep of some rows of a plane: whole vectors have overrun into boundary cells, or skipped them. */
record BoundaryRepair(GridFrame frame, Plane plane) {
    /**
     * Restores the boundary cells among the rows just swept.
     *
     * @param target the rows that were written
     * @param handsOn whether, at the last step, the tile's own cells go on from there to the grid
     */
    void write(RowPointers.Rows target, boolean handsOn) {
        Block code = frame.code;
        Tiling tiling = frame.plan.schedule().tiling();
        Variable row = new Variable("row", INT);
        List<CExpr> position = GridFrame.position(tiling.offsetOfRow(0));
        CExpr first = position.set(tiling.rowAxis(), row);
        List<CExpr> outside = new ArrayList<>();
        List<CExpr> owned = new ArrayList<>(List.of(STEPS_LEFT.eq(0)));
        for (int axis = 1; axis < frame.rank; axis++) {
            if (hasBoundary(axis)) {
                outside.add(position.get(axis).to(UINT).ge(frame.plan.shape().extent(axis)));
            }
            owned.addAll(List.of(
                    position.get(axis).ge(Variables.axis(axis).lo),
                    position.get(axis).lt(Variables.axis(axis).hi)));
        }
        if (!handsOn && outside.isEmpty() && !hasBoundary(0)) {
            return;
        }
        code.count(row, first, first.plus(tiling.rows()), () -> {
            Variable fresh = code.let("fresh", target.of(plane, position));
            Variable fixed = code.let("fixed", frame.rowNow(plane, position));
            if (!outside.isEmpty()) {
                code.when(C.join(Operator.OR, outside), () -> copy(fresh, fixed, SweepKernel.FROM_I, I));
            }
            if (hasBoundary(0)) {
                restoreEnds(fresh, fixed);
            }
            if (handsOn) {
                code.when(
                        C.join(Operator.AND, owned),
                        () -> copy(frame.rowNext(plane, position), fresh, SweepKernel.FIRST_I, SweepKernel.END_I));
            }
        });
    }

    private void restoreEnds(Variable fresh, Variable fixed) {
        Plan plan = frame.plan;
        Block code = frame.code;
        Representation representation = plan.schedule().representation();
        int extent = plan.shape().extent(0);
        int end = representation.elements(extent);
        if (plan.schedule().fusedSteps() > 0) {
            code.when(
                    SweepKernel.FROM_I.eq(0),
                    () -> copy(fresh, fixed, C.of(-representation.elements(plan.boundary(0))), C.of(0)));
        }
        code.when(I.ge(end), () -> {
            if (extent % representation.cellsPerElement() != 0) {
                CExpr inside = C.literal(UINT, (1 << extent) - 1);
                code.store(
                        fresh.at(end - 1),
                        fresh.at(end - 1).bitAnd(inside).bitOr(fixed.at(end - 1).bitAnd(inside.complement())));
            }
            copy(fresh, fixed, C.of(end), C.of(representation.elements(extent + plan.boundary(0))));
        });
    }

    private boolean hasBoundary(int axis) {
        return !frame.plan.shape().isCyclic(axis) && frame.plan.boundary(axis) > 0;
    }

    private void copy(CExpr to, CExpr from, CExpr first, CExpr end) {
        frame.code.call(
                "vitro_copy",
                to.plus(first),
                from.plus(first),
                end.minus(first).times(plane.element().bytes()));
    }
}
