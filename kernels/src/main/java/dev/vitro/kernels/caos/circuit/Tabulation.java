package dev.vitro.kernels.caos.circuit;

import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Range;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Makes a node from its results for every value of a few others that decide it. A rule on a count and a state comes
 * out smaller this way than comparison by comparison, and any operation on few bits can be made at all.
 */
final class Tabulation {
    static final int MOST_BITS = 11;
    private static final int MOST_EVALUATIONS = 1 << 17;

    /** A node that decides the result, the values to allow for, and the signals of its position among them. */
    record Subject(Node node, Range domain, List<Integer> bits) {}

    private Tabulation() {}

    /** The sums and inputs from which a node follows by plain operations, if they are few enough to tabulate. */
    static Optional<List<Node>> subjectsOf(Node root) {
        Set<Node> seen = new HashSet<>();
        List<Node> subjects = new ArrayList<>();
        Deque<Node> pending = new ArrayDeque<>(List.of(root));
        int bits = 0;
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            if (node.isConstant() || !seen.add(node)) {
                continue;
            }
            if (node.isPure()
                    && node.op() != Op.Basic.SUM
                    && node.operands().stream().allMatch(Node::hasRange)) {
                pending.addAll(node.operands());
            } else {
                subjects.add(node);
                bits += node.range().bits();
            }
            if (bits > MOST_BITS || seen.size() << bits > MOST_EVALUATIONS) {
                return Optional.empty();
            }
        }
        return subjects.contains(root) ? Optional.empty() : Optional.of(subjects);
    }

    /** The low bits of the root's value less {@code base}. The last subject's top bit is the first to be branched on. */
    static int[] of(Wiring wiring, Node root, List<Subject> subjects, long base, int width) {
        List<Integer> inputs = new ArrayList<>();
        subjects.forEach(subject -> inputs.addAll(subject.bits));
        char[][] tables = new char[width][1 << inputs.size()];
        for (int row = 0; row < 1 << inputs.size(); row++) {
            Map<Node, Value> known = new HashMap<>();
            boolean possible = true;
            int rest = row;
            for (Subject subject : subjects) {
                int position = rest & (1 << subject.bits.size()) - 1;
                possible &= position < subject.domain.count();
                known.put(subject.node, new Value.Int(subject.domain.value(position)));
                rest >>= subject.bits.size();
            }
            long result = possible ? root.given(known).asLong() - base : 0;
            for (int bit = 0; bit < width; bit++) {
                tables[bit][row] = possible ? (char) ('0' + (result >> bit & 1)) : TruthTables.DONT_CARE;
            }
        }
        TruthTables maker = new TruthTables(wiring, inputs);
        int[] bits = new int[width];
        for (int bit = 0; bit < width; bit++) {
            bits[bit] = maker.make(new String(tables[bit]));
        }
        return bits;
    }
}
