package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import java.util.ArrayList;
import java.util.List;

/** A part of a sum, which is added or taken away. */
record Addend(Expr value, boolean negative) {
    /** Those of a sum or of its negation, from left to right. None is itself a sum or a difference. */
    static List<Addend> of(Expr sum, boolean negated) {
        List<Addend> addends = new ArrayList<>();
        if (sum instanceof Expr.Apply apply
                && (apply.operator() == Operator.ADD || apply.operator() == Operator.SUBTRACT)) {
            addends.addAll(of(apply.left(), negated));
            addends.addAll(of(apply.right(), negated == (apply.operator() == Operator.ADD)));
        } else {
            addends.add(new Addend(sum, negated));
        }
        return addends;
    }

    Addend negated() {
        return new Addend(value, !negative);
    }
}
