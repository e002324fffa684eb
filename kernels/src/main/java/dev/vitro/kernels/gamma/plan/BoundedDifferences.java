package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Finds the integer columns that tests keep near a known value, as {@code abs(X - U) + abs(Y - V) <= 2} and
 * {@code I < J and J < I + 9} do. An index on cells of such a column holds every partner in two or three cells.
 */
final class BoundedDifferences {
    /** A window of more values than this is covered by two wide cells. */
    private static final int MOST_CELLS = 3;

    /** No difference beyond this is worth a lookup, and the sum of a few such bounds cannot overflow. */
    private static final Range MODEST = new Range(-(1L << 56), 1L << 56);

    /** A column less a sum of known values. */
    private record Difference(int column, List<Addend> known) {}

    private final Map<Expr.Variable, Integer> columns;
    private final Function<Expr, Domain> domains;
    private final Map<Difference, Range> bounds = new LinkedHashMap<>();

    /** @param columns the column that each of the row's variables stands for */
    BoundedDifferences(List<Expr> tests, Map<Expr.Variable, Integer> columns, Function<Expr, Domain> domains) {
        this.columns = columns;
        this.domains = domains;
        for (Expr test : tests) {
            if (test instanceof Expr.Apply comparison
                    && comparison.operator().isComparison()
                    && comparison.operands().stream().allMatch(this::isExact)) {
                Expr excess = new Expr.Apply(Operator.SUBTRACT, comparison.left(), comparison.right());
                switch (comparison.operator()) {
                    case LESS -> atMost(excess, false, -1);
                    case AT_MOST -> atMost(excess, false, 0);
                    case GREATER -> atMost(excess, true, -1);
                    case AT_LEAST -> atMost(excess, true, 0);
                    case EQUAL -> within(excess, 0);
                    default -> {}
                }
            }
        }
    }

    /** At most one for each column, in the columns' order. */
    List<Conditions.KeyPart> windows() {
        Map<Integer, Conditions.KeyPart> byColumn = new TreeMap<>();
        bounds.entrySet().stream()
                .filter(bound -> !bound.getValue().isEmpty() && bound.getValue().within(MODEST))
                .sorted(Comparator.comparingDouble(bound -> bound.getValue().size()))
                .forEach(bound -> window(bound.getKey(), bound.getValue())
                        .ifPresent(window -> byColumn.putIfAbsent(bound.getKey().column, window)));
        return List.copyOf(byColumn.values());
    }

    private Optional<Conditions.KeyPart> window(Difference difference, Range range) {
        Expr least = new Constant.Int(range.least());
        for (Addend addend : difference.known) {
            least = new Expr.Apply(addend.negative() ? Operator.SUBTRACT : Operator.ADD, least, addend.value());
        }
        if (difference.known.isEmpty() || !isExact(least)) {
            return Optional.empty();
        }
        Expr column = Table.column(difference.column);
        if (range.size() <= MOST_CELLS) {
            return Optional.of(new Conditions.KeyPart(column, least, (int) range.size()));
        }
        Expr width = new Constant.Int(range.most() - range.least());
        return Optional.of(new Conditions.KeyPart(
                new Expr.Apply(Operator.DIV, column, width), new Expr.Apply(Operator.DIV, least, width), 2));
    }

    private void within(Expr value, long most) {
        atMost(value, false, most);
        atMost(value, true, most);
    }

    /** Notes what follows if the sum, or its negation, is at most so much. */
    private void atMost(Expr sum, boolean negated, long most) {
        List<Addend> addends = Addend.of(sum, negated);
        List<Addend> ofRow = addends.stream().filter(this::readsRow).toList();
        if (ofRow.size() == 1 && ofRow.get(0).value() instanceof Expr.Variable) {
            addends.remove(ofRow.get(0));
            bound(ofRow.get(0), addends, most);
            return;
        }
        for (Addend addend : ofRow) {
            if (!addend.negative() && addend.value() instanceof Expr.Apply apply) {
                List<Addend> others = new ArrayList<>(addends);
                others.remove(addend);
                slack(most, others).ifPresent(room -> operandsAtMost(apply, room));
            }
        }
    }

    private void operandsAtMost(Expr.Apply apply, long most) {
        if (apply.operator() == Operator.ABS) {
            within(apply.left(), most);
        } else if (apply.operator() == Operator.MAX) {
            apply.operands().forEach(operand -> atMost(operand, false, most));
        } else if (isSquare(apply) && most >= 0) {
            within(apply.left(), BigInteger.valueOf(most).sqrt().longValue());
        }
    }

    /** The column's addend and the others make at most so much. */
    private void bound(Addend column, List<Addend> others, long most) {
        List<Addend> known = others.stream()
                .filter(addend -> !(addend.value() instanceof Constant))
                .map(addend -> column.negative() ? addend : addend.negated())
                .sorted(Comparator.comparing(Addend::toString))
                .toList();
        List<Addend> constants = others.stream()
                .filter(addend -> addend.value() instanceof Constant)
                .toList();
        slack(most, constants)
                .ifPresent(room -> bounds.merge(
                        new Difference(columns.get(column.value()), known),
                        column.negative() ? new Range(-room, Long.MAX_VALUE) : new Range(Long.MIN_VALUE, room),
                        Range::meet));
    }

    /** What is left of a bound when the addends are as small as can be. */
    private OptionalLong slack(long most, List<Addend> addends) {
        BigInteger left = BigInteger.valueOf(most);
        for (Addend addend : addends) {
            Range range = domains.apply(addend.value()).integers();
            left = addend.negative()
                    ? left.add(BigInteger.valueOf(range.most()))
                    : left.subtract(BigInteger.valueOf(isSquare(addend.value()) ? 0 : range.least()));
        }
        return left.bitLength() < Long.SIZE && MODEST.contains(left.longValue())
                ? OptionalLong.of(left.longValue())
                : OptionalLong.empty();
    }

    private static boolean isSquare(Expr value) {
        return value instanceof Expr.Apply apply
                && apply.operator() == Operator.MULTIPLY
                && apply.left().equals(apply.right());
    }

    /** Whether it is integer arithmetic that cannot overflow. An overflow must be met, and a lookup might miss it. */
    private boolean isExact(Expr value) {
        Domain domain = domains.apply(value);
        if (domain.isEmpty() || !domain.is(Kind.INTEGER)) {
            return false;
        }
        return !(value instanceof Expr.Apply apply)
                || apply.operands().stream().allMatch(this::isExact)
                        && !Range.image(
                                        apply.operator(),
                                        domains.apply(apply.left()).integers(),
                                        domains.apply(apply.right()).integers())
                                .overflows();
    }

    private boolean readsRow(Addend addend) {
        return !Collections.disjoint(addend.value().variables(), columns.keySet());
    }
}
