package dev.vitro.kernels.gamma;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Range;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Writes the part of a scan that passes over whole runs of rows: first by the summaries, with interval arithmetic on
 * the tests, and then by making the tests on a tile of rows in vectors. Neither ever passes over a match.
 */
final class Screens {
    /** The bounds of a value over a run of rows. */
    private record Bounds(Domain domain, String least, String most) {}

    /** A value for each row of a tile, of the OpenCL type {@code lane}16. */
    private record Lanes(Domain domain, String lane, String code) {
        String as(String wanted) {
            return wanted.equals(lane) ? code : "LANES(" + wanted + "16, " + code + ")";
        }
    }

    private final Code out;
    private final TableCode table;
    private final Role.Scan scan;
    private final Scalars scalars;
    private final String cursor;
    private final Map<Expr, Operand> known = new HashMap<>();
    private final List<Expr> boxScreens;
    private final List<Expr> tileScreens;
    private int temporaries;

    Screens(Code out, TableCode table, Role.Scan scan, Scalars scalars, String cursor, boolean vectors) {
        this.out = out;
        this.table = table;
        this.scan = scan;
        this.scalars = scalars;
        this.cursor = cursor;
        boxScreens = table.summarised().isEmpty() ? List.of() : scan.boxScreens();
        tileScreens = vectors ? scan.tileScreens() : List.of();
    }

    /** Computes, before the loop, what does not depend on the row. If that fails, nothing is screened. */
    void writeInvariants() {
        out.line("fault = 0;");
        Stream.concat(boxScreens.stream(), tileScreens.stream()).forEach(this::hoist);
        out.line("const bool " + cursor + "_screened = !fault;");
    }

    /** Moves the scan on to a tile that may hold a match. */
    void writeSkip() {
        String row = cursor + ".row";
        out.block("if (" + row + " % TILE == 0 && " + cursor + "_screened)", () -> {
            out.line("int at = " + row + ";");
            out.block("for (; at + TILE <= " + cursor + ".end && s->fuel > s->overdraft; s->fuel -= 2)", () -> {
                if (!boxScreens.isEmpty()) {
                    writeBoxes();
                }
                out.block("if (!is_dead_tile(" + table.in() + ", at))", () -> {
                    StringJoiner mask = new StringJoiner(" & ");
                    tileScreens.forEach(screen -> mask.add(mask(screen)));
                    out.line(
                            tileScreens.isEmpty()
                                    ? "break;"
                                    : "if (ANY_LANE(" + temporary("int16", mask.toString()) + ")) break;");
                });
                out.line("at += TILE;");
            });
            out.block(
                    "if (at > " + row + ")", () -> out.line(row + " = at - 1;").line("continue;"));
        });
    }

    private void writeBoxes() {
        out.line("int level = top_level(" + table.in() + ", at);");
        out.block("for (; level >= 0; level--)", () -> {
            out.line("const int node = summary_node(" + table.in() + ", level, at);");
            String any = table.summary(table.in(), table.summarised().get(0));
            out.line("if (" + any + "[node] > " + any + "[node + 1]) break;");
            boxScreens.forEach(screen -> out.line("if (!" + possible(screen) + ") break;"));
        });
        out.block(
                "if (level >= 0)",
                () -> out.line("at = LEAST(at + run_length(level), " + table.field("covered") + ");")
                        .line("continue;"));
    }

    private void hoist(Expr expr) {
        boolean readsRow =
                !Collections.disjoint(expr.variables(), scan.columns().keySet());
        if (expr instanceof Expr.Apply apply && (readsRow || apply.operator().isTest())) {
            apply.operands().forEach(this::hoist);
        } else if (!readsRow && !known.containsKey(expr)) {
            Operand value = scalars.value(expr);
            known.put(expr, expr instanceof Expr.Apply ? value.declare(out, cursor + "_" + known.size()) : value);
        }
    }

    /** The value of a part that is the same in every row. */
    private Optional<Operand> invariant(Expr expr) {
        Integer column = scan.columns().get(expr);
        return column != null && table.domain(column).width() == 0
                ? Optional.of(table.read(table.in(), column, "at"))
                : Optional.ofNullable(known.get(expr));
    }

    private String possible(Expr screen) {
        Expr.Apply test = (Expr.Apply) screen;
        if (!test.operator().isComparison()) {
            String joint = test.operator() == Operator.AND ? " && " : " || ";
            return "(" + possible(test.left()) + joint + possible(test.right()) + ")";
        }
        Bounds a = bounds(test.left());
        Bounds b = bounds(test.right());
        return switch (test.operator()) {
            case LESS, AT_MOST -> "(" + a.least + " " + test.operator() + " " + b.most + ")";
            case GREATER, AT_LEAST -> "(" + a.most + " " + test.operator() + " " + b.least + ")";
            default -> "(" + a.least + " <= " + b.most + " && " + b.least + " <= " + a.most + ")";
        };
    }

    private Bounds bounds(Expr expr) {
        Optional<Operand> fixed = invariant(expr);
        if (fixed.isPresent()) {
            return new Bounds(
                    fixed.get().domain(), fixed.get().code(), fixed.get().code());
        }
        if (!(expr instanceof Expr.Apply apply)) {
            int column = scan.columns().get(expr);
            String summary = table.summary(table.in(), column);
            return new Bounds(table.domain(column), summary + "[node]", summary + "[node + 1]");
        }
        Bounds a = bounds(apply.left());
        Bounds b = apply.operands().size() == 1 ? a : bounds(apply.right());
        Domain domain = Domain.of(apply.operator(), a.domain, b.domain);
        String type = domain.reals() ? "double" : "long";
        boolean plain = domain.reals()
                || !Range.image(apply.operator(), a.domain.integers(), b.domain.integers())
                        .overflows();
        Function<Operator, BinaryOperator<String>> arithmetic = operator -> (x, y) -> temporary(
                type,
                plain
                        ? x + " " + operator + " " + y
                        : "bound_" + operator.name().toLowerCase(Locale.ROOT) + "(" + x + ", " + y + ")");
        BinaryOperator<String> least = (x, y) -> temporary(type, "LEAST(" + x + ", " + y + ")");
        BinaryOperator<String> most = (x, y) -> temporary(type, "MOST(" + x + ", " + y + ")");
        BinaryOperator<String> minus = arithmetic.apply(Operator.SUBTRACT);
        BinaryOperator<String> times = arithmetic.apply(Operator.MULTIPLY);
        UnaryOperator<Bounds> magnitude = x -> new Bounds(
                domain,
                most.apply("0", most.apply(x.least, minus.apply("0", x.most))),
                most.apply(x.most, minus.apply("0", x.least)));
        if (apply.operator() == Operator.MULTIPLY && apply.left().equals(apply.right())) {
            Bounds root = magnitude.apply(a);
            return endByEnd(domain, times, root, root);
        }
        return switch (apply.operator()) {
            case MIN -> endByEnd(domain, least, a, b);
            case MAX -> endByEnd(domain, most, a, b);
            case ADD -> endByEnd(domain, arithmetic.apply(Operator.ADD), a, b);
            case SUBTRACT -> endByEnd(domain, minus, a, new Bounds(b.domain, b.most, b.least));
            case NEGATE -> new Bounds(domain, minus.apply("0", a.most), minus.apply("0", a.least));
            case ABS -> magnitude.apply(a);
            case SQRT -> endByEnd(domain, (x, y) -> temporary(type, "sqrt((double)MOST(" + x + ", 0))"), a, a);
            default -> {
                List<String> corners = Stream.of(a.least, a.most)
                        .flatMap(x -> Stream.of(times.apply(x, b.least), times.apply(x, b.most)))
                        .toList();
                yield new Bounds(
                        domain,
                        corners.stream().reduce(least).orElseThrow(),
                        corners.stream().reduce(most).orElseThrow());
            }
        };
    }

    private static Bounds endByEnd(Domain domain, BinaryOperator<String> operation, Bounds a, Bounds b) {
        return new Bounds(domain, operation.apply(a.least, b.least), operation.apply(a.most, b.most));
    }

    /** A lane whose test cannot be evaluated may come out either way, as its row is no match. */
    private String mask(Expr screen) {
        Expr.Apply test = (Expr.Apply) screen;
        if (!test.operator().isComparison()) {
            return test.operator() == Operator.NOT
                    ? "~" + mask(test.left())
                    : "(" + mask(test.left()) + (test.operator() == Operator.AND ? " & " : " | ") + mask(test.right())
                            + ")";
        }
        Lanes a = lanes(test.left());
        Lanes b = lanes(test.right());
        String lane = lane(a.domain.join(b.domain));
        return "LANES(int16, " + a.as(lane) + " " + Scalars.symbol(test.operator()) + " " + b.as(lane) + ")";
    }

    private Lanes lanes(Expr expr) {
        Optional<Operand> fixed = invariant(expr);
        if (fixed.isPresent()) {
            String lane = lane(fixed.get().domain());
            return new Lanes(
                    fixed.get().domain(),
                    lane,
                    "((" + lane + "16)((" + lane + ")" + fixed.get().code() + "))");
        }
        if (!(expr instanceof Expr.Apply apply)) {
            int column = scan.columns().get(expr);
            String lane = table.cellType(column);
            String tile = "*(global " + lane + "_tile*)(" + table.cells(table.in(), column) + " + at)";
            return new Lanes(table.domain(column), lane, temporary(lane + "16", tile));
        }
        Lanes left = lanes(apply.left());
        Lanes right = apply.operands().size() == 1 ? left : lanes(apply.right());
        Domain domain = Domain.of(apply.operator(), left.domain, right.domain);
        String lane = lane(domain.join(left.domain).join(right.domain));
        String a = left.as(lane);
        String b = right.as(lane);
        String code =
                switch (apply.operator()) {
                    case MIN -> "LEAST(" + a + ", " + b + ")";
                    case MAX -> "MOST(" + a + ", " + b + ")";
                    case ABS -> "MOST(" + a + ", -" + a + ")";
                    case NEGATE -> "-" + a;
                    case SQRT -> "sqrt(" + a + ")";
                    case DIVIDE, DIV, MOD -> domain.reals() ? a + " / " + b : divide(apply.operator(), left, right);
                    default -> a + " " + apply.operator() + " " + b;
                };
        return new Lanes(domain, lane, temporary(lane + "16", code));
    }

    /** No CPU divides vectors of integers. Floating point is exact here, but may fall just short of a whole quotient. */
    private String divide(Operator operator, Lanes a, Lanes b) {
        boolean small =
                a.domain.integers().within(Range.SMALL) && b.domain.integers().within(Range.SMALL);
        String real = small ? "float" : "double";
        String quotient = temporary("int16", "LANES(int16, " + a.as(real) + " / " + b.as(real) + ")");
        String rest = temporary("int16", a.as("int") + " - " + quotient + " * " + b.as("int"));
        String shortBelow = "(" + rest + " == " + b.as("int") + ")";
        String shortAbove = "(" + rest + " == -" + b.as("int") + ")";
        boolean positive =
                a.domain.integers().least() >= 0 && b.domain.integers().least() >= 0;
        return operator == Operator.MOD
                ? rest + " & ~" + shortBelow + (positive ? "" : " & ~" + shortAbove)
                : quotient + " - " + shortBelow + (positive ? "" : " + " + shortAbove);
    }

    private static String lane(Domain domain) {
        return domain.reals() ? "double" : domain.bits().within(Range.NARROW) ? "int" : "long";
    }

    private String temporary(String type, String code) {
        String name = "e" + temporaries++;
        out.line("const " + type + " " + name + " = " + code + ";");
        return name;
    }
}
