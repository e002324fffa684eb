package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.DOUBLE;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Range;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Variable;
import java.util.Optional;

/** Decides by interval arithmetic whether any row under one node of the summaries may pass a test. */
record IntervalTests(ScanPruning scan, Variable node) {
    private record Bounds(Domain domain, CExpr least, CExpr most) {}

    CExpr mayPass(Expr expr) {
        Expr.Apply test = (Expr.Apply) expr;
        if (!test.operator().isComparison()) {
            return Expressions.plain(test.operator(), mayPass(test.left()), mayPass(test.right()));
        }
        Bounds a = bounds(test.left());
        Bounds b = bounds(test.right());
        return switch (test.operator()) {
            case LESS, AT_MOST -> Expressions.plain(test.operator(), a.least, b.most);
            case GREATER, AT_LEAST -> Expressions.plain(test.operator(), a.most, b.least);
            case EQUAL -> a.least.le(b.most).and(b.least.le(a.most));
            case UNEQUAL -> a.least.ne(b.most).or(a.most.ne(b.least));
            default -> throw new IllegalArgumentException("summaries cannot settle " + test);
        };
    }

    private Bounds bounds(Expr expr) {
        Optional<Operand> fixed = scan.invariant(expr);
        if (fixed.isPresent()) {
            return new Bounds(
                    fixed.get().domain(), fixed.get().code(), fixed.get().code());
        }
        if (!(expr instanceof Expr.Apply apply)) {
            CExpr summary = scan.table.summary(scan.column(expr));
            return new Bounds(scan.table.domain(scan.column(expr)), summary.at(node), summary.at(node.plus(1)));
        }
        Operator operator = apply.operator();
        Bounds a = bounds(apply.left());
        Bounds b = operator.arity() == 1 ? a : bounds(apply.right());
        Domain domain = Domain.of(operator, a.domain, b.domain);
        boolean saturates = !domain.reals()
                && Range.image(operator, a.domain.integers(), b.domain.integers())
                        .overflows();
        Arithmetic math = new Arithmetic(scan.out, domain, saturates);
        return switch (operator) {
            case MIN, MAX, ADD -> math.endByEnd(operator, a, b);
            case SUBTRACT -> math.endByEnd(operator, a, new Bounds(b.domain, b.most, b.least));
            case NEGATE -> math.negated(a);
            case ABS -> math.magnitude(a);
            case SQRT -> new Bounds(domain, math.root(a.least), math.root(a.most));
            case MULTIPLY -> apply.left().equals(apply.right()) ? math.square(a) : math.product(a, b);
            default -> throw new IllegalArgumentException("no bounds for " + apply);
        };
    }

    /** The steps of one operation, whose results are in the domain. */
    private record Arithmetic(Block out, Domain domain, boolean saturates) {
        CExpr apply(Operator operator, CExpr x, CExpr y) {
            return declared(
                    saturates && operator != Operator.MIN && operator != Operator.MAX
                            ? C.call(LONG, "bound_" + StoreCode.lowerCase(operator), x, y)
                            : Expressions.plain(operator, x, y));
        }

        Bounds endByEnd(Operator operator, Bounds a, Bounds b) {
            return new Bounds(domain, apply(operator, a.least, b.least), apply(operator, a.most, b.most));
        }

        Bounds negated(Bounds a) {
            return new Bounds(domain, apply(Operator.SUBTRACT, ZERO, a.most), apply(Operator.SUBTRACT, ZERO, a.least));
        }

        Bounds magnitude(Bounds a) {
            Bounds larger = endByEnd(Operator.MAX, a, negated(a));
            return new Bounds(domain, apply(Operator.MAX, ZERO, larger.least), larger.most);
        }

        Bounds square(Bounds a) {
            Bounds root = magnitude(a);
            return endByEnd(Operator.MULTIPLY, root, root);
        }

        Bounds product(Bounds a, Bounds b) {
            Bounds straight = endByEnd(Operator.MULTIPLY, a, b);
            Bounds crossed = endByEnd(Operator.MULTIPLY, a, new Bounds(domain, b.most, b.least));
            Bounds lesser = endByEnd(Operator.MIN, straight, crossed);
            Bounds greater = endByEnd(Operator.MAX, straight, crossed);
            return new Bounds(
                    domain,
                    apply(Operator.MIN, lesser.least, lesser.most),
                    apply(Operator.MAX, greater.least, greater.most));
        }

        CExpr root(CExpr x) {
            return declared(C.call(DOUBLE, "sqrt", C.max(x, ZERO).to(DOUBLE)));
        }

        private CExpr declared(CExpr value) {
            return out.let(new Variable("bound", domain.reals() ? DOUBLE : LONG), value);
        }
    }
}
