package dev.vitro.frontend.gamma.model;

import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;

/** A term with expressions for its relation and its arguments. In a filter they are constants and variables. */
public record Pattern(List<Expr> parts) {
    public int arity() {
        return parts.size() - 1;
    }

    public Expr relation() {
        return parts.get(0);
    }

    public boolean isFrozen() {
        return arity() == 0 && relation().equals(Constant.FROZEN);
    }

    public Set<Expr.Variable> variables() {
        return Expr.variablesOf(parts);
    }

    public Pattern replace(UnaryOperator<Expr> leaves) {
        return new Pattern(parts.stream().map(part -> part.replace(leaves)).toList());
    }

    /** May throw a {@link Fault}. */
    public Term evaluate(Constant[] values) {
        Constant[] constants = new Constant[parts.size()];
        for (int part = 0; part < constants.length; part++) {
            constants[part] = Evaluator.value(parts.get(part), values);
        }
        return new Term(List.of(constants));
    }

    @Override
    public String toString() {
        StringJoiner arguments = new StringJoiner(", ", "[", "]").setEmptyValue("");
        for (Expr argument : parts.subList(1, parts.size())) {
            arguments.add(argument.toString());
        }
        return (relation() instanceof Expr.Apply
                        ? "(" + relation() + ")"
                        : relation().toString())
                + arguments;
    }
}
