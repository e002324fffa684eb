package dev.vitro.kernels.caos.circuit;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A circuit under construction, which folds constants and makes each gate once. */
final class Wiring {
    static final int FALSE = 0;
    static final int TRUE = 1;

    private final List<Gate> gates = new ArrayList<>(List.of(new Gate.False()));
    private final Map<Gate, Integer> signals = new HashMap<>(Map.of(gates.get(0), FALSE));

    static int not(int signal) {
        return signal ^ 1;
    }

    int size() {
        return gates.size();
    }

    int add(Gate gate) {
        Integer known = signals.putIfAbsent(gate, 2 * gates.size());
        if (known != null) {
            return known;
        }
        gates.add(gate);
        return 2 * gates.size() - 2;
    }

    int and(int a, int b) {
        int first = Math.min(a, b);
        int second = Math.max(a, b);
        if (first == FALSE || first == not(second)) {
            return FALSE;
        }
        return first == TRUE || first == second ? second : add(new Gate.And(first, second));
    }

    int or(int a, int b) {
        return not(and(not(a), not(b)));
    }

    int xor(int a, int b) {
        int first = Math.min(a, b) & ~1;
        int second = Math.max(a, b) & ~1;
        int plain = first == second ? FALSE : first == FALSE ? second : add(new Gate.Xor(first, second));
        return plain ^ (a ^ b) & 1;
    }

    int choose(int condition, int then, int otherwise) {
        if (then == otherwise) {
            return then;
        }
        if (then == not(otherwise)) {
            return xor(condition, otherwise);
        }
        if (then == TRUE || otherwise == TRUE) {
            return then == TRUE ? or(condition, otherwise) : or(not(condition), then);
        }
        return or(and(condition, then), and(not(condition), otherwise));
    }

    /** Shares a gate with the sum of the same three, and is one instruction more on processors with a bitwise select. */
    int majority(int a, int b, int c) {
        if (a <= TRUE || b <= TRUE || c <= TRUE) {
            int constant = Math.min(a, Math.min(b, c));
            int p = a == constant ? c : a;
            int q = a != constant && b == constant ? c : b;
            return constant == TRUE ? or(p, q) : and(p, q);
        }
        return choose(xor(a, b), c, a);
    }

    /** Adds a gate of another circuit, whose earlier gates have these signals here. */
    int copy(Gate gate, int[] moved) {
        List<Integer> inputs = new ArrayList<>();
        for (int input : gate.inputs()) {
            inputs.add(moved(input, moved));
        }
        if (gate instanceof Gate.And) {
            return and(inputs.get(0), inputs.get(1));
        }
        if (gate instanceof Gate.Xor) {
            return xor(inputs.get(0), inputs.get(1));
        }
        return add(gate instanceof Gate.Tie tie ? new Gate.Tie(tie.place(), inputs) : gate);
    }

    static int moved(int signal, int[] moved) {
        return moved[Circuit.gateOf(signal)] ^ signal & 1;
    }

    /** The gates that these outputs need. */
    Circuit finish(List<Integer> outputs) {
        boolean[] live = new boolean[gates.size()];
        for (int output : outputs) {
            live[Circuit.gateOf(output)] = true;
        }
        for (int gate = gates.size() - 1; gate > 0; gate--) {
            for (int input : live[gate] ? gates.get(gate).inputs() : List.<Integer>of()) {
                live[Circuit.gateOf(input)] = true;
            }
        }
        Wiring kept = new Wiring();
        int[] moved = new int[gates.size()];
        for (int gate = 1; gate < gates.size(); gate++) {
            moved[gate] = live[gate] ? kept.copy(gates.get(gate), moved) : FALSE;
        }
        List<Integer> signalsOut = new ArrayList<>();
        for (int output : outputs) {
            signalsOut.add(moved(output, moved));
        }
        return new Circuit(kept.gates, signalsOut);
    }
}
