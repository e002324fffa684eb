package dev.vitro.runtime.caos.generated;

import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Writes the body of a sequential section. Its writes do not commute, so a turn out of order shows. */
record TurnWriter(
        Shape shape,
        SeededRandom random,
        BodyWriter body,
        List<Name> attributes,
        Optional<AgentWriter> agents,
        Optional<AgentWriter.AgentKind> actor) {
    void write(ExpressionWriter outer) {
        ExpressionWriter writer = outer;
        for (int left = random.between(2, 4); left > 0; left--) {
            writer = body.statements(writer, random.between(0, 1), 1);
            if (agents.isEmpty() || random.oneIn(3)) {
                writeCells(writer);
            } else if (random.oneIn(4)) {
                writer = agents.get().visit(body, writer, actor.isPresent(), 2);
                writeCell(writer, ".", writer.newest().text());
            } else {
                meet(agents.get(), writer);
            }
        }
        for (int left = agents.isEmpty() ? 0 : random.between(0, 3); left > 0; left--) {
            agents.get().act(body, writer, actor.isPresent());
        }
        if (actor.isPresent() && random.oneIn(5)) {
            body.line("with (0.3) "
                    + (random.oneIn(2) ? "claim any;" : random.word("move claim") + " " + far(writer) + ";"));
        }
    }

    private void writeCells(ExpressionWriter writer) {
        String way = random.fresh("way");
        body.line(random.word("foreach forone forone") + " (dir " + way + " in " + writer.set(ValueType.DIR) + ") {");
        writeCell(writer, way, writer.of(ValueType.INT, 1));
        writeCell(writer, ".", writer.element(random.pick(attributes)) + "[" + way + "] + X");
        body.line("}");
    }

    private void writeCell(ExpressionWriter writer, String direction, String number) {
        Name attribute = random.pick(attributes);
        String target = writer.element(attribute) + "[" + direction + "]";
        body.store(target, attribute.kind(), "3 * " + target + " + " + number);
    }

    private void meet(AgentWriter kinds, ExpressionWriter writer) {
        AgentWriter.AgentKind kind = random.pick(kinds.kinds());
        String other = random.fresh("other");
        String first = other + "." + kind.attributes().get(0).text();
        String own = actor.map(each -> each.attributes().get(0).text()).orElse("X");
        body.line(random.word("foreach forone") + " (" + kind.name() + " " + other + " in " + writer.set(ValueType.DIR)
                + ") {");
        body.line(first + " = " + first + " * 3 + " + own + ";");
        Name attribute = random.pick(kind.attributes());
        body.store(
                other + "." + writer.element(attribute), attribute.kind(), first + " + " + writer.of(ValueType.INT, 1));
        if (random.oneIn(3)) {
            body.line("with (0.1) die " + other + ";");
        }
        if (random.oneIn(3)) {
            String third = random.fresh("other");
            body.line("foreach (" + random.pick(kinds.kinds()).name() + " " + third + " in [.]) if (" + third + " > "
                    + other + ") { " + first + "++; with (0.05) die " + third + "; }");
        }
        if (actor.isPresent()) {
            body.line(own + " ^= " + first + " >> 1;");
        }
        body.line("}");
    }

    private String far(ExpressionWriter writer) {
        String own = actor.orElseThrow().attributes().get(0).text();
        return shape.axes().stream()
                .map(axis -> random.pick(List.of(own, own + " % 5 - " + axis, writer.of(ValueType.INT, 1))))
                .collect(Collectors.joining(", ", "dir(", ")"));
    }
}
