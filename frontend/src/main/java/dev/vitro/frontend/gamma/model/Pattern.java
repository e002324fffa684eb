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

    /** Whether the two could stand for one term, going by their constants. */
    public boolean overlaps(Pattern other) {
        return overlaps(other, parts.size());
    }

    /** The same, going by their first few parts. */
    public boolean overlaps(Pattern other, int firstParts) {
        boolean possible = arity() == other.arity() && isFrozen() == other.isFrozen();
        for (int part = 0; possible && part < firstParts; part++) {
            possible = mayEqual(parts.get(part), other.parts.get(part));
        }
        return possible;
    }

    /** Whether its relation could be that one. */
    public boolean mayHave(Expr relation) {
        return mayEqual(relation(), relation);
    }

    private static boolean mayEqual(Expr a, Expr b) {
        // No operator gives a name.
        return a instanceof Constant && b instanceof Constant
                ? a.equals(b)
                : !(a instanceof Constant.Name && b instanceof Expr.Apply
                        || b instanceof Constant.Name && a instanceof Expr.Apply);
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
