package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.UINT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.kernels.caos.RandomStream;
import dev.vitro.kernels.caos.circuit.Circuit;
import dev.vitro.kernels.caos.circuit.Cover;
import dev.vitro.kernels.caos.circuit.Gate;
import dev.vitro.kernels.caos.circuit.Instructions;
import dev.vitro.kernels.caos.graph.Check;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CType;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Computes a flow on bit planes: a CPU's vectors or a GPU's words, each with its own {@link Instructions}. */
final class CircuitEvaluation implements Evaluation {
    /** A larger expression gets a variable, so that lines stay readable. */
    private static final int LARGEST_INLINE = 12;

    /** The low five bits of the positions 0 to 31. */
    private static final int[] COLUMN_BITS = {0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00, 0xFFFF0000};

    private final Flow flow;
    private final Circuit circuit;
    private final Instructions instructions;
    private final Cover cover;
    private final int lanes;
    private final CType words;

    CircuitEvaluation(Plan plan, Flow flow, Circuit circuit) {
        this.flow = flow;
        this.circuit = circuit;
        lanes = plan.words();
        words = UINT.of(lanes);
        // AMD's GPUs have a bitwise select, but no instruction for most functions of three inputs.
        instructions = plan.device().isAmd()
                ? Instructions.SELECTING
                : plan.schedule().threading().instructions();
        cover = new Cover(circuit, instructions);
    }

    @Override
    public int lanes() {
        return lanes;
    }

    @Override
    public int cells() {
        return lanes * Integer.SIZE;
    }

    @Override
    public void update(Body body, int rows, List<Integer> fields) {
        for (int row = 0; row < rows; row++) {
            Deque<CExpr> outputs = new Row(body, row).results();
            for (int field : fields) {
                for (Plane plane : body.plan.layout().planesOf(field)) {
                    body.cells.store(body, plane, row, outputs.pop());
                }
            }
        }
    }

    @Override
    public CType accumulator(Library library, int result, Fold fold) {
        return INT.of(lanes);
    }

    @Override
    public void accumulate(Body body, int row, List<Fold> folds, List<Variable> accumulators) {
        Row own = new Row(body, row);
        Deque<CExpr> outputs = own.results();
        Variables.Axis x = Variables.axis(0);
        body.code.when(body.ownsRow(row), () -> {
            CExpr isWhole = X.ge(x.lo).and(X.plus(cells()).le(x.hi));
            Variable owned =
                    body.code.let("owned", lanes > 1 ? isWhole.select(C.literal(words, -1), own.owned()) : own.owned());
            for (int i = 0; i < folds.size(); i++) {
                Range range = flow.results().get(i).range();
                if (range.lo() != 0) {
                    body.code.update(
                            accumulators.get(i), Operator.ADD, count(owned).times(range.lo()));
                }
                for (int bit = 0; bit < range.bits(); bit++) {
                    body.code.update(
                            accumulators.get(i),
                            Operator.ADD,
                            count(owned.bitAnd(outputs.pop())).shiftLeft(C.of(range.shift() + bit)));
                }
            }
        });
    }

    /** The cells of the first row at which a flow with one result, 0 or 1, gives 1. */
    CExpr truth(Body body) {
        return new Row(body, 0).results().pop();
    }

    private CExpr count(CExpr bits) {
        return C.call(INT.of(lanes), "vitro_count", bits);
    }

    /** The first so many bits of each word. */
    static CExpr lowBits(CExpr count) {
        return C.call(UINT.of(count.type().lanes()), "vitro_low_bits", count);
    }

    /** The circuit's gates for one row. */
    private final class Row {
        private final Body body;
        private final int row;
        private final LaneValues scalars;
        private final CExpr[] values = new CExpr[2 * circuit.gates().size()];

        Row(Body body, int row) {
            this.body = body;
            this.row = row;
            scalars = new LaneValues(body, 1, row);
        }

        /** Reports the checks, and gives the other outputs. */
        Deque<CExpr> results() {
            // In the gates' order, so that no expression nests deeply.
            for (int signal = 2; signal < values.length; signal++) {
                if (cover.uses(signal) > 0
                        && !circuit.gates().get(Circuit.gateOf(signal)).inputs().isEmpty()) {
                    signal(signal);
                }
            }
            Deque<CExpr> outputs = new ArrayDeque<>(signals(circuit.outputs()));
            for (Check check : flow.checks()) {
                CExpr failed = body.let("failed", outputs.pop());
                body.report(
                        check.fault(),
                        row,
                        C.call(BOOL, "vitro_any_bit", failed),
                        C.call(INT, "vitro_first_bit", failed));
            }
            return outputs;
        }

        CExpr owned() {
            CExpr x = Body.counting(X, Integer.SIZE, lanes);
            Variables.Axis axis = Variables.axis(0);
            return body.ownsRow(row)
                    .select(
                            lowBits(axis.hi.minus(x))
                                    .bitAnd(lowBits(axis.lo.minus(x)).complement()),
                            C.literal(words, 0));
        }

        private List<CExpr> signals(List<Integer> signals) {
            List<CExpr> each = new ArrayList<>();
            for (int signal : signals) {
                each.add(signal(signal));
            }
            return each;
        }

        /** An input is fetched where it is first used, which keeps few of them live. */
        private CExpr signal(int signal) {
            if (values[signal] == null) {
                Optional<Cover.Step> step = cover.step(signal);
                CExpr value = step.isPresent()
                        ? instruction(step.get())
                        : input(circuit.gates().get(Circuit.gateOf(signal)));
                values[signal] = cover.uses(signal) > 1 || value.size() > LARGEST_INLINE ? body.let("v", value) : value;
            }
            return values[signal];
        }

        private CExpr instruction(Cover.Step step) {
            List<CExpr> inputs = signals(step.inputs());
            if (instructions == Instructions.SELECTING) {
                return Instructions.selecting(step.table(), inputs);
            }
            inputs.addAll(Collections.nCopies(3 - inputs.size(), C.literal(UINT, 0)));
            return body.library.logic(step.table()).call(inputs);
        }

        private CExpr input(Gate gate) {
            if (gate instanceof Gate.Stored stored) {
                return stored(stored);
            } else if (gate instanceof Gate.Uniform uniform) {
                scalars.evaluate(List.of(uniform.node()));
                CExpr position = scalars.as(uniform.node(), UINT)
                        .minus(C.literal(UINT, uniform.node().range().lo()));
                return body.let(
                        "v",
                        position.shiftRight(uniform.bit()).bitAnd(1).negated().to(words));
            } else if (gate instanceof Gate.Column column) {
                return column.bit() < COLUMN_BITS.length
                        ? C.literal(words, COLUMN_BITS[column.bit()])
                        : body.let(
                                "v",
                                wordPositions()
                                        .shiftRight(column.bit() - COLUMN_BITS.length)
                                        .bitAnd(1)
                                        .negated());
            } else if (gate instanceof Gate.Digit digit) {
                String suffix = lanes > 1 ? Integer.toString(lanes) : "";
                CExpr digits = body.let(
                        "digits",
                        C.call(
                                new CType.Named("vitro_leading" + suffix),
                                "vitro_lead" + suffix,
                                draw(digit.place()),
                                wordPositions()));
                return C.call(words, "DIGIT", digits, C.of(digit.digit()));
            } else if (gate instanceof Gate.Tie tie) {
                return settle(tie);
            } else if (gate instanceof Gate.Owned) {
                return body.let("owned", owned());
            } else if (gate instanceof Gate.False) {
                return C.literal(words, 0);
            }
            throw new IllegalArgumentException(gate + " is not an input");
        }

        private CExpr stored(Gate.Stored stored) {
            Plane plane = body.plan.layout().planesOf(stored.load().field()).get(stored.bit());
            List<Integer> offset = new ArrayList<>(stored.load().offset());
            int cells = offset.get(0);
            offset.set(0, cells >> 5);
            CExpr first = body.load(plane, body.old(plane, offset, row), lanes);
            if ((cells & 31) == 0) {
                return first;
            }
            offset.set(0, (cells >> 5) + 1);
            return body.let(
                    "v",
                    C.call(
                            words,
                            "FUNNEL",
                            first,
                            body.load(plane, body.old(plane, offset, row), lanes),
                            C.of(cells & 31)));
        }

        private CExpr settle(Gate.Tie tie) {
            List<Integer> digits = tie.inputs().subList(1, tie.inputs().size());
            CExpr tied = body.let("tied", signal(tie.inputs().get(0)));
            List<CExpr> arguments = new ArrayList<>(
                    List.of(draw(tie.place()), wordPositions(), tied, C.of(RandomStream.DIGITS - digits.size())));
            OptionalInt shared = tie.sharedThreshold();
            List<CExpr> threshold = shared.isPresent() ? List.of() : signals(digits);
            body.library.include("settle", lanes);
            Variable settled = body.code.let("settled", C.literal(words, 0));
            body.code.when(C.call(BOOL, "vitro_any_bit", tied), () -> {
                arguments.add(
                        shared.isPresent()
                                ? C.literal(UINT, shared.getAsInt())
                                : body.code.let("threshold", C.compound(words.array(digits.size()), threshold)));
                body.code.store(
                        settled, C.call(words, shared.isPresent() ? "vitro_settle_alike" : "vitro_settle", arguments));
            });
            return settled;
        }

        private CExpr draw(long place) {
            return body.drawIn(row, C.literal(ULONG, place));
        }

        private CExpr wordPositions() {
            return body.wrapped(0, Body.counting(X.shiftRight(5), 1, lanes), 5).to(words);
        }
    }
}
