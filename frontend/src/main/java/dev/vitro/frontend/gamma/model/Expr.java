package dev.vitro.frontend.gamma.model;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** A value or, if its operator says so, a test. It prints as a program would write it. */
public sealed interface Expr {
    Any ANY = new Any();

    /** The variables that it reads, in order of appearance. */
    Set<Variable> variables();

    /** With its leaves replaced, and the values that then have no variables computed, unless that fails. */
    Expr replace(UnaryOperator<Expr> leaves);

    /** The patterns of the {@link Presence} tests in it. */
    default List<Pattern> presences() {
        if (this instanceof Apply apply) {
            return apply.operands.stream()
                    .flatMap(operand -> operand.presences().stream())
                    .toList();
        }
        return this instanceof Presence presence ? List.of(presence.pattern) : List.of();
    }

    static Set<Variable> variablesOf(List<Expr> expressions) {
        Set<Variable> found = new LinkedHashSet<>();
        for (Expr expression : expressions) {
            found.addAll(expression.variables());
        }
        return found;
    }

    sealed interface Leaf extends Expr permits Constant, Variable, Parameter, Any {
        @Override
        default Set<Variable> variables() {
            return new LinkedHashSet<>(this instanceof Variable variable ? Set.of(variable) : Set.of());
        }

        @Override
        default Expr replace(UnaryOperator<Expr> leaves) {
            return leaves.apply(this);
        }
    }

    /** The index is its place among the variables of its rule or {@code @init}. */
    record Variable(int index, String name) implements Leaf {
        @Override
        public String toString() {
            return name;
        }
    }

    /** Occurs only until {@link Program#bind}. */
    record Parameter(String name) implements Leaf {
        @Override
        public String toString() {
            return "$" + name;
        }
    }

    /** The {@code _} of a {@link Presence}. */
    record Any() implements Leaf {
        @Override
        public String toString() {
            return "_";
        }
    }

    /** The test that some term in memory fits a pattern, whose parts are values or {@link #ANY}. */
    record Presence(Pattern pattern) implements Expr {
        @Override
        public Set<Variable> variables() {
            return pattern.variables();
        }

        @Override
        public Expr replace(UnaryOperator<Expr> leaves) {
            return new Presence(pattern.replace(leaves));
        }

        @Override
        public String toString() {
            return pattern.toString();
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
        public Set<Variable> variables() {
            return variablesOf(operands);
        }

        @Override
        public Expr replace(UnaryOperator<Expr> leaves) {
            List<Expr> replaced = new ArrayList<>();
            boolean closed = !operator.isTest();
            for (Expr operand : operands) {
                replaced.add(operand.replace(leaves));
                closed &= replaced.get(replaced.size() - 1) instanceof Constant;
            }
            Apply result = new Apply(operator, List.copyOf(replaced));
            try {
                return closed ? Evaluator.value(result, new Constant[0]) : result;
            } catch (Fault whenReached) {
                return result;
            }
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
}
