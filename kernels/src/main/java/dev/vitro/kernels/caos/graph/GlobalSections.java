package dev.vitro.kernels.caos.graph;

import static dev.vitro.frontend.caos.model.Type.Basic.LONG;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.MathFunction;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.OrderlessSum;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Reduction;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.UnaryOp;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.AgentStream;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.RandomStream;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Lowers global sections and picks, and gives out the slots that they need. */
final class GlobalSections {
    private final Graph graph;
    private final Setup setup;
    private final Function<Optional<Symbol.Kind>, Statements> overMembers;
    private final List<UniformSlot> slots = new ArrayList<>();

    /** The function lowers code for each agent of a kind or, without one, for each cell. */
    GlobalSections(Graph graph, Setup setup, Function<Optional<Symbol.Kind>, Statements> overMembers) {
        this.graph = graph;
        this.setup = setup;
        this.overMembers = overMembers;
        for (Symbol.Global global : setup.program().globals()) {
            slots.addAll(Collections.nCopies(
                    global.elements(), new UniformSlot(global.name(), Graph.stored(global.type()), false)));
        }
    }

    List<UniformSlot> slots() {
        return List.copyOf(slots);
    }

    /**
     * Absent if it does nothing.
     *
     * @param number its position among the behaviours, or -1
     * @param kept the globals to which its assignments are ignored
     */
    Optional<Section> lower(Stmt.OfGlobals section, int number, Set<Symbol.Global> kept, Statements statements) {
        List<Symbol.Global> assigned = new Reads().add(section.body()).assignedGlobals();
        if (!assigned.isEmpty() && kept.containsAll(assigned)) {
            return Optional.empty();
        }
        Reductions totals = new Reductions(section.feedback(), number, statements.state);
        statements.totals = totals.results();
        assigned.forEach(statements.expressions::hold);
        section.accept(statements);
        List<Integer> written = new ArrayList<>();
        List<Node> values = new ArrayList<>();
        for (Symbol.Global global : assigned) {
            for (int i = 0; !kept.contains(global) && i < global.elements(); i++) {
                written.add(setup.program().positionOf(global) + i);
                values.add(graph.stored(statements.state.elements(global).get(i).node()));
            }
        }
        return Optional.of(
                new Section(statements.state.flow(values), new GlobalUpdate.Assignment(totals.reduced, written)));
    }

    /** The search that must come before an init which picks. */
    GlobalUpdate.Cutoff cutoff(Program.Pick pick) {
        slots.add(new UniformSlot("cutoff", LONG, false));
        int slot = slots.size() - 1;
        Statements cells = overMembers.apply(Optional.empty());
        List<Node> isTaken = List.of(graph.stored(isPicked(pick, slot, cells)));
        Observer.Feedback count = new Observer.Feedback(Optional.empty(), List.of());
        return new GlobalUpdate.Cutoff(
                pick, reduced(new Measure(count, -1, List.of(Fold.ADD), cells.state.flow(isTaken))), slot);
    }

    Node isPicked(Program.Pick pick, int cutoff, Statements cell) {
        Node drawer = graph.wide(0);
        for (int axis = setup.program().rank() - 1; axis >= 0; axis--) {
            drawer = graph.binary(
                    BinaryOp.ADD,
                    graph.binary(BinaryOp.MULTIPLY, drawer, graph.wide(AgentStream.AXIS_MULTIPLIER)),
                    graph.convert(LONG, cell.expressions.position(axis)));
        }
        Node lot =
                graph.opaque(new Op.Lot(RandomStream.place(pick.site(), List.of())), LONG, List.of(drawer), Range.ANY);
        return graph.and(cell.expressions.scalar(pick.guard()), graph.binary(BinaryOp.LESS_EQUAL, lot, read(cutoff)));
    }

    private GlobalUpdate.Reduced reduced(Measure measure) {
        int first = slots.size();
        for (Node operand : measure.flow().results()) {
            slots.add(new UniformSlot("total", operand.isReal() ? operand.type() : LONG, true));
        }
        return new GlobalUpdate.Reduced(measure, first);
    }

    private Node read(int slot) {
        return graph.opaque(new Op.Uniform(slot, 1), slots.get(slot).type(), List.of(), Range.ANY);
    }

    /** The reductions of one section. A first pass finds the extremes of each {@link OrderlessSum}, and a second adds its digits. */
    private final class Reductions {
        final List<GlobalUpdate.Reduced> reduced = new ArrayList<>();
        private final Observer.Feedback feedback;
        private final int number;
        private final SymbolicState state;
        private final Statements terms;
        private final List<Node> digits = new ArrayList<>();
        private int nextTotal;
        private int firstDigit;
        private Node members;

        Reductions(Observer.Feedback feedback, int number, SymbolicState state) {
            this.feedback = feedback;
            this.number = number;
            this.state = state;
            terms = overMembers.apply(feedback.kind());
        }

        List<Node> results() {
            if (feedback.reductions().isEmpty()) {
                return List.of();
            }
            List<Reduction> first = new ArrayList<>();
            for (Reduction each : feedback.reductions()) {
                (each.addsReals() ? List.of(Reduction.Kind.MIN, Reduction.Kind.MAX) : List.of(each.kind()))
                        .forEach(kind -> first.add(new Reduction(kind, each.operand(), each.span())));
            }
            nextTotal = slots.size();
            reduced.add(reduced(Measure.of(
                    new Observer.Feedback(feedback.kind(), first), number, overMembers.apply(feedback.kind()))));
            firstDigit = slots.size();
            members = feedback.kind().isPresent()
                    ? read(firstDigit - 1)
                    : graph.wide(Box.whole(setup.extents()).cells());
            List<Node> results =
                    feedback.reductions().stream().map(this::result).toList();
            if (!digits.isEmpty()) {
                reduced.add(reduced(new Measure(
                        feedback, number, Collections.nCopies(digits.size(), Fold.ADD), terms.state.flow(digits))));
            }
            return results;
        }

        private Node result(Reduction reduction) {
            Type.Basic type = Graph.held(setup.program().precision().of(reduction.type()));
            Node total = reduction.addsReals() ? sum(reduction, type) : read(nextTotal++);
            return switch (reduction.kind()) {
                case SUM, CNT -> total;
                case AVG -> graph.binary(BinaryOp.DIVIDE, graph.convert(type, total), graph.convert(type, members));
                case ALL -> graph.binary(BinaryOp.EQUAL, total, members);
                case ANY -> graph.convert(type, total);
                // Which of two zeros wins would depend on the order.
                case MIN, MAX ->
                    graph.select(
                            graph.equal(members, 0),
                            type.isReal() ? real(type, Double.NaN) : graph.integer(0),
                            type.isReal()
                                    ? graph.binary(BinaryOp.ADD, total, real(type, 0))
                                    : graph.convert(type, total));
                case PROD -> product(total, read(nextTotal++), reduction);
            };
        }

        private Node product(Node magnitude, Node negativeFactors, Reduction reduction) {
            Node negative = graph.equal(graph.binary(BinaryOp.AND, negativeFactors, graph.wide(1)), 1);
            Node isLeast = graph.and(negative, graph.equal(magnitude, Long.MIN_VALUE));
            state.check(
                    graph.and(graph.less(magnitude, graph.wide(0)), graph.not(isLeast)),
                    new Fault(Fault.Kind.PRODUCT_TOO_LARGE, reduction.span()));
            return graph.select(negative, graph.unary(UnaryOp.NEGATE, magnitude), magnitude);
        }

        private Node sum(Reduction reduction, Type.Basic type) {
            OrderlessSum sum = OrderlessSum.of(reduction, setup);
            Node least = read(nextTotal++);
            Node greatest = read(nextTotal++);
            Type.Basic own = least.type();
            Node magnitude = graph.call(MathFunction.FMAX, own, List.of(graph.unary(UnaryOp.NEGATE, least), greatest));
            Node unit = graph.leadingBit(
                    graph.call(MathFunction.FMAX, own, List.of(magnitude, real(own, sum.leastMagnitude()))));
            Node scale = graph.binary(BinaryOp.DIVIDE, real(own, sum.leadingBit()), unit);
            Node whole = graph.convert(
                    LONG, graph.binary(BinaryOp.MULTIPLY, terms.expressions.scalar(reduction.operand()), scale));
            Node high = digitSum(graph.binary(BinaryOp.SHIFT_RIGHT, whole, graph.wide(sum.digitBits())), type);
            Node low = digitSum(graph.binary(BinaryOp.AND, whole, graph.wide((1L << sum.digitBits()) - 1)), type);
            Node scaled = graph.binary(
                    BinaryOp.ADD, graph.binary(BinaryOp.MULTIPLY, high, real(type, 1L << sum.digitBits())), low);
            Node back = graph.binary(BinaryOp.MULTIPLY, graph.convert(type, unit), real(type, 1 / sum.leadingBit()));
            return graph.select(
                    graph.less(magnitude, real(own, Double.POSITIVE_INFINITY)),
                    graph.binary(BinaryOp.MULTIPLY, scaled, back),
                    graph.convert(type, graph.binary(BinaryOp.ADD, least, greatest)));
        }

        private Node digitSum(Node digit, Type.Basic type) {
            digits.add(digit);
            return graph.convert(
                    type, graph.opaque(new Op.Uniform(firstDigit + digits.size() - 1, 1), LONG, List.of(), Range.ANY));
        }

        private Node real(Type.Basic type, double value) {
            return graph.constant(type, new Value.Real(value));
        }
    }
}
