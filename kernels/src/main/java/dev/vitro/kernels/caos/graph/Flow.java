package dev.vitro.kernels.caos.graph;

import java.util.ArrayList;
import java.util.List;

/** Values to compute at each cell, and the faults to look for on the way, in the program's order. */
public record Flow(List<Node> results, List<Check> checks, List<Action> actions) {
    /** Just these values. */
    public Flow(List<Node> results) {
        this(results, List.of(), List.of());
    }

    Flow withResults(List<Node> others) {
        return new Flow(others, checks, actions);
    }

    public List<Node> roots() {
        List<Node> roots = new ArrayList<>();
        for (Check check : checks) {
            roots.add(check.failed());
        }
        for (Action action : actions) {
            roots.addAll(action.roots());
        }
        roots.addAll(results);
        return roots;
    }

    public List<Node> nodes() {
        return Node.cone(roots());
    }

    /** Its actions, with those inside its loops after each loop. */
    public List<Action> allActions() {
        List<Action> all = new ArrayList<>();
        for (Action action : actions) {
            all.add(action);
            if (action instanceof Action.Loop loop) {
                all.addAll(loop.body().allActions());
            }
        }
        return all;
    }

    public List<Op.Load> loads() {
        List<Op.Load> loads = new ArrayList<>();
        for (Node node : nodes()) {
            loads.addAll(node.loads());
        }
        return loads;
    }

    /** How far away, along an axis, it reads. */
    public int reach(int axis) {
        int reach = 0;
        for (Op.Load load : loads()) {
            reach = Math.max(reach, Math.abs(load.offset().get(axis)));
        }
        return reach;
    }

    public boolean uses(Class<? extends Op> kind) {
        for (Node node : nodes()) {
            if (kind.isInstance(node.op())) {
                return true;
            }
        }
        return false;
    }
}
