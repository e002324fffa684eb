package dev.vitro.frontend.gamma.model;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A value or, if its operator says so, a test. It prints as a program would write it. */
public sealed interface Expr permits Constant, Expr.Variable, Expr.Parameter, Expr.Apply {
    /** The index is its place among the variables of its rule or {@code @init}. */
    record Variable(int index, String name) implements Expr {
        @Override
        public String toString() {
            return name;
        }
    }

    /** Occurs only until {@link Program#bind}. */
    record Parameter(String name) implements Expr {
        @Override
        public String toString() {
            return "$" + name;
        }
    }

    record Apply(Operator operator, List<Expr> operands) implements Expr {
        public Apply(Operator operator, Expr... operands) {
            this(operator, List.of(operands));
        }

        public Expr left() {
            return operands.get(0);
        }

        public Expr right() {
            return operands.get(operands.size() - 1);
        }

        @Override
        public String toString() {
            if (operator.isFunction()) {
                return operator + "(" + left() + (operands.size() > 1 ? ", " + right() : "") + ")";
            }
            return operands.size() == 1
                    ? operator + (operator == Operator.NOT ? " " : "") + grouped(left())
                    : grouped(left()) + " " + operator + " " + grouped(right());
        }

        private String grouped(Expr operand) {
            return operand instanceof Apply inner
                            && !inner.operator.isFunction()
                            && !(operator.isTest() && !inner.operator.isTest())
                    ? "(" + inner + ")"
                    : operand.toString();
        }
    }

    /** The variables that it reads, in order of appearance. */
    default Set<Variable> variables() {
        Set<Variable> found = new LinkedHashSet<>();
        if (this instanceof Variable variable) {
            found.add(variable);
        } else if (this instanceof Apply apply) {
            for (Expr operand : apply.operands) {
                found.addAll(operand.variables());
            }
        }
        return found;
    }

    /** With its leaves replaced, and the values that then have no variables computed, unless that fails. */
    default Expr replace(UnaryOperator<Expr> leaves) {
        if (!(this instanceof Apply apply)) {
            return leaves.apply(this);
        }
        List<Expr> operands = new ArrayList<>();
        boolean closed = !apply.operator.isTest();
        for (Expr operand : apply.operands) {
            Expr replaced = operand.replace(leaves);
            closed &= replaced instanceof Constant;
            operands.add(replaced);
        }
        Apply result = new Apply(apply.operator, List.copyOf(operands));
        try {
            return closed ? Evaluator.value(result, new Constant[0]) : result;
        } catch (Fault whenReached) {
            return result;
        }
    }
}
