package dev.vitro.kernels.caos.circuit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * Covers a circuit with functions of three inputs, which are one instruction each on a GPU. Each gate takes the cut of
 * least area flow: the cost of what lies behind it, shared among the users.
 */
public final class TernaryCover {
    /** The truth tables of the three inputs themselves, as NVIDIA's {@code lop3} orders them. */
    private static final int[] INPUT_TABLES = {0xF0, 0xCC, 0xAA};

    private static final int CUTS_KEPT = 8;

    /** A gate as a function of at most three earlier ones. */
    public record Function(List<Integer> gates, int table) {}

    private final Circuit circuit;
    private final List<List<Integer>> chosen = new ArrayList<>();

    public TernaryCover(Circuit circuit) {
        this.circuit = circuit;
        int[] uses = circuit.uses();
        double[] flow = new double[uses.length];
        List<List<List<Integer>>> cuts = new ArrayList<>();
        for (int gate = 0; gate < uses.length; gate++) {
            List<List<Integer>> own = new ArrayList<>();
            if (circuit.isLogic(gate)) {
                List<Integer> inputs = circuit.gates().get(gate).inputs();
                own.addAll(joined(cuts.get(Circuit.gateOf(inputs.get(0))), cuts.get(Circuit.gateOf(inputs.get(1)))));
                own.sort(Comparator.comparingDouble(cut -> cost(cut, flow)));
                own.subList(Math.min(CUTS_KEPT, own.size()), own.size()).clear();
                flow[gate] = (1 + cost(own.get(0), flow)) / uses[gate];
            }
            own.add(List.of(gate));
            chosen.add(own.get(0));
            cuts.add(own);
        }
    }

    public Function of(int gate) {
        return new Function(chosen.get(gate), table(2 * gate, chosen.get(gate)));
    }

    private static double cost(List<Integer> cut, double[] flow) {
        return cut.stream().mapToDouble(gate -> flow[gate]).sum();
    }

    private static Set<List<Integer>> joined(List<List<Integer>> left, List<List<Integer>> right) {
        Set<List<Integer>> joined = new LinkedHashSet<>();
        for (List<Integer> a : left) {
            for (List<Integer> b : right) {
                Set<Integer> both = new TreeSet<>(a);
                both.addAll(b);
                if (both.size() <= INPUT_TABLES.length) {
                    joined.add(List.copyOf(both));
                }
            }
        }
        return joined;
    }

    private int table(int signal, List<Integer> cut) {
        int position = cut.indexOf(Circuit.gateOf(signal));
        int plain;
        if (position >= 0) {
            plain = INPUT_TABLES[position];
        } else {
            Gate gate = circuit.gates().get(Circuit.gateOf(signal));
            int a = table(gate.inputs().get(0), cut);
            int b = table(gate.inputs().get(1), cut);
            plain = gate instanceof Gate.Xor ? a ^ b : a & b;
        }
        return Circuit.isComplement(signal) ? plain ^ 0xFF : plain;
    }
}
