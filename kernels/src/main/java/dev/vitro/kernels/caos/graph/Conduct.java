package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;

/**
 * What a behaviour decides for each agent of a kind.
 *
 * @param values the new ones, by number
 * @param steps how far it moves along each of the program's axes
 * @param claims whether that move must still be won against rivals, whose lots are drawn at {@code place}
 */
public record Conduct(
        Symbol.Kind kind, SortedMap<Integer, Node> values, Node dies, List<Node> steps, Node claims, long place) {
    public boolean mayDie() {
        return !dies.is(0);
    }

    public boolean mayMove() {
        return steps.stream().anyMatch(step -> !step.is(0));
    }

    public boolean mayClaim() {
        return !claims.is(0) && mayMove();
    }

    public List<Node> roots() {
        List<Node> roots = new ArrayList<>(values.values());
        roots.addAll(steps);
        roots.addAll(List.of(dies, claims));
        return roots;
    }
}
