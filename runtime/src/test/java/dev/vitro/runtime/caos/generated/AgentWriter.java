package dev.vitro.runtime.caos.generated;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes the parts of a generated program that are about agents. Births need a cell with few agents, so no population explodes. */
final class AgentWriter {
    /** A kind of agent. Its attributes are treated as locals, since they are assigned and take no selector. */
    record AgentKind(String name, List<Name> attributes) {
        String declaration() {
            return attributes.stream()
                    .map(Name::declaration)
                    .collect(Collectors.joining("; ", "agent " + name + " { ", "; }"));
        }
    }

    private final Shape shape;
    private final SeededRandom random;
    private final List<AgentKind> kinds = new ArrayList<>();

    AgentWriter(Shape shape, SeededRandom random) {
        this.shape = shape;
        this.random = random;
        for (int left = random.between(1, 2); left > 0; left--) {
            kinds.add(new AgentKind(
                    random.fresh("kind"),
                    IntStream.range(0, random.between(1, 3))
                            .mapToObj(i -> new Name(
                                    random.fresh("own"),
                                    i == 0 ? ValueType.INT : random.pick(shape.storedKinds()),
                                    i > 0 && random.oneIn(4) ? 2 : 0,
                                    Name.Role.LOCAL))
                            .toList()));
        }
    }

    List<AgentKind> kinds() {
        return kinds;
    }

    /** What any code at a cell may read of its agents. */
    List<Name> counts() {
        return kinds.stream()
                .map(kind -> random.oneIn(2)
                        ? new Name("count(" + kind.name + ")", ValueType.INT, 0, Name.Role.CONSTANT)
                        : new Name("(count(" + kind.name + ") > 0)", ValueType.BOOL, 0, Name.Role.CONSTANT))
                .toList();
    }

    void populate(BodyWriter body, ExpressionWriter writer) {
        for (AgentKind kind : kinds) {
            Name turn = new Name(random.fresh("turn"), ValueType.INT, 0, Name.Role.CONSTANT);
            body.line("foreach (" + turn.declaration() + " in 1.." + random.word("1 2 4 small") + ") with (0.4) "
                    + spawn(kind, writer.with(turn)));
        }
    }

    /** Writes a loop over agents, and gives the writer that knows the local into which it folds the visits. */
    ExpressionWriter visit(BodyWriter body, ExpressionWriter outer, boolean isAgent, int depth) {
        AgentKind kind = random.pick(kinds);
        String other = random.fresh("other");
        Name digest = new Name(random.fresh("digest"), ValueType.INT, 0, Name.Role.LOCAL);
        ExpressionWriter inner = outer;
        for (Name attribute : kind.attributes) {
            inner = inner.with(
                    new Name(other + "." + attribute.text(), attribute.kind(), attribute.length(), Name.Role.CONSTANT));
        }
        String rank = isAgent ? "(" + other + " " + random.word("< == != >=") + " self)" : "true";
        body.line(digest.declaration() + ";");
        body.line(random.word("foreach foreach forone") + " (" + kind.name + " " + other + " in "
                + (depth > 1 ? outer.set(ValueType.DIR) : "[.]")
                + (random.oneIn(3) ? " | " + inner.of(ValueType.BOOL, 1) : "")
                + ") {");
        body.line(digest.text() + " = " + digest.text() + " * " + random.word("1 3") + " + " + other + "."
                + kind.attributes.get(0).text() + " + " + rank + ";");
        body.statements(inner, random.between(0, 1), 0);
        if (depth > 0 && random.oneIn(4)) {
            Name nested = visit(body, inner, isAgent, 0).newest();
            body.line(digest.text() + " += " + nested.text() + ";");
        }
        if (random.oneIn(4)) {
            act(body, inner, isAgent);
        }
        body.line("}");
        return outer.with(digest);
    }

    void act(BodyWriter body, ExpressionWriter writer, boolean isAgent) {
        AgentKind kind = random.pick(kinds);
        String guard = random.oneIn(2) ? "if (" + writer.of(ValueType.BOOL, 1) + ") " : "";
        String direction =
                random.oneIn(2) ? "choose (dir way in " + writer.set(ValueType.DIR) + ")" : writer.of(ValueType.DIR, 1);
        body.line(guard
                + switch (isAgent ? random.between(0, 4) : 0) {
                    case 0 -> "if (count(" + kind.name + ") < 3) with (0.1) " + spawn(kind, writer);
                    case 1 -> "with (0.1) die;";
                    case 2 -> "claim " + direction + ";";
                    default -> "move " + direction + ";";
                });
    }

    private String spawn(AgentKind kind, ExpressionWriter writer) {
        return kind.attributes.stream()
                .filter(attribute -> !random.oneIn(5))
                .map(attribute -> writer.element(attribute) + " = " + writer.of(attribute.kind(), 1)
                        + (attribute.kind() == ValueType.INT ? " + (int) (random() * 50); " : "; ")
                        + (attribute.kind() != ValueType.ENUM && random.oneIn(3)
                                ? writer.element(attribute) + (attribute.kind() == ValueType.BOOL ? " ^= " : " -= ")
                                        + writer.of(attribute.kind(), 0) + "; "
                                : ""))
                .collect(Collectors.joining("", "spawn " + kind.name + " { ", "}"));
    }
}
