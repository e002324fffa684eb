package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.ir.Scalar;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A value in a {@link Graph}, which makes one node for each distinct computation. An enum's value is an int here. */
public final class Node {
    private final int id;
    private final Op op;
    private final Type.Basic type;
    private final List<Node> operands;
    private final Range range;
    private final Variation variation;
    private Optional<String> name = Optional.empty();

    /** What a value may differ by, from the least to the most. Only the last needs a lane for each cell. */
    public enum Variation {
        STEP,
        TURN,
        CELL
    }

    Node(int id, Op op, Type.Basic type, List<Node> operands, Range range) {
        this.id = id;
        this.op = op;
        this.type = type;
        this.operands = operands;
        this.range = range;
        Variation most = op instanceof Op.Variable variable && variable.isSameForAll()
                ? Variation.TURN
                : isConstant()
                                || isPure()
                                || op == Op.Given.TIMESTEP
                                || op == Op.Given.TIMESTEPS
                                || op instanceof Op.Uniform
                                || op instanceof Op.Argument
                        ? Variation.STEP
                        : Variation.CELL;
        for (Node operand : operands) {
            most = operand.variation.compareTo(most) > 0 ? operand.variation : most;
        }
        variation = most;
    }

    /** The roots and all that they depend on, each node after its operands. */
    public static List<Node> cone(Collection<Node> roots) {
        return cone(roots, node -> false);
    }

    /** The same, without looking behind the nodes that are given. */
    public static List<Node> cone(Collection<Node> roots, Predicate<Node> isGiven) {
        TreeMap<Integer, Node> found = new TreeMap<>();
        Deque<Node> pending = new ArrayDeque<>(roots);
        while (!pending.isEmpty()) {
            Node node = pending.pop();
            if (found.put(node.id, node) == null && !isGiven.test(node)) {
                pending.addAll(node.operands);
            }
        }
        return new ArrayList<>(found.values());
    }

    /** How often each node of such a cone is an operand or a root. */
    public static Map<Node, Integer> uses(Collection<Node> roots, Predicate<Node> isGiven) {
        List<Node> mentions = new ArrayList<>(roots);
        for (Node node : cone(roots, isGiven)) {
            mentions.addAll(isGiven.test(node) ? List.of() : node.operands);
        }
        Map<Node, Integer> uses = new HashMap<>();
        for (Node node : mentions) {
            uses.put(node, uses.getOrDefault(node, 0) + 1);
        }
        return uses;
    }

    public Op op() {
        return op;
    }

    public Type.Basic type() {
        return type;
    }

    public List<Node> operands() {
        return operands;
    }

    public Node operand(int position) {
        return operands.get(position);
    }

    /** Says nothing of a floating-point node. */
    public Range range() {
        return range;
    }

    /** The first of the program's variables that held it. */
    public Optional<String> name() {
        return name;
    }

    public Variation variation() {
        return variation;
    }

    /** The narrowest type that holds it. */
    public Scalar narrowest() {
        return range.narrowest(type);
    }

    public boolean isReal() {
        return type.isReal();
    }

    /** A real has none, and nor has a {@code long}, which only totals and lots are. */
    public boolean hasRange() {
        return !isReal() && type != Type.Basic.LONG;
    }

    public boolean isConstant() {
        return op instanceof Op.Constant || op instanceof Op.Argument && isReal();
    }

    public Value value() {
        return op instanceof Op.Argument argument ? argument.value() : ((Op.Constant) op).value();
    }

    /** Whether it is this integer constant. */
    public boolean is(long constant) {
        return isConstant() && !isReal() && range.lo() == constant;
    }

    public boolean is(BinaryOp operator) {
        return op instanceof Op.Binary binary && binary.operator() == operator;
    }

    /** The reads of cells that it may make itself. */
    public List<Op.Load> loads() {
        if (op instanceof TurnOp.Read read
                && read.slot() instanceof Slot.OfCell slot
                && operand(0).op instanceof TurnOp.Cell cell) {
            return cell.options().stream()
                    .map(option -> new Op.Load(slot.field(), Shape.padded(option.offsets(), 0)))
                    .toList();
        }
        return op instanceof Op.Load load ? List.of(load) : op instanceof Op.Gather gather ? gather.loads() : List.of();
    }

    /** Whether its operands alone decide it. */
    public boolean isPure() {
        return op instanceof Op.Pure;
    }

    /** Whether its value may be worked out on the host and written into a kernel. */
    boolean folds() {
        return isPure() && !(op instanceof Op.Datum);
    }

    /** Its value where some nodes, from which it follows by pure ones, have known values. Those between are added. */
    public Value given(Map<Node, Value> known) {
        if (!known.containsKey(this)) {
            known.put(this, isConstant() ? value() : Folding.evaluate((Op.Pure) op, type, operands, known));
        }
        return known.get(this);
    }

    void nameIfUnnamed(Optional<String> variable) {
        name = name.isPresent() ? name : variable;
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    /** The number, not the address, so that generated code is the same in every run. */
    @Override
    public int hashCode() {
        return id;
    }
}
