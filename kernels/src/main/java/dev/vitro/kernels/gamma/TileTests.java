package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.DOUBLE;
import static dev.vitro.kernels.ir.Scalar.FLOAT;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UINT;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Range;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.Variable;
import java.util.List;
import java.util.Optional;

/** Makes tests on a tile of rows in vectors. A lane that cannot be evaluated may come out either way: it is no match. */
record TileTests(ScanPruning scan) {
    /** Below 1 by more than the roundings of a quotient of floats can make up. */
    private static final double JUST_BELOW_ONE = 1 - 0x1p-20;

    private record Lanes(Domain domain, CExpr code) {}

    CExpr anyRowPasses(List<Expr> tests) {
        CExpr all = tests.stream().map(this::mask).reduce(CExpr::bitAnd).orElseThrow();
        return C.call(BOOL, "ANY_LANE", scan.out.let("passing", all));
    }

    private CExpr mask(Expr expr) {
        Expr.Apply test = (Expr.Apply) expr;
        return switch (test.operator()) {
            case NOT -> mask(test.left()).complement();
            case AND -> mask(test.left()).bitAnd(mask(test.right()));
            case OR -> mask(test.left()).bitOr(mask(test.right()));
            default -> {
                Lanes a = lanes(test.left());
                Lanes b = lanes(test.right());
                Scalar lane = lane(a.domain.join(b.domain));
                yield Expressions.plain(test.operator(), a.code.lanesTo(lane), b.code.lanesTo(lane))
                        .lanesTo(INT);
            }
        };
    }

    private Lanes lanes(Expr expr) {
        Optional<Operand> fixed = scan.invariant(expr);
        if (fixed.isPresent()) {
            Scalar lane = lane(fixed.get().domain());
            return new Lanes(fixed.get().domain(), fixed.get().code().to(lane).to(lane.of(Layout.TILE)));
        }
        if (!(expr instanceof Expr.Apply apply)) {
            int column = scan.column(expr);
            return new Lanes(
                    scan.table.domain(column),
                    let(scan.table.cells(column).at(scan.at).vector(Layout.TILE)));
        }
        Operator operator = apply.operator();
        Lanes a = lanes(apply.left());
        Lanes b = operator.arity() == 1 ? a : lanes(apply.right());
        Domain domain = Domain.of(operator, a.domain, b.domain);
        Scalar lane = lane(domain.join(a.domain).join(b.domain));
        boolean divides = operator == Operator.DIVIDE || operator == Operator.DIV || operator == Operator.MOD;
        return new Lanes(
                domain,
                let(
                        divides && !domain.reals()
                                ? divide(operator == Operator.MOD, a, b)
                                : Expressions.plain(operator, a.code.lanesTo(lane), b.code.lanesTo(lane))));
    }

    /** No CPU divides vectors of integers, so floats estimate the quotient of the magnitudes, at most 1 too low. */
    private CExpr divide(boolean wantsRemainder, Lanes dividend, Lanes divisor) {
        CExpr a = magnitude(dividend);
        CExpr b = magnitude(divisor);
        CExpr quotient;
        if (dividend.domain.integers().within(Range.SMALL)
                && divisor.domain.integers().within(Range.SMALL)) {
            quotient = let(a.lanesTo(FLOAT).dividedBy(b.lanesTo(FLOAT)).lanesTo(INT));
        } else {
            // A float has 24 bits, so a second estimate divides what the first has left.
            CExpr inverse = let(C.real(FLOAT.of(Layout.TILE), JUST_BELOW_ONE).dividedBy(b.lanesTo(FLOAT)));
            CExpr first = let(a.lanesTo(FLOAT).times(inverse).lanesTo(INT));
            quotient = let(first.plus(
                    a.minus(first.times(b)).lanesTo(FLOAT).times(inverse).lanesTo(INT)));
        }
        CExpr rest = let(a.minus(quotient.times(b)));
        if (wantsRemainder) {
            return signed(
                    let(C.min(rest.lanesTo(UINT), rest.minus(b).lanesTo(UINT)).lanesTo(INT)), dividend);
        }
        // A true comparison of vectors is -1.
        return signed(signed(quotient.minus(rest.ge(b)), dividend), divisor);
    }

    private CExpr magnitude(Lanes value) {
        return let(signed(value.code.lanesTo(INT), value));
    }

    /** Negated in the lanes where the other is negative. */
    private CExpr signed(CExpr value, Lanes other) {
        if (other.domain.integers().least() >= 0) {
            return value;
        }
        CExpr negative = let(other.code.lanesTo(INT).lt(0));
        return value.bitXor(negative).minus(negative);
    }

    private static Scalar lane(Domain domain) {
        return domain.reals() ? DOUBLE : domain.bits().within(Range.NARROW) ? INT : LONG;
    }

    private CExpr let(CExpr value) {
        return value instanceof Variable ? value : scan.out.let("tile", value);
    }
}
