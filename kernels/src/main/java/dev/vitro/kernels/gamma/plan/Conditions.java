package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What is known of one slot's term when a search reaches it, and which of that an index or a scan can use. */
public final class Conditions {
    /** The row's side, over {@link Table#column}s, must be one of {@code span} values from one known beforehand. */
    public record KeyPart(Expr ofRow, Expr known, int span) {
        KeyPart(Expr ofRow, Expr known) {
            this(ofRow, known, 1);
        }
    }

    private final Names names;
    private final Map<Expr.Variable, Domain> domains;
    private final Map<Expr.Variable, Integer> columns = new LinkedHashMap<>();
    private final List<KeyPart> equalities = new ArrayList<>();
    private final List<Expr> tests = new ArrayList<>();
    private final List<Expr> necessary = new ArrayList<>();

    /** @param bound the domains of the variables that earlier steps bind */
    public Conditions(
            Names names, Reaction.Slot slot, List<Domain> held, Map<Expr.Variable, Domain> bound, List<Expr> untested) {
        this.names = names;
        domains = new HashMap<>(bound);
        for (int column = 0; column < held.size(); column++) {
            Expr part = slot.parts().get(column);
            boolean fresh = part instanceof Expr.Variable variable && !domains.containsKey(variable);
            Expr.Variable own = fresh ? (Expr.Variable) part : new Expr.Variable(-1 - column, "c" + column);
            domains.put(own, held.get(column));
            columns.put(own, column);
            if (!fresh && held.get(column).width() > 0) {
                necessary.add(new Expr.Apply(Operator.EQUAL, own, part));
                if (!readsRow(part)) {
                    equalities.add(new KeyPart(Table.column(column), part));
                }
            }
        }
        for (Expr test : untested) {
            if (domains.keySet().containsAll(test.variables())) {
                tests.add(test);
                necessary.add(test);
                separate(test).ifPresent(equalities::add);
            }
        }
    }

    /** The tests that can be made once the term is found. */
    public List<Expr> tests() {
        return tests;
    }

    /** In a fixed order, so that equal keys share an index. */
    public List<KeyPart> equalities() {
        return equalities.stream()
                .sorted(Comparator.comparing(equality -> equality.ofRow.toString()))
                .toList();
    }

    /** For the columns that no equality fixes, but tests keep near a known value. */
    List<KeyPart> windows() {
        return new BoundedDifferences(tests, columns, this::domain)
                .windows().stream()
                        .filter(window -> equalities.stream()
                                .noneMatch(equality -> window.ofRow.variables().contains(equality.ofRow)))
                        .toList();
    }

    /** The domains of the variables that are bound afterwards. */
    public Map<Expr.Variable, Domain> bound() {
        Map<Expr.Variable, Domain> bound = new HashMap<>(domains);
        bound.keySet().removeIf(variable -> variable.index() < 0);
        return bound;
    }

    /**
     * The tests of order between this term and earlier ones that summaries can settle. An equation that no
     * index serves is one too.
     */
    public List<Expr> inequalities() {
        return tests.stream()
                .filter(test -> separate(test).isEmpty())
                .filter(test -> relates(test) && !isUnequal(test))
                .toList();
    }

    /** Whether summaries can settle it, and it compares this term with an earlier one. */
    private boolean relates(Expr test) {
        return readsRow(test) && !columns.keySet().containsAll(test.variables()) && fits(test, false);
    }

    /** Whether it holds, or may be decided, by two values being different. */
    private static boolean isUnequal(Expr test) {
        return test instanceof Expr.Apply apply
                && (apply.operator() == Operator.UNEQUAL
                        || apply.operands().stream().anyMatch(Conditions::isUnequal));
    }

    Role.Scan scan() {
        List<Expr> useful = necessary.stream().filter(this::readsRow).toList();
        // A scan that asks only for another value is long only if the rows are nearly all alike, as summaries show.
        boolean differs = !tests.isEmpty() && tests.stream().allMatch(test -> isUnequal(test) && relates(test));
        return new Role.Scan(
                columns,
                useful.stream()
                        .filter(test -> fits(test, false)
                                && (isUnequal(test) ? differs : !inequalities().isEmpty()))
                        .toList(),
                useful.stream().filter(test -> fits(test, true)).toList());
    }

    /** Moves the addends of an equation so that one side reads only the row, and the other does not read it. */
    private Optional<KeyPart> separate(Expr equation) {
        if (!(equation instanceof Expr.Apply test) || test.operator() != Operator.EQUAL) {
            return Optional.empty();
        }
        List<Expr> plus = new ArrayList<>();
        List<Expr> minus = new ArrayList<>();
        for (Addend addend : Addend.of(new Expr.Apply(Operator.SUBTRACT, test.left(), test.right()), false)) {
            (addend.negative() ? minus : plus).add(addend.value());
        }
        // Equal values have equal bits unless 1 meets 1.0, and rounding forbids moving a double to the other side.
        boolean twoDoubles = plus.size() == 1
                && minus.size() == 1
                && domain(test.left()).is(Kind.REAL)
                && domain(test.right()).is(Kind.REAL);
        for (Expr addend : Stream.concat(plus.stream(), minus.stream()).toList()) {
            if (domain(addend).reals() && !twoDoubles
                    || readsRow(addend) && !columns.keySet().containsAll(addend.variables())) {
                return Optional.empty();
            }
        }
        boolean rowOnLeft = plus.stream().anyMatch(this::readsRow);
        if (!rowOnLeft && minus.stream().noneMatch(this::readsRow)) {
            return Optional.empty();
        }
        List<Expr> near = rowOnLeft ? plus : minus;
        List<Expr> far = rowOnLeft ? minus : plus;
        Expr ofRow = sum(near, far, true)
                .replace(leaf -> columns.containsKey(leaf) ? Table.column(columns.get(leaf)) : leaf);
        return Optional.of(new KeyPart(ofRow, sum(far, near, false)));
    }

    /** The sum of those addends that read the row, or of those that do not. */
    private Expr sum(List<Expr> plus, List<Expr> minus, boolean ofRow) {
        Expr sum = plus.stream()
                .filter(addend -> readsRow(addend) == ofRow)
                .reduce((a, b) -> new Expr.Apply(Operator.ADD, a, b))
                .orElse(new Constant.Int(0));
        for (Expr addend : minus) {
            sum = readsRow(addend) == ofRow ? new Expr.Apply(Operator.SUBTRACT, sum, addend) : sum;
        }
        return sum;
    }

    /** Whether it can be computed for many rows at once: in vectors, or else on the bounds of a summary. */
    private boolean fits(Expr expr, boolean inVectors) {
        if (expr instanceof Expr.Presence) {
            return false;
        }
        if (!(expr instanceof Expr.Apply apply) || !apply.operator().isTest() && !readsRow(expr)) {
            return !domain(expr).isMixed() && !domain(expr).isEmpty();
        }
        Operator operator = apply.operator();
        if (!apply.operands().stream().allMatch(operand -> fits(operand, inVectors))) {
            return false;
        }
        if (operator.isTest() && !operator.isComparison()) {
            return inVectors || operator != Operator.NOT;
        }
        Domain a = domain(apply.left());
        Domain b = domain(apply.right());
        if (operator.isComparison()) {
            return a.kind() == b.kind()
                    || a.hasNumbers()
                            && b.hasNumbers()
                            && a.integers().join(b.integers()).within(Range.EXACT_IN_DOUBLE);
        }
        if (domain(apply).isEmpty()
                || inVectors
                        && Range.image(operator, a.integers(), b.integers()).overflows()) {
            return false;
        }
        return switch (operator) {
            case ADD, SUBTRACT, MULTIPLY, NEGATE, ABS, MIN, MAX, SQRT -> true;
            case DIVIDE, DIV, MOD ->
                inVectors && a.integers().join(b.integers()).within(Range.NARROW);
            default -> false;
        };
    }

    private boolean readsRow(Expr expr) {
        return !Collections.disjoint(expr.variables(), columns.keySet());
    }

    private Domain domain(Expr value) {
        return Domain.of(value, domains::get, names);
    }
}
