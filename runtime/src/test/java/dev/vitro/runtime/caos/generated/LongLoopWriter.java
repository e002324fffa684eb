package dev.vitro.runtime.caos.generated;

import java.util.ArrayList;
import java.util.List;

/** Writes loops that have too many turns to be unrolled, with the arrays that they read and write. */
final class LongLoopWriter {
    private static final int TURNS = 400;

    /** By rank, sets of about {@link #TURNS} directions or more. */
    private static final List<String> NEIGHBOURHOODS = List.of(
            "moore(200) neumann(230)", "moore(10) moore(11) neumann(14)", "moore(4) neumann(7)", "moore(2) neumann(5)");

    private final Shape shape;
    private final SeededRandom random;
    private final BodyWriter body;
    private final List<Name> attributes;

    /** The attributes are those that the loops may assign. */
    LongLoopWriter(Shape shape, SeededRandom random, BodyWriter body, List<Name> attributes) {
        this.shape = shape;
        this.random = random;
        this.body = body;
        this.attributes = attributes;
    }

    static int arrayLength(SeededRandom random) {
        return random.pick(List.of(5, 8, 9, 17, 33, 64, 200));
    }

    /** Writes one nest of loops, and gives the writer that knows the locals which it carries. */
    ExpressionWriter write(ExpressionWriter before) {
        Name sum = local(
                "sum",
                shape.finite() ? ValueType.INT : random.pick(List.of(ValueType.INT, ValueType.FLOAT, ValueType.DOUBLE)),
                0);
        Name counter = local("counter", ValueType.INT, 0);
        ExpressionWriter outer = before.with(sum).with(counter);
        if (random.oneIn(2)) {
            outer = outer.with(local("array", random.pick(shape.storedKinds()), arrayLength(random)));
        }
        List<Name> arrays = outer.names().stream().filter(Name::isLong).toList();
        List<String> heads = new ArrayList<>();
        ExpressionWriter inner = outer.inLongLoop();
        String term = inner.of(sum.kind(), 1);
        String store = "";
        if (random.oneIn(3)) {
            heads.add("if (" + outer.of(ValueType.BOOL, 1) + ")");
        }
        if (!arrays.isEmpty() && random.oneIn(2)) {
            Name array = random.pick(arrays);
            inner = loop(heads, inner, ValueType.INT, "1.." + (TURNS / array.length() + 1));
            inner = loop(heads, inner, ValueType.INT, "0.." + (array.length() - 1));
            String element = array.text() + "[" + inner.newest().text() + "]";
            term = array.kind() == ValueType.DIR ? "offset(" + element + ", X)" : element;
            inner = inner.with(new Name(element, array.kind(), 0, array.role()));
            store = array.role() == Name.Role.LOCAL || attributes.contains(array)
                    ? element + " = " + inner.of(array.kind(), 1) + ";"
                    : "";
        } else if (inner.can(ExpressionWriter.Capability.NEIGHBOURS) && !random.oneIn(3)) {
            boolean nested = random.oneIn(4);
            inner = nested ? loop(heads, inner, ValueType.INT, "1.." + TURNS / (2 * shape.rank())) : inner;
            inner = loop(heads, inner, ValueType.DIR, nested ? "neumann(1)" : neighbourhood());
            term = inner.element(attribute(inner)) + "[" + random.pick(List.of("", "", "-"))
                    + inner.newest().text() + "]";
        } else {
            inner = loop(
                    heads,
                    inner,
                    ValueType.INT,
                    random.between(-3, 3) + ".." + TURNS + random.pick(List.of("", " + small")));
        }
        body.line(String.join(" ", heads) + " {");
        body.line(sum.text()
                + (shape.finite() || random.oneIn(2)
                        ? " +="
                        : " = " + sum.text() + (sum.kind().isReal() ? " * 0.5 +" : " * 31 +"))
                + " (" + sum.kind() + ") " + term + ";");
        body.line("if (" + inner.of(ValueType.BOOL, 2) + ") " + counter.text() + "++;");
        body.line(store);
        body.straightStatements(inner);
        if (random.oneIn(20)) {
            body.line(sum.text() + " += 7 / (" + counter.text() + " - " + random.between(1, TURNS) + ");");
        }
        body.line("}");
        if (outer.can(ExpressionWriter.Capability.DRAWS) && random.oneIn(2)) {
            pickFromLargeSet(outer, counter);
        }
        return outer;
    }

    private void pickFromLargeSet(ExpressionWriter writer, Name counter) {
        if (!writer.can(ExpressionWriter.Capability.NEIGHBOURS) || random.oneIn(3)) {
            body.line(counter.text() + " += choose (int chosen in 1..5000);");
            return;
        }
        String read = counter.text() + " += (int) " + writer.element(attribute(writer));
        body.line(
                random.oneIn(2)
                        ? read + "[choose (dir far in " + neighbourhood() + ")];"
                        : "forone (dir far in " + neighbourhood() + ") " + read + "[far] + offset(far, X);");
    }

    private ExpressionWriter loop(List<String> heads, ExpressionWriter outer, ValueType kind, String set) {
        Name variable = new Name(random.fresh("each"), kind, 0, Name.Role.CONSTANT);
        ExpressionWriter inner = outer.with(variable).with(variable).with(variable);
        heads.add("foreach (" + variable.declaration() + " in " + set
                + (random.oneIn(5) ? " | " + inner.of(ValueType.BOOL, 1) : "") + ")");
        return inner;
    }

    private Name local(String stem, ValueType kind, int length) {
        Name local = new Name(random.fresh(stem), kind, length, Name.Role.LOCAL);
        body.line(local.declaration() + ";");
        return local;
    }

    private Name attribute(ExpressionWriter writer) {
        return random.pick(writer.names().stream()
                .filter(name -> name.role() == Name.Role.ATTRIBUTE)
                .toList());
    }

    private String neighbourhood() {
        return random.word(NEIGHBOURHOODS.get(shape.rank() - 1));
    }
}
