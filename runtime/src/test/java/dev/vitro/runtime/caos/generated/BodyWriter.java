package dev.vitro.runtime.caos.generated;

import java.util.ArrayList;
import java.util.List;

/** Writes the random statements of one section or function. */
final class BodyWriter {
    private final Shape shape;
    private final Dice dice;
    private final List<Name> attributes;
    private final StringBuilder text = new StringBuilder();

    /** Loops do not nest deeper than this, which keeps the unrolled code small. */
    private int loopsLeft = 2;

    /** The attributes are those that the body may assign. */
    BodyWriter(Shape shape, Dice dice, List<Name> attributes) {
        this.shape = shape;
        this.dice = dice;
        this.attributes = attributes;
    }

    String text() {
        return text.toString();
    }

    void line(String line) {
        text.append("  ").append(line).append('\n');
    }

    /** Writes statements, and gives the writer that knows the locals which they declare. */
    ExpressionWriter statements(ExpressionWriter outer, int count, int depth) {
        ExpressionWriter writer = outer;
        for (int i = 0; i < count; i++) {
            int choice = dice.between(0, depth > 0 ? 9 : 3);
            switch (choice) {
                case 0 -> writer = declare(writer);
                case 1, 2, 3 -> assign(writer);
                case 4, 5 -> branch(writer, depth - 1);
                case 6 -> switchOn(writer, depth - 1);
                default -> loop(writer, depth - 1);
            }
        }
        return writer;
    }

    /** Statements that hold no loop, for the body of a long one. */
    void straightStatements(ExpressionWriter writer) {
        int outer = loopsLeft;
        loopsLeft = 0;
        statements(writer, dice.between(1, 2), 1);
        loopsLeft = outer;
    }

    /** Sums an attribute over a neighbourhood into a new local, as most real rules do. */
    ExpressionWriter count(ExpressionWriter writer, Name attribute) {
        Name sum =
                new Name(dice.fresh("n"), attribute.kind().isReal() ? attribute.kind() : Kind.INT, 0, Name.Role.LOCAL);
        line(sum.declaration() + ";");
        line("foreach (dir near in " + writer.set(Kind.DIR) + ") " + sum.text() + " += " + writer.element(attribute)
                + "[near];");
        return writer.with(sum);
    }

    /** Assigns a number to an attribute, in a way that keeps it in range and keeps its cells unlike each other. */
    void store(String target, Kind kind, String number) {
        line(target + " = "
                + switch (kind) {
                    case BOOL -> "((int) (" + number + ") & 1) == 1";
                    case ENUM -> "(phase) (((int) (" + number + ") & 15) % " + shape.phases() + ")";
                    case INT -> "(int) (" + number + ")" + (shape.finite() || dice.oneIn(3) ? mask() : "");
                    default -> "(" + number + ") * 0.3";
                }
                + ";");
    }

    private String mask() {
        return shape.finite()
                ? dice.pick(List.of(" & 1", " & 3", " & 7"))
                : dice.pick(List.of(" & 255", " % 100", " % 40000"));
    }

    private ExpressionWriter declare(ExpressionWriter writer) {
        Kind kind = dice.oneIn(5) ? Kind.DIR : dice.pick(shape.storedKinds());
        Name local = new Name(dice.fresh("v"), kind, dice.oneIn(5) ? dice.between(1, 3) : 0, Name.Role.LOCAL);
        String value = local.length() == 0
                ? writer.of(kind, 2)
                : "[" + dice.several(local.length(), local.length(), ", ", () -> writer.of(kind, 1)) + "]";
        line(local.declaration() + (dice.oneIn(6) ? "" : " = " + value) + ";");
        return writer.with(local);
    }

    private void assign(ExpressionWriter writer) {
        List<Name> targets = new ArrayList<>(attributes);
        writer.names().stream().filter(name -> name.role() == Name.Role.LOCAL).forEach(targets::add);
        if (targets.isEmpty()) {
            return;
        }
        Name name = dice.pick(targets);
        String target = writer.element(name);
        Kind kind = name.kind();
        if (kind == Kind.DIR) {
            line(target + " = " + writer.literal(kind) + ";");
        } else if (kind == Kind.INT && shape.finite() && name.role() == Name.Role.ATTRIBUTE) {
            line(target + " " + dice.word("= = ^= |= &=") + " " + writer.of(kind, 2) + mask() + ";");
        } else if (kind == Kind.ENUM || dice.oneIn(2)) {
            line(target + " = " + writer.of(kind, 2) + ";");
        } else if (kind == Kind.INT && dice.oneIn(2)) {
            line(target + dice.pick(List.of("++", "--", " /= 2", " %= 3", " <<= 1", " >>= 1")) + ";");
        } else {
            String operators = kind == Kind.BOOL ? "&= |= ^=" : kind == Kind.INT ? "+= -= *= &= |= ^=" : "+= -= *=";
            line(target + " " + dice.word(operators) + " " + writer.of(kind, 1) + ";");
        }
    }

    private void branch(ExpressionWriter writer, int depth) {
        boolean chance = writer.can(ExpressionWriter.Power.DRAWS) && dice.oneIn(3);
        block(chance ? "with (" + writer.probability() + ")" : "if (" + writer.of(Kind.BOOL, 2) + ")", writer, depth);
        if (dice.oneIn(2)) {
            block("else", writer, depth);
        }
    }

    private void switchOn(ExpressionWriter writer, int depth) {
        Kind kind = dice.pick(List.of(Kind.ENUM, Kind.ENUM, Kind.INT, Kind.BOOL, Kind.DIR));
        line("switch (" + writer.of(kind, 1) + ") {");
        for (int cases = dice.between(1, 3); cases > 0; cases--) {
            block("case " + dice.several(1, 2, ", ", () -> writer.literal(kind)) + guard(writer) + ":", writer, depth);
        }
        if (dice.oneIn(2)) {
            block("default:", writer, depth);
        }
        line("}");
    }

    private void loop(ExpressionWriter writer, int depth) {
        if (loopsLeft == 0) {
            assign(writer);
            return;
        }
        Kind kind = dice.pick(List.of(Kind.DIR, Kind.DIR, Kind.INT, Kind.INT, dice.pick(shape.storedKinds())));
        Name variable = new Name(dice.fresh("each"), kind, 0, Name.Role.CONSTANT);
        boolean one = writer.can(ExpressionWriter.Power.DRAWS) && dice.oneIn(3);
        String set = writer.set(kind);
        int cost = kind == Kind.DIR && !one ? loopsLeft : 1;
        ExpressionWriter inner = writer.with(variable).with(variable);
        loopsLeft -= cost;
        block(
                (one ? "forone (" : "foreach (") + variable.declaration() + " in " + set + guard(inner) + ")",
                inner,
                depth);
        loopsLeft += cost;
    }

    private String guard(ExpressionWriter writer) {
        return dice.oneIn(3) ? " | " + writer.of(Kind.BOOL, 1) : "";
    }

    private void block(String head, ExpressionWriter writer, int depth) {
        line(head + " {");
        statements(writer, dice.between(1, 2), depth);
        line("}");
    }
}
