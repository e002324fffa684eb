package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/**
 * The values that one turn of a rolled loop hands to the next. They are found by lowering the body again and again,
 * with a variable for everything that it was seen to change, until it changes nothing else.
 */
final class Carries {
    private static final int MOST_DIRECTIONS = 1000;

    private final Graph graph;
    private final Choices choices;
    private final Span span;

    /** For a {@code dir}, the directions that it may hold; its variable is a position among them. */
    private final Map<Statements.Slot, List<Value.Direction>> slots = new LinkedHashMap<>();

    private final Map<Statements.Slot, Node> variables = new LinkedHashMap<>();

    Carries(Graph graph, Span span) {
        this.graph = graph;
        this.span = span;
        choices = new Choices(graph, false);
    }

    /** What stands for the changing values, in fresh variables, given those before the loop. */
    Map<Statements.Slot, Lowered> standIns(Function<Statements.Slot, Lowered> before) {
        Map<Statements.Slot, Lowered> standIns = new LinkedHashMap<>();
        slots.forEach((slot, directions) -> {
            Type.Basic type = directions.isEmpty() ? before.apply(slot).node().type() : Type.Basic.INT;
            Node variable = graph.variable(type, type == Type.Basic.BOOL ? Range.TRUTH : Range.ANY);
            variables.put(slot, variable);
            Map<Value.Direction, Node> cases = new LinkedHashMap<>();
            directions.forEach(direction -> cases.put(direction, graph.equal(variable, cases.size())));
            standIns.put(slot, directions.isEmpty() ? new Lowered.Scalar(variable) : new Lowered.Directions(cases));
        });
        return standIns;
    }

    /** Notes what a turn has made of a value, and says whether the body must be lowered again. */
    boolean widen(Statements.Slot slot, Lowered old, Lowered changed) {
        if (old.equals(changed)) {
            return false;
        }
        Set<Value.Direction> directions = new LinkedHashSet<>(slots.getOrDefault(slot, List.of()));
        if (old instanceof Lowered.Directions) {
            directions.addAll(old.cases().keySet());
            directions.addAll(changed.cases().keySet());
        }
        if (directions.size() > MOST_DIRECTIONS) {
            throw VitroException.refused(Diagnostic.error(
                            span, "this loop can give a `dir` more than " + MOST_DIRECTIONS + " different values")
                    .withHelp("add up offsets in an `int`, and choose the direction after the loop"));
        }
        return !List.copyOf(directions).equals(slots.put(slot, List.copyOf(directions)));
    }

    List<Node> variables() {
        return List.copyOf(variables.values());
    }

    /** What the variables must hold to stand for these values. */
    List<Node> encoded(Function<Statements.Slot, Lowered> values) {
        List<Node> nodes = new ArrayList<>();
        slots.forEach((slot, directions) -> nodes.add(
                directions.isEmpty()
                        ? values.apply(slot).node()
                        : choices.byDirection(
                                        values.apply(slot),
                                        (direction, truth) ->
                                                new Lowered.Scalar(graph.integer(directions.indexOf(direction))))
                                .node()));
        return nodes;
    }
}
