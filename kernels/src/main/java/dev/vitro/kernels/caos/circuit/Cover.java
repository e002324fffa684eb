package dev.vitro.kernels.caos.circuit;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Covers a circuit with a processor's instructions, by cut mapping. Each signal first takes the instruction of least
 * area flow (the cost of what lies behind it, shared among the users), and then, in the context of the others'
 * choices, the one that adds the fewest.
 */
public final class Cover {
    private static final int CUTS_KEPT = 8;
    private static final int RECOVERY_ROUNDS = 2;
    /** Recovery looks behind each candidate, which a long chain makes quadratic. */
    private static final int MOST_GATES_TO_RECOVER = 2000;

    /** An instruction's table and the signals that it reads. */
    public record Step(int table, List<Integer> inputs) {}

    private final Circuit circuit;
    private final List<List<Step>> options = new ArrayList<>();
    /** Null for a signal that is an input or a tie's result. */
    private final Step[] chosen;

    private final int[] uses;

    public Cover(Circuit circuit, Instructions instructions) {
        this.circuit = circuit;
        chosen = new Step[2 * circuit.gates().size()];
        uses = new int[chosen.length];
        chooseByFlow(instructions);
        circuit.outputs().forEach(this::hold);
        for (int round = 0; round < RECOVERY_ROUNDS && circuit.gates().size() <= MOST_GATES_TO_RECOVER; round++) {
            for (int signal = 2; signal < chosen.length; signal++) {
                if (uses[signal] > 0 && circuit.isLogic(Circuit.gateOf(signal))) {
                    recover(signal);
                }
            }
        }
    }

    /** The number of instructions. */
    public int size() {
        int size = 0;
        for (int signal = 0; signal < chosen.length; signal++) {
            size += uses[signal] > 0 && chosen[signal] != null ? 1 : 0;
        }
        return size;
    }

    /** How often a signal is an output, or is read by an instruction or a tie. */
    public int uses(int signal) {
        return uses[signal];
    }

    /** The instruction that computes a signal, which reads earlier gates or the signal's complement. */
    public Optional<Step> step(int signal) {
        return Optional.ofNullable(chosen[signal]);
    }

    private void chooseByFlow(Instructions instructions) {
        int[] fanOut = circuit.uses();
        double[] flow = new double[chosen.length];
        List<List<List<Integer>>> cuts = new ArrayList<>();
        for (int gate = 0; gate < fanOut.length; gate++) {
            List<List<Integer>> own = circuit.isLogic(gate) ? cutsOf(gate, cuts, flow) : new ArrayList<>();
            for (int signal = 2 * gate; signal < 2 * gate + 2; signal++) {
                options.add(steps(signal, own, instructions));
                flow[signal] = signal == 2 * gate && own.isEmpty() ? 0 : Double.MAX_VALUE;
                for (Step step : options.get(signal)) {
                    consider(signal, step, flow, fanOut[gate]);
                }
            }
            for (int signal = 2 * gate; signal < 2 * gate + 2; signal++) {
                consider(signal, new Step(Instructions.NOT, List.of(signal ^ 1)), flow, fanOut[gate]);
            }
            own.add(List.of(gate));
            cuts.add(own);
        }
    }

    private void consider(int signal, Step step, double[] flow, int fanOut) {
        double cost = 1;
        for (int input : step.inputs) {
            cost += input == (signal ^ 1) ? flow[input] * Math.max(1, fanOut) : flow[input];
        }
        if (cost / Math.max(1, fanOut) < flow[signal]) {
            flow[signal] = cost / Math.max(1, fanOut);
            chosen[signal] = step;
        }
    }

    private List<List<Integer>> cutsOf(int gate, List<List<List<Integer>>> cuts, double[] flow) {
        List<Integer> inputs = circuit.gates().get(gate).inputs();
        Set<List<Integer>> joined = new LinkedHashSet<>();
        for (List<Integer> a : cuts.get(Circuit.gateOf(inputs.get(0)))) {
            for (List<Integer> b : cuts.get(Circuit.gateOf(inputs.get(1)))) {
                Set<Integer> both = new TreeSet<>(a);
                both.addAll(b);
                if (both.size() <= Instructions.INPUTS.size()) {
                    joined.add(List.copyOf(both));
                }
            }
        }
        // The gate's own two inputs come last, and are kept whatever they cost: some instruction always fits them.
        List<List<Integer>> found = new ArrayList<>(joined);
        List<Integer> direct =
                List.copyOf(new TreeSet<>(List.of(Circuit.gateOf(inputs.get(0)), Circuit.gateOf(inputs.get(1)))));
        found.remove(direct);
        if (found.size() > CUTS_KEPT) {
            found.sort(Comparator.comparingDouble(
                    cut -> cut.stream().mapToDouble(leaf -> flow[2 * leaf]).sum()));
            found.subList(CUTS_KEPT, found.size()).clear();
        }
        found.add(direct);
        return found;
    }

    private List<Step> steps(int signal, List<List<Integer>> cuts, Instructions instructions) {
        List<Step> steps = new ArrayList<>();
        for (List<Integer> cut : cuts) {
            for (int complemented = 0; complemented < 1 << cut.size(); complemented++) {
                int table = table(signal, cut, complemented);
                if (instructions.has(table)) {
                    List<Integer> inputs = new ArrayList<>();
                    for (int i = 0; i < cut.size(); i++) {
                        inputs.add(2 * cut.get(i) + (complemented >> i & 1));
                    }
                    steps.add(new Step(table, inputs));
                }
            }
        }
        return steps;
    }

    private int table(int signal, List<Integer> cut, int complemented) {
        int position = cut.indexOf(Circuit.gateOf(signal));
        int plain;
        if (position >= 0) {
            plain = Instructions.INPUTS.get(position) ^ (complemented >> position & 1) * 0xFF;
        } else if (circuit.gates().get(Circuit.gateOf(signal)) instanceof Gate.Xor gate) {
            plain = table(gate.a(), cut, complemented) ^ table(gate.b(), cut, complemented);
        } else {
            Gate.And gate = (Gate.And) circuit.gates().get(Circuit.gateOf(signal));
            plain = table(gate.a(), cut, complemented) & table(gate.b(), cut, complemented);
        }
        return Circuit.isComplement(signal) ? plain ^ 0xFF : plain;
    }

    private void recover(int signal) {
        List<Integer> old = chosen[signal].inputs;
        old.forEach(this::release);
        int fewest = added(old);
        for (Step step : options.get(signal)) {
            int added = added(step.inputs);
            if (added < fewest) {
                fewest = added;
                chosen[signal] = step;
            }
        }
        chosen[signal].inputs.forEach(this::hold);
    }

    /** The instructions that reading these signals would add. */
    private int added(List<Integer> inputs) {
        int added = 0;
        for (int input : inputs) {
            added += hold(input);
        }
        for (int input : inputs) {
            release(input);
        }
        return added;
    }

    private int hold(int signal) {
        return count(signal, 1);
    }

    private void release(int signal) {
        count(signal, -1);
    }

    /** Changes a signal's uses, and gives the number of instructions that come or go with it. */
    private int count(int signal, int change) {
        int changed = 0;
        Deque<Integer> pending = new ArrayDeque<>(List.of(signal));
        while (!pending.isEmpty()) {
            int next = pending.pop();
            uses[next] += change;
            if (uses[next] == Math.max(change, 0)) {
                changed += chosen[next] != null ? 1 : 0;
                for (int input : chosen[next] != null
                        ? chosen[next].inputs
                        : circuit.gates().get(Circuit.gateOf(next)).inputs()) {
                    pending.push(input);
                }
            }
        }
        return changed;
    }
}
