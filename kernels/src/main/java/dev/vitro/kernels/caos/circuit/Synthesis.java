package dev.vitro.kernels.caos.circuit;

import static dev.vitro.kernels.caos.circuit.Wiring.FALSE;
import static dev.vitro.kernels.caos.circuit.Wiring.TRUE;
import static dev.vitro.kernels.caos.circuit.Wiring.not;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.RandomStream;
import dev.vitro.kernels.caos.graph.Check;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Range;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.LongStream;

/**
 * Lowers a flow to a Boolean circuit. An integer is held as its distance above the least value of its range, in just
 * the bits that the range needs.
 */
public final class Synthesis {
    private static final int MOST_GATES = 100_000;

    private static final int MOST_UNEVEN_PICKS = 32;

    /** How a result is made: operation by operation, or from its table, branching on its subjects in some order. */
    private enum Method {
        AS_WRITTEN,
        WIDEST_FIRST,
        NARROWEST_FIRST
    }

    private final Wiring wiring = new Wiring();
    private final Map<Node, BitVector> numbers = new HashMap<>();
    /** Nodes that are the same all along a row, which scalar code computes. */
    private final Set<Node> uniform = new HashSet<>();

    /** The digits of a chance that are drawn for all cells, before a {@link Gate.Tie} draws any others. */
    private final int leadingDigits;

    private Synthesis(int leadingDigits) {
        this.leadingDigits = leadingDigits;
    }

    /**
     * The circuit, if the flow has one of a sensible size. Its outputs are the checks' failures and then, for each
     * result, the bits of its position in the range given for it.
     *
     * @param drawsLazily whether a chance draws nothing where it is 0, which pays if it is at nearly all cells
     */
    public static Optional<Circuit> of(
            Flow flow, List<Range> encodings, Instructions instructions, int rowAxis, boolean drawsLazily) {
        if (!flow.actions().isEmpty() || flow.uses(Op.Gather.class) || flow.uses(Op.Array.class)) {
            return Optional.empty();
        }
        Synthesis synthesis = new Synthesis(drawsLazily ? 0 : Gate.Tie.LEADING_DIGITS);
        for (Node node : flow.nodes()) {
            if (!synthesis.include(node) || synthesis.wiring.size() > MOST_GATES) {
                return Optional.empty();
            }
        }
        Set<List<Integer>> variants = new LinkedHashSet<>();
        for (Method method : Method.values()) {
            variants.add(synthesis.outputs(flow, encodings, method));
        }
        Circuit best = null;
        int fewest = Integer.MAX_VALUE;
        for (List<Integer> outputs : variants) {
            Circuit circuit = Minimiser.minimise(synthesis.wiring.finish(outputs), rowAxis);
            int size = variants.size() == 1 ? 0 : new Cover(circuit, instructions).size();
            best = size < fewest ? circuit : best;
            fewest = Math.min(size, fewest);
        }
        return Optional.of(best);
    }

    private List<Integer> outputs(Flow flow, List<Range> encodings, Method method) {
        List<Integer> outputs = new ArrayList<>();
        for (Check check : flow.checks()) {
            outputs.add(truth(check.failed()));
        }
        for (int i = 0; i < encodings.size(); i++) {
            Node result = flow.results().get(i);
            Range range = encodings.get(i);
            Optional<List<Node>> deciding =
                    method == Method.AS_WRITTEN ? Optional.empty() : Tabulation.subjectsOf(result);
            List<Tabulation.Subject> subjects = new ArrayList<>();
            deciding.orElse(List.of()).forEach(node -> subjects.add(subject(node, node.range())));
            subjects.sort(Comparator.comparingInt(
                    subject -> subject.bits().size() * (method == Method.WIDEST_FIRST ? 1 : -1)));
            outputs.addAll(significant(
                    subjects.isEmpty()
                            ? above(result, range.lo(), width(range))
                            : Tabulation.of(wiring, result, subjects, range.lo(), width(range)),
                    range));
        }
        return outputs;
    }

    private static int width(Range range) {
        return range.isExact() ? 0 : range.shift() + range.bits();
    }

    private static List<Integer> significant(int[] bits, Range range) {
        List<Integer> significant = new ArrayList<>();
        for (int bit = 0; bit < range.bits(); bit++) {
            significant.add(bits[range.shift() + bit]);
        }
        return significant;
    }

    /** Whether a circuit can compute the node. */
    private boolean include(Node node) {
        Op op = node.op();
        boolean perCell = op instanceof Op.Load
                || op instanceof Op.Draw
                || op == Op.Given.OWNED
                || op instanceof Op.Position position && position.axis() == 0;
        if (!perCell && uniform.containsAll(node.operands())) {
            uniform.add(node);
            return true;
        }
        if (!node.hasRange()
                || op instanceof Op.LinkedCall
                || op instanceof Op.Uniform
                || !node.operands().stream().allMatch(Node::hasRange)) {
            return false;
        }
        Optional<int[]> bits = op instanceof Op.Lookup
                ? byTable(node)
                : node.type() == Type.Basic.BOOL ? Optional.of(new int[] {logic(node)}) : arithmetic(node);
        if (bits.isPresent()) {
            Arrays.fill(bits.get(), 0, node.range().shift(), FALSE);
            numbers.put(node, new BitVector(node.range().lo(), bits.get()));
        }
        return bits.isPresent();
    }

    private BitVector number(Node node) {
        return uniform.contains(node)
                ? new BitVector(
                        node.range().lo(),
                        inputs(
                                node.range(),
                                bit -> new Gate.Uniform(node, bit + node.range().shift())))
                : numbers.get(node);
    }

    private int[] inputs(Range range, IntFunction<Gate> significantBit) {
        int[] bits = new int[width(range)];
        for (int bit = 0; bit < range.bits(); bit++) {
            bits[range.shift() + bit] = wiring.add(significantBit.apply(bit));
        }
        return bits;
    }

    private int truth(Node node) {
        return node.isConstant() ? (int) node.range().lo() : number(node).at(0);
    }

    /** The low bits of a node's value less {@code base}. */
    private int[] above(Node node, long base, int width) {
        boolean endsInConstant = node.op() == Op.Basic.SELECT
                && (node.operand(1).isConstant() || node.operand(2).isConstant());
        return endsInConstant && node.type() == Type.Basic.INT && !uniform.contains(node)
                ? select(node, base, width)
                : new Adder(wiring, width).plus(number(node), 1).plus(-base).total();
    }

    private int[] select(Node node, long base, int width) {
        int condition = truth(node.operand(0));
        int[] then = above(node.operand(1), base, width);
        int[] otherwise = above(node.operand(2), base, width);
        Arrays.setAll(then, bit -> wiring.choose(condition, then[bit], otherwise[bit]));
        return then;
    }

    private int logic(Node node) {
        Op op = node.op();
        if (op == Op.Given.OWNED) {
            return wiring.add(new Gate.Owned());
        } else if (op == Op.Basic.NEGATE) {
            return not(truth(node.operand(0)));
        } else if (op == Op.Basic.SELECT) {
            return wiring.choose(truth(node.operand(0)), truth(node.operand(1)), truth(node.operand(2)));
        } else if (op instanceof Op.Chance chance) {
            return below(chance.place(), above(node.operand(0), 0, RandomStream.DIGITS + 1), leadingDigits);
        } else if (node.is(BinaryOp.LESS)) {
            return less(node.operand(0), node.operand(1));
        } else if (node.is(BinaryOp.EQUAL)) {
            return equal(node.operand(0), node.operand(1));
        }
        return bitwise(((Op.Binary) op).operator(), truth(node.operand(0)), truth(node.operand(1)));
    }

    private Optional<int[]> arithmetic(Node node) {
        Op op = node.op();
        Range range = node.range();
        Adder adder = new Adder(wiring, width(range)).plus(-range.lo());
        if (op instanceof Op.Load load) {
            return Optional.of(inputs(range, bit -> new Gate.Stored(load, bit, range.count())));
        } else if (op instanceof Op.Position) {
            return Optional.of(inputs(range, Gate.Column::new));
        } else if (op instanceof Op.Pick pick) {
            return pick(pick, adder);
        } else if (op == Op.Basic.SELECT) {
            return Optional.of(select(node, range.lo(), width(range)));

        } else if (op == Op.Basic.SUM || op == Op.Basic.CONVERT || node.is(BinaryOp.ADD)) {
            node.operands().forEach(term -> adder.plus(number(term), 1));
        } else if (node.is(BinaryOp.SUBTRACT)) {
            adder.plus(number(node.operand(0)), 1).plus(number(node.operand(1)), -1);
        } else if (node.is(BinaryOp.MULTIPLY)) {
            adder.plusProduct(number(node.operand(0)), number(node.operand(1)));
        } else if (node.is(BinaryOp.SHIFT_RIGHT) && node.operand(1).isConstant()) {
            int count = (int) node.operand(1).range().lo();
            int[] whole = above(node.operand(0), 0, count + width(range));
            adder.plus(new BitVector(0, Arrays.copyOfRange(whole, count, whole.length)), 1);
        } else if (node.is(BinaryOp.AND) || node.is(BinaryOp.OR) || node.is(BinaryOp.XOR)) {
            int[] a = above(node.operand(0), 0, width(range));
            int[] b = above(node.operand(1), 0, width(range));
            Arrays.setAll(a, bit -> bitwise(((Op.Binary) op).operator(), a[bit], b[bit]));
            adder.plus(new BitVector(0, a), 1);
        } else {
            return byTable(node);
        }
        return Optional.of(adder.total());
    }

    private int bitwise(BinaryOp operator, int a, int b) {
        return operator == BinaryOp.AND
                ? wiring.and(a, b)
                : operator == BinaryOp.OR ? wiring.or(a, b) : wiring.xor(a, b);
    }

    private int less(Node a, Node b) {
        long span = Math.max(
                b.range().hi() - a.range().lo(), a.range().hi() - b.range().lo() + 1);
        int sign = Long.SIZE - Long.numberOfLeadingZeros(span - 1);
        return not(new Adder(wiring, sign + 1)
                .plus(number(a), 1)
                .plus(number(b), -1)
                .plus(1L << sign)
                .total()[sign]);
    }

    private int equal(Node a, Node b) {
        Range both = a.range().join(b.range());
        int[] left = above(a, both.lo(), width(both));
        int[] right = above(b, both.lo(), width(both));
        // A bit that no other value of the range needs to be told from the constant by is left out.
        long needed = (1L << left.length) - 1;
        if (b.isConstant() && both.equals(a.range()) && both.bits() <= Tabulation.MOST_BITS) {
            long wanted = b.range().lo() - both.lo();
            for (int bit = 0; bit < left.length; bit++) {
                long fewer = needed & ~(1L << bit);
                long matches = LongStream.range(0, both.count())
                        .filter(i -> ((i << both.shift() ^ wanted) & fewer) == 0)
                        .count();
                needed = matches == 1 ? fewer : needed;
            }
        }
        int equal = TRUE;
        for (int bit = 0; bit < left.length; bit++) {
            equal = (needed >> bit & 1) == 1 ? wiring.and(equal, not(wiring.xor(left[bit], right[bit]))) : equal;
        }
        return equal;
    }

    /** Whether a sliced draw is below a threshold, whose top bit means certainty. */
    private int below(long place, int[] threshold, int leading) {
        List<Integer> tie = new ArrayList<>(List.of(TRUE));
        for (int digit = leading; digit < RandomStream.DIGITS; digit++) {
            tie.add(threshold[RandomStream.DIGITS - 1 - digit]);
        }
        int below = FALSE;
        int tied = TRUE;
        for (int digit = 0; digit < leading; digit++) {
            int drawn = wiring.add(new Gate.Digit(place, digit));
            int limit = threshold[RandomStream.DIGITS - 1 - digit];
            below = wiring.or(below, wiring.and(tied, wiring.and(not(drawn), limit)));
            tied = wiring.and(tied, not(wiring.xor(drawn, limit)));
        }
        int unsettled = FALSE;
        for (int limit : new LinkedHashSet<>(tie.subList(1, tie.size()))) {
            unsettled = wiring.or(unsettled, limit);
        }
        tie.set(0, wiring.and(tied, unsettled));
        int settled = unsettled == FALSE ? FALSE : wiring.add(new Gate.Tie(place, tie));
        return wiring.or(threshold[RandomStream.DIGITS], wiring.or(below, settled));
    }

    private Optional<int[]> pick(Op.Pick pick, Adder adder) {
        int count = pick.count();
        if (Integer.bitCount(count) == 1 && count <= 1 << Gate.Tie.LEADING_DIGITS) {
            int digits = Integer.numberOfTrailingZeros(count);
            return Optional.of(
                    inputs(Range.between(0, count - 1), bit -> new Gate.Digit(pick.place(), digits - 1 - bit)));
        }
        if (count > MOST_UNEVEN_PICKS) {
            return Optional.empty();
        }
        for (long member = 1; member < count; member++) {
            long first = ((member << RandomStream.DIGITS) + count - 1) / count;
            int[] threshold =
                    new Adder(wiring, RandomStream.DIGITS + 1).plus(first).total();
            adder.plus(BitVector.bit(not(below(pick.place(), threshold, Gate.Tie.LEADING_DIGITS))), 1);
        }
        return Optional.of(adder.total());
    }

    /** Any operation on few enough bits. */
    private Optional<int[]> byTable(Node node) {
        List<Tabulation.Subject> subjects = new ArrayList<>();
        for (Node operand : new LinkedHashSet<>(node.operands())) {
            subjects.add(subject(operand, node.op() instanceof Op.Lookup lookup ? lookup.domain() : operand.range()));
        }
        return subjects.stream().mapToInt(subject -> subject.bits().size()).sum() > Tabulation.MOST_BITS
                ? Optional.empty()
                : Optional.of(Tabulation.of(wiring, node, subjects, node.range().lo(), width(node.range())));
    }

    private Tabulation.Subject subject(Node node, Range domain) {
        return new Tabulation.Subject(node, domain, significant(above(node, domain.lo(), width(domain)), domain));
    }
}
