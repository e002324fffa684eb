package dev.vitro.kernels.caos.circuit;

import java.util.List;

/** Gates, each after its inputs and all of use to some output. Gate 0 is false. */
public record Circuit(List<Gate> gates, List<Integer> outputs) {
    public static int gateOf(int signal) {
        return signal >> 1;
    }

    public static boolean isComplement(int signal) {
        return (signal & 1) == 1;
    }

    public boolean isLogic(int gate) {
        return gates.get(gate) instanceof Gate.And || gates.get(gate) instanceof Gate.Xor;
    }

    /** A line for each gate, with its inputs as {@code g3} or, complemented, {@code ~g3}. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int gate = 1; gate < gates.size(); gate++) {
            Gate own = gates.get(gate);
            text.append("  g" + gate + " = "
                    + (own.inputs().isEmpty() ? own : own.getClass().getSimpleName() + names(own.inputs())) + "\n");
        }
        return text + "  outputs " + names(outputs) + "\n";
    }

    private static List<String> names(List<Integer> signals) {
        return signals.stream()
                .map(signal -> (isComplement(signal) ? "~g" : "g") + gateOf(signal))
                .toList();
    }

    /** How often each gate is an input or an output. */
    public int[] uses() {
        int[] uses = new int[gates.size()];
        for (Gate gate : gates) {
            for (int input : gate.inputs()) {
                uses[gateOf(input)]++;
            }
        }
        for (int output : outputs) {
            uses[gateOf(output)]++;
        }
        return uses;
    }
}
