package dev.vitro.kernels.caos.circuit;

import dev.vitro.kernels.caos.graph.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * Shrinks a small circuit by resubstitution. It simulates every input that the fields' ranges allow, finds the inputs
 * for which a gate matters to the outputs, and replaces the gate, with all that only it uses, by an earlier signal or by
 * one gate on two of them that agrees there.
 */
final class Minimiser {
    private static final int MOST_GATES = 160;
    private static final int MOST_PATTERNS = 1 << 13;

    private final Circuit circuit;
    private final int rowAxis;
    private final int words;
    /** For each gate, its value under each pattern. */
    private final long[][] values;

    private Minimiser(Circuit circuit, int rowAxis, Map<Gate, long[]> patterns, int words) {
        this.rowAxis = rowAxis;
        this.circuit = circuit;
        this.words = words;
        values = new long[circuit.gates().size()][];
        values[0] = new long[words];
        for (int gate = 1; gate < values.length; gate++) {
            values[gate] = circuit.isLogic(gate)
                    ? simulate(gate, values)
                    : patterns.get(circuit.gates().get(gate));
        }
    }

    static Circuit minimise(Circuit original, int rowAxis) {
        Map<Gate, long[]> patterns = original.gates().size() > MOST_GATES ? Map.of() : patterns(original);
        if (patterns.isEmpty()) {
            return original;
        }
        int words = patterns.values().iterator().next().length;
        Circuit best = original;
        while (true) {
            Circuit smaller = new Minimiser(best, rowAxis, patterns, words).shrunk();
            if (smaller == best) {
                return best;
            }
            best = smaller;
        }
    }

    /** Every combination of the inputs, repeated to fill whole words; none if there are too many. */
    private static Map<Gate, long[]> patterns(Circuit circuit) {
        Map<Op.Load, List<Gate>> byValue = new LinkedHashMap<>();
        List<List<Gate>> groups = new ArrayList<>();
        for (int gate = 1; gate < circuit.gates().size(); gate++) {
            Gate input = circuit.gates().get(gate);
            if (input instanceof Gate.Tie) {
                return Map.of();
            } else if (input instanceof Gate.Stored stored && stored.values() <= MOST_PATTERNS) {
                byValue.computeIfAbsent(stored.load(), load -> new ArrayList<>())
                        .add(input);
            } else if (!circuit.isLogic(gate)) {
                groups.add(List.of(input));
            }
        }
        groups.addAll(byValue.values());
        List<List<Integer>> options = new ArrayList<>();
        int count = 1;
        for (List<Gate> group : groups) {
            options.add(combinations(group));
            count *= options.get(options.size() - 1).size();
            if (count > MOST_PATTERNS) {
                return Map.of();
            }
        }
        Map<Gate, long[]> patterns = new HashMap<>();
        int period = 1;
        for (int group = 0; group < groups.size(); group++) {
            List<Integer> own = options.get(group);
            for (int member = 0; member < groups.get(group).size(); member++) {
                long[] bits = new long[(count + Long.SIZE - 1) / Long.SIZE];
                for (int pattern = 0; pattern < bits.length * Long.SIZE; pattern++) {
                    bits[pattern / Long.SIZE] |=
                            (long) (own.get(pattern / period % own.size()) >> member & 1) << pattern;
                }
                patterns.put(groups.get(group).get(member), bits);
            }
            period *= own.size();
        }
        return patterns;
    }

    /** The values that some inputs can have together, a bit for each. */
    private static List<Integer> combinations(List<Gate> group) {
        if (!(group.get(0) instanceof Gate.Stored first) || group.size() == 1) {
            return List.of(0, 1);
        }
        Set<Integer> found = new TreeSet<>();
        for (int value = 0; value < first.values(); value++) {
            int combination = 0;
            for (int member = 0; member < group.size(); member++) {
                combination |= (value >> ((Gate.Stored) group.get(member)).bit() & 1) << member;
            }
            found.add(combination);
        }
        return List.copyOf(found);
    }

    /** The circuit after one replacement that makes it smaller, or the same one. */
    private Circuit shrunk() {
        boolean[] shared = sharedBetweenRows();
        for (int gate = values.length - 1; gate > 0; gate--) {
            if (circuit.isLogic(gate) && !shared[gate]) {
                Circuit candidate = replacement(gate);
                if (candidate.gates().size() < circuit.gates().size()) {
                    return candidate;
                }
            }
        }
        return circuit;
    }

    /** Gates on one neighbouring row also serve the rows beyond it, where other inputs matter. */
    private boolean[] sharedBetweenRows() {
        int[] rows = new int[values.length];
        boolean[] shared = new boolean[values.length];
        for (int gate = 1; gate < values.length; gate++) {
            Gate own = circuit.gates().get(gate);
            if (own instanceof Gate.Stored stored) {
                rows[gate] = stored.load().offset().get(rowAxis);
            } else if (circuit.isLogic(gate)) {
                int first = rows[Circuit.gateOf(own.inputs().get(0))];
                rows[gate] = first == rows[Circuit.gateOf(own.inputs().get(1))] ? first : 0;
            }
            shared[gate] = rows[gate] != 0;
        }
        return shared;
    }

    private Circuit replacement(int gate) {
        long[] care = care(gate);
        for (int signal = 0; signal < 2 * gate; signal++) {
            if (agrees(gate, care, signal, Wiring.TRUE, false, 0)) {
                return replaced(gate, new Gate.And(signal, Wiring.TRUE), 0);
            }
        }
        int[] uses = circuit.uses();
        if (release(gate, uses) < 2) {
            return circuit;
        }
        for (int a = 2; a < 2 * gate; a++) {
            for (int b = (a | 1) + 1; b < 2 * gate && isKept(a, uses); b++) {
                for (int complement = 0; complement < 2 && isKept(b, uses); complement++) {
                    if (agrees(gate, care, a, b, false, complement)) {
                        return replaced(gate, new Gate.And(a, b), complement);
                    }
                    if (((a | b) & 1) == 0 && agrees(gate, care, a, b, true, complement)) {
                        return replaced(gate, new Gate.Xor(a, b), complement);
                    }
                }
            }
        }
        return circuit;
    }

    private boolean isKept(int signal, int[] uses) {
        return uses[Circuit.gateOf(signal)] > 0 || !circuit.isLogic(Circuit.gateOf(signal));
    }

    /** Takes a gate's uses of its inputs away, and counts the gates that go with it. */
    private int release(int gate, int[] uses) {
        int freed = circuit.isLogic(gate) ? 1 : 0;
        for (int input : circuit.gates().get(gate).inputs()) {
            freed += --uses[Circuit.gateOf(input)] == 0 ? release(Circuit.gateOf(input), uses) : 0;
        }
        return freed;
    }

    private boolean agrees(int gate, long[] care, int a, int b, boolean exclusive, int complement) {
        for (int word = 0; word < words; word++) {
            long x = values[a >> 1][word] ^ -(a & 1);
            long y = values[b >> 1][word] ^ -(b & 1);
            if ((((exclusive ? x ^ y : x & y) ^ -complement ^ values[gate][word]) & care[word]) != 0) {
                return false;
            }
        }
        return true;
    }

    /** The patterns under which flipping a gate changes an output. */
    private long[] care(int gate) {
        long[][] flipped = values.clone();
        flipped[gate] = new long[words];
        for (int word = 0; word < words; word++) {
            flipped[gate][word] = ~values[gate][word];
        }
        for (int later = gate + 1; later < values.length; later++) {
            flipped[later] = circuit.isLogic(later) ? simulate(later, flipped) : values[later];
        }
        long[] care = new long[words];
        for (int output : circuit.outputs()) {
            for (int word = 0; word < words; word++) {
                care[word] |= flipped[Circuit.gateOf(output)][word] ^ values[Circuit.gateOf(output)][word];
            }
        }
        return care;
    }

    private long[] simulate(int gate, long[][] earlier) {
        Gate own = circuit.gates().get(gate);
        int a = own.inputs().get(0);
        int b = own.inputs().get(1);
        long[] result = new long[words];
        for (int word = 0; word < words; word++) {
            long x = earlier[a >> 1][word] ^ -(a & 1);
            long y = earlier[b >> 1][word] ^ -(b & 1);
            result[word] = own instanceof Gate.Xor ? x ^ y : x & y;
        }
        return result;
    }

    private Circuit replaced(int target, Gate substitute, int complement) {
        Wiring wiring = new Wiring();
        int[] moved = new int[values.length];
        for (int gate = 1; gate < values.length; gate++) {
            moved[gate] = gate == target
                    ? wiring.copy(substitute, moved) ^ complement
                    : wiring.copy(circuit.gates().get(gate), moved);
        }
        return wiring.finish(circuit.outputs().stream()
                .map(output -> Wiring.moved(output, moved))
                .toList());
    }
}
