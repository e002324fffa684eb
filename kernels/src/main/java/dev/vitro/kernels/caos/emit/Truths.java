package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.CHAR;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;

/** Values that say something of each cell of a vector: in a bit on bit planes, and otherwise in a lane. */
record Truths(Plan plan) {
    CType type() {
        return isSliced()
                ? UINT.of(plan.words())
                : CHAR.of(plan.schedule().threading().lanes());
    }

    int lanes() {
        return type().lanes();
    }

    int cells() {
        return lanes() * plan.schedule().representation().cellsPerElement();
    }

    CExpr none() {
        return C.literal(type(), 0);
    }

    /** The cells of the vector at {@link Variables#X} that lie within the present bounds. */
    CExpr inside() {
        Variables.Axis axis = Variables.axis(0);
        CExpr x = Body.counting(X, cells() / lanes(), lanes());
        return isSliced()
                ? CircuitEvaluation.lowBits(axis.hi.minus(x))
                        .bitAnd(CircuitEvaluation.lowBits(axis.lo.minus(x)).complement())
                : x.ge(axis.lo).bitAnd(x.lt(axis.hi)).lanesTo(CHAR);
    }

    /** Where two vectors of a plane differ in any bit. */
    CExpr differ(CExpr a, CExpr b) {
        CType bits = a.type().scalar().unsigned().of(lanes());
        return isSliced() ? a.bitXor(b) : a.bitsAs(bits).ne(b.bitsAs(bits)).lanesTo(CHAR);
    }

    /** Takes each cell from one of two vectors of a plane. */
    CExpr choose(CExpr truths, CExpr then, CExpr otherwise) {
        return isSliced()
                ? C.call(type(), "vitro_choose", truths, then, otherwise)
                : truths.lanesTo(then.type().scalar().signed()).select(then, otherwise);
    }

    /** Where a flow with one result, 0 or 1, gives 1 in a body's first row. */
    CExpr of(Flow flow, Body body) {
        return isSliced()
                ? new CircuitEvaluation(plan, flow, plan.circuits().of(flow).orElseThrow()).truth(body)
                : new LaneEvaluation(flow, lanes())
                        .evaluate(body, 0)
                        .as(flow.results().get(0), CHAR)
                        .negated()
                        .lanesTo(CHAR);
    }

    CExpr any(CExpr truths) {
        return C.call(BOOL, "vitro_any" + suffix(), truths);
    }

    /** The first of the cells that are true, of which there must be some. */
    CExpr first(CExpr truths) {
        return C.call(INT, "vitro_first" + suffix(), truths);
    }

    CExpr last(CExpr truths) {
        return C.call(INT, "vitro_last" + suffix(), truths);
    }

    private String suffix() {
        return isSliced() ? "_bit" : "_lane";
    }

    private boolean isSliced() {
        return plan.schedule().representation() == Representation.PLANES;
    }
}
