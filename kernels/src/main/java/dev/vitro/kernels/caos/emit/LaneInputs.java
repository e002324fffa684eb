package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.CROWDED;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.SHORT;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Scalar;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;

/** Writes what the lanes of one row take from outside the graph: old values and draws. */
record LaneInputs(Body body, int lanes, int row) {
    /** Whether the work item answers for each cell. */
    CExpr owned() {
        CExpr x = Body.counting(X, 1, lanes);
        CExpr ownsRow = lanes > 1 ? body.ownsRow(row).negated().to(x.type()) : body.ownsRow(row);
        return x.ge(Variables.axis(0).lo).bitAnd(x.lt(Variables.axis(0).hi)).bitAnd(ownsRow);
    }

    /** A field's old values at an offset, and from there at a distance in cells that is computed. */
    CExpr read(int field, List<Integer> offset, CExpr distance) {
        List<Plane> planes = body.plan.layout().planesOf(field);
        Plane last = planes.get(planes.size() - 1);
        if (last.representation() == Representation.PLANES) {
            return unpacked(planes, offset, distance);
        }
        Function<Plane, CExpr> element = plane -> distance.is(0)
                ? body.old(plane, offset, row)
                : body.old(plane, offset, row).address().at(distance);
        Program program = body.plan.dataflow().setup().program();
        for (Symbol.Kind kind : program.kinds()) {
            if (new Bin(kind, true).field(program) == field) {
                // Of a ring, which each agent enters at its own row, there is only to say that it is not empty.
                return body.plan.binning().hasRings(kind)
                        ? C.of(1)
                        : body.let("head", Variables.table(kind).head(element.apply(last)));
            }
        }
        CExpr value = body.load(last, element.apply(last), lanes);
        if (planes.size() > 1) {
            return CROWDED.select(
                    value.lanesTo(INT).plus(element.apply(planes.get(0)).vector(lanes)), value.lanesTo(INT));
        }
        return lanes > 1 || last.element().isReal() ? value : value.to(INT);
    }

    /** The load at an index into the list. Lanes with indices of their own read one by one. */
    CExpr gather(List<Op.Load> loads, CExpr index, Scalar type) {
        List<Value> distances = loads.stream()
                .<Value>map(load -> new Value.Int(body.plan.layout().distance(load.offset())))
                .toList();
        boolean areNear = distances.stream().allMatch(distance -> Math.abs(distance.asLong()) <= Integer.MAX_VALUE);
        CExpr table = body.library.table(areNear ? INT : LONG, distances);
        int field = loads.get(0).field();
        List<Integer> here = Collections.nCopies(body.plan.shape().rank(), 0);
        if (index.type().lanes() == 1) {
            return read(field, here, body.let("distance", table.at(index).to(LONG)));
        }
        LaneInputs one = new LaneInputs(body, 1, row);
        return Body.byLane(
                type,
                lanes,
                lane -> one.read(
                        field, here, table.at(index.lane(lane)).to(LONG).plus(lane)));
    }

    private CExpr unpacked(List<Plane> planes, List<Integer> offset, CExpr distance) {
        Range range = body.plan.dataflow().ranges().get(planes.get(0).field());
        Scalar type = lanes > 1 ? range.narrowest() : INT;
        List<Integer> ofRow = new ArrayList<>(offset);
        CExpr bit = X.bitAnd(Integer.SIZE - 1).plus(ofRow.set(0, 0)).plus(distance);
        CExpr sum = C.literal(type.unsigned().of(lanes), range.lo());
        int weight = range.shift();
        for (Plane plane : planes) {
            CExpr word = body.old(plane, ofRow, row).address();
            sum = sum.plus(
                    lanes == 1
                            ? C.call(UINT, "vitro_bit", word, bit).shiftLeft(weight++)
                            : C.call(SHORT.of(lanes), "vitro_spread", C.call(UINT, "vitro_window", word, bit))
                                    .lanesTo(type.unsigned())
                                    .bitAnd(1L << weight++));
        }
        return body.let("v", sum.lanesTo(type));
    }

    /** Calls a function of {@code draws.cl} on a sliced draw. */
    CExpr sliced(Scalar result, String function, CExpr place, CExpr argument) {
        CExpr draw = body.drawIn(row, place);
        CExpr leading = body.let("digits", C.call(SHORT.of(lanes), "vitro_head", draw, body.position(0, row)));
        return C.call(result.of(lanes), function, draw, body.position(0, row), leading, argument);
    }

    /** A whole word of a draw for each cell. */
    CExpr word(CExpr place) {
        return C.call(UINT.of(lanes), "vitro_word", body.drawIn(row, place), body.position(0, row));
    }
}
