package dev.vitro.runtime.caos.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the parts of a generated program that are about agents. Births need a thin cell, so no population explodes. */
final class AgentWriter {
    /** A kind of agent. Its attributes pass for locals, since they are assigned and take no selector. */
    record Species(String name, List<Name> attributes) {
        String declaration() {
            return attributes.stream()
                    .map(Name::declaration)
                    .collect(Collectors.joining("; ", "agent " + name + " { ", "; }"));
        }
    }

    private final Shape shape;
    private final Dice dice;
    private final List<Species> kinds = new ArrayList<>();

    AgentWriter(Shape shape, Dice dice) {
        this.shape = shape;
        this.dice = dice;
        for (int left = dice.between(1, 2); left > 0; left--) {
            kinds.add(new Species(
                    dice.fresh("kind"),
                    IntStream.range(0, dice.between(1, 3))
                            .mapToObj(i -> new Name(
                                    dice.fresh("own"),
                                    i == 0 ? Kind.INT : dice.pick(shape.storedKinds()),
                                    i > 0 && dice.oneIn(4) ? 2 : 0,
                                    Name.Role.LOCAL))
                            .toList()));
        }
    }

    List<Species> kinds() {
        return kinds;
    }

    /** What any code at a cell may read of its agents. */
    List<Name> counts() {
        return kinds.stream()
                .map(kind -> dice.oneIn(2)
                        ? new Name("count(" + kind.name + ")", Kind.INT, 0, Name.Role.CONSTANT)
                        : new Name("(count(" + kind.name + ") > 0)", Kind.BOOL, 0, Name.Role.CONSTANT))
                .toList();
    }

    void populate(BodyWriter body, ExpressionWriter writer) {
        for (Species kind : kinds) {
            Name turn = new Name(dice.fresh("turn"), Kind.INT, 0, Name.Role.CONSTANT);
            body.line("foreach (" + turn.declaration() + " in 1.." + dice.word("1 2 4 small") + ") with (0.4) "
                    + spawn(kind, writer.with(turn)));
        }
    }

    /** Writes a loop over agents, and gives the writer that knows the local in which it leaves its mark. */
    ExpressionWriter visit(BodyWriter body, ExpressionWriter outer, boolean isAgent, int depth) {
        Species kind = dice.pick(kinds);
        String other = dice.fresh("other");
        Name mark = new Name(dice.fresh("mark"), Kind.INT, 0, Name.Role.LOCAL);
        ExpressionWriter inner = outer;
        for (Name attribute : kind.attributes) {
            inner = inner.with(
                    new Name(other + "." + attribute.text(), attribute.kind(), attribute.length(), Name.Role.CONSTANT));
        }
        String rank = isAgent ? "(" + other + " " + dice.word("< == != >=") + " self)" : "true";
        body.line(mark.declaration() + ";");
        body.line(dice.word("foreach foreach forone") + " (" + kind.name + " " + other + " in "
                + (depth > 1 ? outer.set(Kind.DIR) : "[.]") + (dice.oneIn(3) ? " | " + inner.of(Kind.BOOL, 1) : "")
                + ") {");
        body.line(mark.text() + " = " + mark.text() + " * " + dice.word("1 3") + " + " + other + "."
                + kind.attributes.get(0).text() + " + " + rank + ";");
        body.statements(inner, dice.between(0, 1), 0);
        if (depth > 0 && dice.oneIn(4)) {
            Name nested = visit(body, inner, isAgent, 0).newest();
            body.line(mark.text() + " += " + nested.text() + ";");
        }
        if (dice.oneIn(4)) {
            act(body, inner, isAgent);
        }
        body.line("}");
        return outer.with(mark);
    }

    void act(BodyWriter body, ExpressionWriter writer, boolean isAgent) {
        Species kind = dice.pick(kinds);
        String guard = dice.oneIn(2) ? "if (" + writer.of(Kind.BOOL, 1) + ") " : "";
        String direction = dice.oneIn(2) ? "choose (dir way in " + writer.set(Kind.DIR) + ")" : writer.of(Kind.DIR, 1);
        body.line(guard
                + switch (isAgent ? dice.between(0, 4) : 0) {
                    case 0 -> "if (count(" + kind.name + ") < 3) with (0.1) " + spawn(kind, writer);
                    case 1 -> "with (0.1) die;";
                    case 2 -> "claim " + direction + ";";
                    default -> "move " + direction + ";";
                });
    }

    private String spawn(Species kind, ExpressionWriter writer) {
        return kind.attributes.stream()
                .filter(attribute -> !dice.oneIn(5))
                .map(attribute -> writer.element(attribute) + " = " + writer.of(attribute.kind(), 1)
                        + (attribute.kind() == Kind.INT ? " + (int) (random() * 50); " : "; ")
                        + (attribute.kind() != Kind.ENUM && dice.oneIn(3)
                                ? writer.element(attribute) + (attribute.kind() == Kind.BOOL ? " ^= " : " -= ")
                                        + writer.of(attribute.kind(), 0) + "; "
                                : ""))
                .collect(Collectors.joining("", "spawn " + kind.name + " { ", "}"));
    }
}
