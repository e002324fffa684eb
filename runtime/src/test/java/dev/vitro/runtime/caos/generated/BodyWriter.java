package dev.vitro.runtime.caos.generated;

import java.util.ArrayList;
import java.util.List;

/** Writes the random statements of one section or function. */
final class BodyWriter {
    private final Shape shape;
    private final SeededRandom random;
    private final List<Name> attributes;
    private final StringBuilder text = new StringBuilder();

    /** Loops do not nest deeper than this, which keeps the unrolled code small. */
    private int loopsLeft = 2;

    /** The attributes are those that the body may assign. */
    BodyWriter(Shape shape, SeededRandom random, List<Name> attributes) {
        this.shape = shape;
        this.random = random;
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
            int choice = random.between(0, depth > 0 ? 9 : 3);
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
        statements(writer, random.between(1, 2), 1);
        loopsLeft = outer;
    }

    /** Sums an attribute over a neighbourhood into a new local, as most real rules do. */
    ExpressionWriter count(ExpressionWriter writer, Name attribute) {
        Name sum = new Name(
                random.fresh("n"), attribute.kind().isReal() ? attribute.kind() : ValueType.INT, 0, Name.Role.LOCAL);
        line(sum.declaration() + ";");
        line("foreach (dir near in " + writer.set(ValueType.DIR) + ") " + sum.text() + " += "
                + writer.element(attribute) + "[near];");
        return writer.with(sum);
    }

    /** Assigns a number to an attribute, in a way that keeps it in range and keeps its cells unlike each other. */
    void store(String target, ValueType kind, String number) {
        line(target + " = "
                + switch (kind) {
                    case BOOL -> "((int) (" + number + ") & 1) == 1";
                    case ENUM -> "(phase) (((int) (" + number + ") & 15) % " + shape.phases() + ")";
                    case INT -> "(int) (" + number + ")" + (shape.finite() || random.oneIn(3) ? mask() : "");
                    default -> "(" + number + ") * 0.3";
                }
                + ";");
    }

    private String mask() {
        return shape.finite()
                ? random.pick(List.of(" & 1", " & 3", " & 7"))
                : random.pick(List.of(" & 255", " % 100", " % 40000"));
    }

    private ExpressionWriter declare(ExpressionWriter writer) {
        ValueType kind = random.oneIn(5) ? ValueType.DIR : random.pick(shape.storedKinds());
        Name local = new Name(random.fresh("v"), kind, random.oneIn(5) ? random.between(1, 3) : 0, Name.Role.LOCAL);
        String value = local.length() == 0
                ? writer.of(kind, 2)
                : "[" + random.several(local.length(), local.length(), ", ", () -> writer.of(kind, 1)) + "]";
        line(local.declaration() + (random.oneIn(6) ? "" : " = " + value) + ";");
        return writer.with(local);
    }

    private void assign(ExpressionWriter writer) {
        List<Name> targets = new ArrayList<>(attributes);
        writer.names().stream().filter(name -> name.role() == Name.Role.LOCAL).forEach(targets::add);
        if (targets.isEmpty()) {
            return;
        }
        Name name = random.pick(targets);
        String target = writer.element(name);
        ValueType kind = name.kind();
        if (kind == ValueType.DIR) {
            line(target + " = " + writer.literal(kind) + ";");
        } else if (kind == ValueType.INT && shape.finite() && name.role() == Name.Role.ATTRIBUTE) {
            line(target + " " + random.word("= = ^= |= &=") + " " + writer.of(kind, 2) + mask() + ";");
        } else if (kind == ValueType.ENUM || random.oneIn(2)) {
            line(target + " = " + writer.of(kind, 2) + ";");
        } else if (kind == ValueType.INT && random.oneIn(2)) {
            line(target + random.pick(List.of("++", "--", " /= 2", " %= 3", " <<= 1", " >>= 1")) + ";");
        } else {
            String operators =
                    kind == ValueType.BOOL ? "&= |= ^=" : kind == ValueType.INT ? "+= -= *= &= |= ^=" : "+= -= *=";
            line(target + " " + random.word(operators) + " " + writer.of(kind, 1) + ";");
        }
    }

    private void branch(ExpressionWriter writer, int depth) {
        boolean chance = writer.can(ExpressionWriter.Capability.DRAWS) && random.oneIn(3);
        block(
                chance ? "with (" + writer.probability() + ")" : "if (" + writer.of(ValueType.BOOL, 2) + ")",
                writer,
                depth);
        if (random.oneIn(2)) {
            block("else", writer, depth);
        }
    }

    private void switchOn(ExpressionWriter writer, int depth) {
        ValueType kind =
                random.pick(List.of(ValueType.ENUM, ValueType.ENUM, ValueType.INT, ValueType.BOOL, ValueType.DIR));
        line("switch (" + writer.of(kind, 1) + ") {");
        for (int cases = random.between(1, 3); cases > 0; cases--) {
            block(
                    "case " + random.several(1, 2, ", ", () -> writer.literal(kind)) + guard(writer) + ":",
                    writer,
                    depth);
        }
        if (random.oneIn(2)) {
            block("default:", writer, depth);
        }
        line("}");
    }

    private void loop(ExpressionWriter writer, int depth) {
        if (loopsLeft == 0) {
            assign(writer);
            return;
        }
        ValueType kind = random.pick(
                List.of(ValueType.DIR, ValueType.DIR, ValueType.INT, ValueType.INT, random.pick(shape.storedKinds())));
        Name variable = new Name(random.fresh("each"), kind, 0, Name.Role.CONSTANT);
        boolean one = writer.can(ExpressionWriter.Capability.DRAWS) && random.oneIn(3);
        String set = writer.set(kind);
        int cost = kind == ValueType.DIR && !one ? loopsLeft : 1;
        ExpressionWriter inner = writer.with(variable).with(variable);
        loopsLeft -= cost;
        block(
                (one ? "forone (" : "foreach (") + variable.declaration() + " in " + set + guard(inner) + ")",
                inner,
                depth);
        loopsLeft += cost;
    }

    private String guard(ExpressionWriter writer) {
        return random.oneIn(3) ? " | " + writer.of(ValueType.BOOL, 1) : "";
    }

    private void block(String head, ExpressionWriter writer, int depth) {
        line(head + " {");
        statements(writer, random.between(1, 2), depth);
        line("}");
    }
}
