package dev.vitro.kernels.caos.graph;

import static dev.vitro.frontend.caos.model.Type.Basic.BOOL;
import static dev.vitro.frontend.caos.model.Type.Basic.INT;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.MathFunction;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.UnaryOp;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.RandomStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Makes nodes: each computation once, folded where its result is known, and in a normal form. Integers are compared by
 * {@code <} and {@code ==} only, and a constant is the second operand wherever order is free. Floating-point arithmetic
 * stays as written.
 */
public final class Graph {
    /** A table with no more stretches of equal entries than this is cheaper as comparisons. */
    private static final int FEW_RUNS = 6;

    private record Key(Op op, Type.Basic type, List<Node> operands) {}

    private final Map<Key, Node> nodes = new HashMap<>();

    private final Set<Long> limits = new HashSet<>();
    private final TurnTables turnTables = new TurnTables();
    private final boolean foldsArguments;
    private long work;

    /** For a graph that is derived from a dataflow. It serves every run of the same {@link Structure}, so it never looks at an argument's value. */
    public Graph() {
        this(false);
    }

    Graph(boolean foldsArguments) {
        this.foldsArguments = foldsArguments;
    }

    /** How many nodes other than constants have been asked for, which is a measure of the code's length. */
    long work() {
        return work;
    }

    void resetWork(long earlier) {
        work = earlier;
    }

    /** The constants that integers have been compared with, even where the result was known. */
    Set<Long> limits() {
        return limits;
    }

    /** How a program's type is held. */
    public static Type.Basic held(Type type) {
        return type instanceof Type.Basic basic ? basic : INT;
    }

    /** How fields and functions hold it, with a truth as an integer. */
    static Type.Basic stored(Type type) {
        return type.isReal() ? held(type) : INT;
    }

    public Node constant(Type.Basic type, Value value) {
        return intern(
                new Op.Constant(value), type, List.of(), type.isReal() ? Range.ANY : Range.exactly(value.asLong()));
    }

    /** A constant, or an {@link Op.Argument} if parameters have decided it and it is a real or a threshold of a true chance. */
    private Node folded(Op op, Type.Basic type, Value value, boolean fromArguments) {
        int certain = 1 << RandomStream.DIGITS;
        if (fromArguments && op == Op.Basic.THRESHOLD && value.asLong() > 0 && value.asLong() < certain) {
            return intern(new Op.Argument(value), type, List.of(), Range.between(0, certain - 1));
        }
        return fromArguments && type.isReal() ? argument(type, value) : constant(type, value);
    }

    Node argument(Type.Basic real, Value value) {
        return intern(new Op.Argument(value), real, List.of(), Range.ANY);
    }

    public Node integer(long value) {
        return constant(INT, new Value.Int((int) value));
    }

    Node wide(long value) {
        return constant(Type.Basic.LONG, new Value.Int(value));
    }

    /** An integer as wide as the node. */
    private Node beside(Node node, long value) {
        return node.type() == Type.Basic.LONG ? wide(value) : integer(value);
    }

    public Node truth(boolean value) {
        return constant(BOOL, Value.of(value));
    }

    /** A node that no rule here can simplify, beyond an exact range. */
    public Node opaque(Op op, Type.Basic type, List<Node> operands, Range range) {
        return !type.isReal() && range.isExact()
                ? constant(type, new Value.Int(range.lo()))
                : intern(op, type, operands, range);
    }

    public Node not(Node truth) {
        return truth.op() == Op.Basic.NEGATE ? truth.operand(0) : pure(Op.Basic.NEGATE, BOOL, Range.TRUTH, truth);
    }

    public Node and(Node a, Node b) {
        return binary(BinaryOp.AND, a, b);
    }

    public Node or(Node a, Node b) {
        return binary(BinaryOp.OR, a, b);
    }

    public Node less(Node a, Node b) {
        return binary(BinaryOp.LESS, a, b);
    }

    public Node equal(Node a, long b) {
        return binary(BinaryOp.EQUAL, a, beside(a, b));
    }

    public Node add(Node a, long b) {
        return binary(BinaryOp.ADD, a, integer(b));
    }

    Node unary(UnaryOp operator, Node operand) {
        if (operand.isReal()) {
            return pure(Op.Basic.NEGATE, operand.type(), Range.ANY, operand);
        }
        return operator == UnaryOp.NOT
                ? not(operand)
                : binary(BinaryOp.SUBTRACT, beside(operand, operator == UnaryOp.NEGATE ? 0 : -1), stored(operand));
    }

    public Node binary(BinaryOp operator, Node a, Node b) {
        if (!a.hasRange()) {
            return pure(
                    new Op.Binary(operator),
                    operator.compares() ? BOOL : a.type(),
                    operator.compares() ? Range.TRUTH : Range.ANY,
                    a,
                    b);
        }
        boolean commutes =
                switch (operator) {
                    case ADD, MULTIPLY, AND, OR, XOR, EQUAL -> true;
                    default -> false;
                };
        if (commutes && a.isConstant() && !b.isConstant()) {
            return binary(operator, b, a);
        }
        return switch (operator) {
            case NOT_EQUAL -> not(binary(BinaryOp.EQUAL, a, b));
            case GREATER -> less(b, a);
            case LESS_EQUAL -> not(less(b, a));
            case GREATER_EQUAL -> not(less(a, b));
            default -> a.type() == BOOL ? onTruths(operator, a, b) : onIntegers(operator, a, b);
        };
    }

    private Node onTruths(BinaryOp operator, Node a, Node b) {
        if (operator == BinaryOp.EQUAL) {
            return not(binary(BinaryOp.XOR, a, b));
        }
        if (operator == BinaryOp.LESS) {
            return and(not(a), b);
        }
        if (b.isConstant()) {
            return b.is(operator == BinaryOp.AND ? 1 : 0) ? a : operator == BinaryOp.XOR ? not(a) : b;
        }
        return a == b && operator != BinaryOp.XOR ? a : pure(new Op.Binary(operator), BOOL, Range.TRUTH, a, b);
    }

    private Node onIntegers(BinaryOp operator, Node a, Node b) {
        for (Node side : List.of(a, b)) {
            if (operator.compares() && side.isConstant()) {
                limits.add(side.range().lo());
            }
        }
        if (operator == BinaryOp.SUBTRACT && a.is(BinaryOp.ADD) && a.operand(0) == b) {
            return a.operand(1);
        }
        Optional<Node> simpler = b.isConstant() && !a.isConstant()
                ? byConstant(operator, a, b.range().lo())
                : Optional.empty();
        if (simpler.isPresent()) {
            return simpler.get();
        }
        return pure(
                new Op.Binary(operator),
                operator.compares() ? BOOL : INT,
                Bounds.of(operator, a.range(), b.range()),
                a,
                b);
    }

    private Optional<Node> byConstant(BinaryOp operator, Node a, long b) {
        boolean isMask = a.range().lo() >= 0 && b > 0 && Long.bitCount(b) == 1;
        Node simpler =
                switch (operator) {
                    case ADD, OR, XOR -> b == 0 ? a : null;
                    case SUBTRACT -> add(a, -b);
                    case MULTIPLY -> b == 1 ? a : null;
                    case DIVIDE ->
                        Math.abs(b) == 1
                                ? binary(BinaryOp.MULTIPLY, a, integer(b))
                                : isMask
                                        ? binary(BinaryOp.SHIFT_RIGHT, a, integer(Long.numberOfTrailingZeros(b)))
                                        : null;
                    case REMAINDER -> a.range().within(0, b - 1) ? a : isMask ? and(a, integer(b - 1)) : null;
                    case SHIFT_LEFT -> binary(BinaryOp.MULTIPLY, a, integer(1 << b));
                    case SHIFT_RIGHT -> b == 0 ? a : b == (b & 31) ? null : binary(operator, a, integer(b & 31));
                    case EQUAL ->
                        isTruthAsInteger(a) && (b == 0 || b == 1)
                                ? binary(operator, a.operand(0), truth(b == 1))
                                : null;
                    default -> null;
                };
        return Optional.ofNullable(simpler);
    }

    private static boolean isTruthAsInteger(Node node) {
        return node.op() == Op.Basic.CONVERT && node.operand(0).type() == BOOL;
    }

    public Node select(Node condition, Node then, Node otherwise) {
        if (condition.isConstant() || then == otherwise) {
            return condition.is(1) ? then : otherwise;
        }
        if (then.type() == BOOL && then.isConstant()) {
            return then.is(1) ? or(condition, otherwise) : and(not(condition), otherwise);
        }
        if (then.type() == BOOL && otherwise.isConstant()) {
            return otherwise.is(1) ? or(not(condition), then) : and(condition, then);
        }
        if (then.type() == Type.Basic.LONG) {
            return opaque(Op.Basic.SELECT, then.type(), List.of(condition, then, otherwise), Range.ANY);
        }
        if (then.is(1) && otherwise.is(0) || then.is(0) && otherwise.is(1)) {
            return convert(INT, then.is(1) ? condition : not(condition));
        }
        Assumption holds = new Assumption(condition, true);
        Range range = holds.rangeOf(then).join(new Assumption(condition, false).rangeOf(otherwise));
        // "if (c) n += e" becomes "n + (c ? e : 0)", so that a count is a sum, unless c is what keeps n in bounds.
        boolean accumulates = then.type() == INT && (then.is(BinaryOp.ADD) || then.is(BinaryOp.SUBTRACT));
        if (accumulates
                && then.operand(0) == otherwise
                && range.equals(then.range().join(otherwise.range()))) {
            return binary(
                    ((Op.Binary) then.op()).operator(), otherwise, select(condition, then.operand(1), integer(0)));
        }
        List<Node> operands = condition.op() == Op.Basic.NEGATE
                ? List.of(condition.operand(0), otherwise, then)
                : List.of(condition, then, otherwise);
        return opaque(Op.Basic.SELECT, then.type(), operands, range);
    }

    public Node convert(Type.Basic type, Node operand) {
        if (operand.type() == type) {
            return operand;
        }
        if (type == BOOL) {
            return !operand.isReal() && operand.range().within(0, 1)
                    ? equal(operand, 1)
                    : not(binary(BinaryOp.EQUAL, operand, constant(operand.type(), Value.zero(operand.type(), 0))));
        }
        if (operand.type() == BOOL && type != INT) {
            return convert(type, convert(INT, operand));
        }
        if (operand.is(BinaryOp.EQUAL)
                && operand.operand(1).is(1)
                && operand.operand(0).range().within(0, 1)) {
            return operand.operand(0);
        }
        return pure(Op.Basic.CONVERT, type, operand.type() == BOOL ? Range.TRUTH : Range.ANY, operand);
    }

    Node call(MathFunction function, Type.Basic type, List<Node> arguments) {
        Node first = arguments.get(0);
        return function == MathFunction.ABS
                ? select(less(first, beside(first, 0)), unary(UnaryOp.NEGATE, first), first)
                : pure(new Op.Call(function), type, Range.ANY, arguments.toArray(new Node[0]));
    }

    /** A value as fields hold it, with a truth as an integer. */
    Node stored(Node value) {
        return value.hasRange() ? convert(INT, value) : value;
    }

    /** A new variable of a loop. */
    Node variable(Type.Basic type, Range range) {
        return opaque(new Op.Variable(nodes.size(), false), type, List.of(), range);
    }

    /** The same for the turn of a loop over so many members. */
    Node turn(int count) {
        return opaque(new Op.Variable(nodes.size(), true), INT, List.of(), Range.between(0, count - 1));
    }

    /** An array of these elements. The node has their type, and the range of all that they may come to hold. */
    Node array(List<Node> elements, boolean takesStores) {
        Type.Basic type = elements.get(0).type();
        Range range = takesStores
                ? type == BOOL ? Range.TRUTH : Range.ANY
                : elements.stream().map(Node::range).reduce(Range::join).orElseThrow();
        return intern(new Op.Array(takesStores ? nodes.size() : 0), type, elements, range);
    }

    Node element(Node array, Node index) {
        int version = ((Op.Array) array.op()).number() == 0 ? 0 : nodes.size();
        return opaque(new Op.Element(version), array.type(), List.of(array, index), array.range());
    }

    Node leadingBit(Node real) {
        return pure(Op.Basic.LEADING_BIT, real.type(), Range.ANY, real);
    }

    Node threshold(Node probability) {
        return pure(Op.Basic.THRESHOLD, INT, Range.between(0, 1 << RandomStream.DIGITS), probability);
    }

    /** The entry for the index's position in the domain; any entry for an index outside it. */
    Node lookup(Type.Basic type, Range domain, List<Value> table, Node index) {
        return lookup(type, domain, table, index, value -> constant(type, value));
    }

    private Node lookup(Type.Basic type, Range domain, List<Value> table, Node index, Function<Value, Node> entry) {
        List<Integer> runs = new ArrayList<>();
        Range range = type.isReal() ? Range.ANY : Range.exactly(table.get(0).asLong());
        for (int i = 1; i < table.size(); i++) {
            if (!table.get(i).equals(table.get(i - 1))) {
                runs.add(i);
                range = type.isReal()
                        ? range
                        : range.join(Range.exactly(table.get(i).asLong()));
            }
        }
        if (runs.size() >= (index.variation() == Node.Variation.TURN ? 1 : FEW_RUNS)) {
            Op.Lookup op = new Op.Lookup(domain, table);
            return index.isConstant() ? pure(op, type, range, index) : opaque(op, type, List.of(index), range);
        }
        Node result = entry.apply(table.get(0));
        for (int start : runs) {
            result = select(less(index, integer(domain.value(start))), result, entry.apply(table.get(start)));
        }
        return result;
    }

    Node sum(List<Node> terms) {
        Range range = Range.exactly(0);
        for (Node term : terms) {
            range = Bounds.of(BinaryOp.ADD, range, term.range());
        }
        return terms.size() == 1 ? terms.get(0) : opaque(Op.Basic.SUM, INT, List.copyOf(terms), range);
    }

    private Node pure(Op.Pure op, Type.Basic type, Range range, Node... operandArray) {
        List<Node> operands = List.of(operandArray);
        List<Value> known = new ArrayList<>();
        for (Node operand : operands) {
            if (operand.isConstant() && (foldsArguments || operand.op() instanceof Op.Constant)) {
                known.add(operand.value());
            }
        }
        if (known.size() == operands.size()) {
            return folded(op, type, op.apply(type, operands.get(0).type(), known), hasArguments(operands));
        }
        if (!foldsArguments && operands.get(0).isReal() && hasArguments(Node.cone(operands))) {
            return opaque(op, type, operands, range);
        }
        Optional<Node> turn =
                type.isReal() || operands.get(0).isReal() ? turnTables.deciding(operands) : Optional.empty();
        if (turn.isPresent()) {
            return lookup(type, turn.get().range(), turnTables.values(op, type, operands, turn.get()), turn.get());
        }
        if (operands.get(0).isReal() && type != Type.Basic.LONG && (!type.isReal() || op instanceof Op.Call)) {
            Optional<Folding.Table> table = Folding.tabulate(op, type, operands);
            if (table.isPresent()) {
                boolean fromArguments = hasArguments(Node.cone(operands, node -> !node.isReal()));
                return lookup(type, table.get(), value -> folded(op, type, value, fromArguments));
            }
        }
        return opaque(op, type, operands, range);
    }

    private static boolean hasArguments(List<Node> nodes) {
        return nodes.stream().anyMatch(node -> node.op() instanceof Op.Argument);
    }

    private Node lookup(Type.Basic type, Folding.Table table, Function<Value, Node> entry) {
        if (table.subjects().size() == 1) {
            Node subject = table.subjects().get(0);
            return lookup(type, subject.range(), table.values(), convert(INT, subject), entry);
        }
        Node index = integer(0);
        long weight = 1;
        for (Node subject : table.subjects()) {
            Range range = subject.range();
            Node position =
                    binary(BinaryOp.SHIFT_RIGHT, add(convert(INT, subject), -range.lo()), integer(range.shift()));
            index = binary(BinaryOp.ADD, index, binary(BinaryOp.MULTIPLY, position, integer(weight)));
            weight *= range.count();
        }
        return lookup(type, Range.between(0, weight - 1), table.values(), index, entry);
    }

    private Node intern(Op op, Type.Basic type, List<Node> operands, Range range) {
        work += op instanceof Op.Constant || op instanceof Op.Argument ? 0 : 1;
        Key key = new Key(op, type, operands);
        Node node = nodes.get(key);
        if (node == null) {
            node = new Node(nodes.size(), op, type, operands, range);
            nodes.put(key, node);
        }
        return node;
    }
}
