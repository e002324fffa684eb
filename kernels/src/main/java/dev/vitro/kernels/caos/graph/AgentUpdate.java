package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;

/**
 * What a behaviour decides for each agent of a kind.
 *
 * @param values the new ones, by number
 * @param positions the new ones, by axis
 * @param backs by axis, the way back from a move that must still be won against rivals, whose lots are drawn at {@code
 *     place}
 * @param claimsFar whether some claims go too far for their targets to be read, so that they move before it is known
 *     whether those were empty
 * @param claimsAny whether it claims any empty cell; its position and way back then say that it stays
 */
public record AgentUpdate(
        Symbol.Kind kind,
        SortedMap<Integer, Node> values,
        Node dies,
        SortedMap<Integer, Node> positions,
        SortedMap<Integer, Node> backs,
        boolean claimsFar,
        Node claimsAny,
        long place) {
    public boolean mayDie() {
        return !dies.is(0);
    }

    public boolean mayMove() {
        return !positions.isEmpty();
    }

    public boolean mayClaim() {
        return !backs.isEmpty();
    }

    public List<Node> roots() {
        List<Node> roots = new ArrayList<>(values.values());
        roots.addAll(positions.values());
        roots.addAll(backs.values());
        roots.add(dies);
        roots.add(claimsAny);
        return roots;
    }
}
