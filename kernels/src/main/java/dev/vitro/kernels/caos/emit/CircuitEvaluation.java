package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.circuit.Circuit;
import dev.vitro.kernels.caos.circuit.Gate;
import dev.vitro.kernels.caos.circuit.TernaryCover;
import dev.vitro.kernels.caos.graph.Check;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/** Computes a flow on bit planes: plain operators on a CPU's vectors, and functions of three inputs on a GPU's words. */
final class CircuitEvaluation implements Evaluation {
    private static final int LONGEST_INLINE = 60;
    /** The low five bits of the positions 0 to 31. */
    private static final int[] COLUMN_BITS = {0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00, 0xFFFF0000};

    private final Flow flow;
    private final Circuit circuit;
    private final Syntax syntax;
    private final Optional<TernaryCover> cover;

    CircuitEvaluation(Library library, Flow flow, Circuit circuit) {
        this.flow = flow;
        this.circuit = circuit;
        syntax = new Syntax(library.plan().words());
        cover = library.plan().schedule().isGpu() ? Optional.of(new TernaryCover(circuit)) : Optional.empty();
    }

    @Override
    public Syntax syntax() {
        return syntax;
    }

    @Override
    public int cells() {
        return syntax.lanes() * Integer.SIZE;
    }

    @Override
    public void update(Body body, int row, List<Integer> fields) {
        Deque<String> outputs = new Row(body, row).results();
        for (int field : fields) {
            for (Plane plane : body.plan().layout().planesOf(field)) {
                body.cells().store(body, plane, row, syntax.lanes(), outputs.pop());
            }
        }
    }

    @Override
    public Scalar accumulator(Library library, int result, Fold fold) {
        return Scalar.INT;
    }

    @Override
    public void tally(Body body, int row, List<Fold> folds, List<String> accumulators) {
        Row own = new Row(body, row);
        Deque<String> outputs = own.results();
        body.code().block("", () -> {
            String whole = syntax.isVector()
                    ? "x >= lo_x && x + " + cells() + " <= hi_x ? " + syntax.literal(Scalar.UINT, -1) + " : "
                    : "";
            body.code().line("const " + syntax.type(Scalar.UINT) + " owned = " + whole + own.owned() + ";");
            for (int i = 0; i < folds.size(); i++) {
                Range range = flow.results().get(i).range();
                if (range.lo() != 0) {
                    body.code().line(accumulators.get(i) + " += vitro_count(owned) * " + range.lo() + ";");
                }
                for (int bit = 0; bit < range.bits(); bit++) {
                    body.code()
                            .line(accumulators.get(i) + " += vitro_count(owned & " + outputs.pop() + ") << "
                                    + (range.shift() + bit) + ";");
                }
            }
        });
    }

    /** The circuit's gates for one row. */
    private final class Row {
        private final Body body;
        private final int row;
        private final LaneValues scalars;
        private final String[] values = new String[circuit.gates().size()];

        Row(Body body, int row) {
            this.body = body;
            this.row = row;
            scalars = new LaneValues(body, new Syntax(1), row);
        }

        /** Reports the checks, and gives the other outputs. */
        Deque<String> results() {
            int[] uses = circuit.uses();
            boolean[] needed = needed();
            for (int gate = 1; gate < values.length; gate++) {
                if (circuit.gates().get(gate) instanceof Gate.Tie tie) {
                    values[gate] = settle(gate, tie);
                } else if (needed[gate] && circuit.isLogic(gate)) {
                    String text = logic(2 * gate);
                    values[gate] = uses[gate] > 1 || text.length() > LONGEST_INLINE ? let("", text) : text;
                }
            }
            Deque<String> outputs = new ArrayDeque<>();
            for (int output : circuit.outputs()) {
                outputs.add(
                        cover.isPresent() && circuit.isLogic(Circuit.gateOf(output)) && Circuit.isComplement(output)
                                ? logic(output)
                                : signal(output));
            }
            for (Check check : flow.checks()) {
                String failed = let("failed", outputs.pop());
                body.report(check.fault(), row, "vitro_any_bit(" + failed + ")", "vitro_first_bit(" + failed + ")");
            }
            return outputs;
        }

        String owned() {
            String x = syntax.counting("x", Integer.SIZE);
            return "(" + body.ownsRow(row) + " ? vitro_low_bits(hi_x - " + x + ") & ~vitro_low_bits(lo_x - " + x
                    + ") : " + syntax.literal(Scalar.UINT, 0) + ")";
        }

        private boolean[] needed() {
            boolean[] needed = new boolean[values.length];
            circuit.outputs().forEach(output -> needed[Circuit.gateOf(output)] = true);
            for (int gate = values.length - 1; gate > 0; gate--) {
                if (needed[gate] && cover.isPresent() && circuit.isLogic(gate)) {
                    cover.get().of(gate).gates().forEach(input -> needed[input] = true);
                } else if (needed[gate]) {
                    circuit.gates().get(gate).inputs().forEach(input -> needed[Circuit.gateOf(input)] = true);
                }
            }
            return needed;
        }

        private String logic(int signal) {
            if (cover.isEmpty()) {
                Gate gate = circuit.gates().get(Circuit.gateOf(signal));
                return "(" + signal(gate.inputs().get(0)) + (gate instanceof Gate.And ? " & " : " ^ ")
                        + signal(gate.inputs().get(1)) + ")";
            }
            TernaryCover.Function function = cover.get().of(Circuit.gateOf(signal));
            List<String> inputs = new ArrayList<>(
                    function.gates().stream().map(gate -> signal(2 * gate)).toList());
            inputs.addAll(Collections.nCopies(3 - inputs.size(), "0u"));
            int table = Circuit.isComplement(signal) ? function.table() ^ 0xFF : function.table();
            return body.library().ternaryFunction(table) + "(" + String.join(", ", inputs) + ")";
        }

        private String signal(int signal) {
            int gate = Circuit.gateOf(signal);
            // Inputs are fetched where they are first used, which keeps few of them live.
            values[gate] =
                    values[gate] != null ? values[gate] : input(circuit.gates().get(gate));
            return Circuit.isComplement(signal) ? "~" + values[gate] : values[gate];
        }

        private String input(Gate gate) {
            if (gate instanceof Gate.Stored stored) {
                return stored(stored);
            } else if (gate instanceof Gate.Uniform uniform) {
                scalars.evaluate(List.of(uniform.node()));
                String position = scalars.as(uniform.node(), Scalar.UINT) + " - "
                        + Syntax.scalarLiteral(
                                Scalar.UINT,
                                new Value.Int(uniform.node().range().lo()));
                return let("", syntax.broadcast(Scalar.UINT, "-((" + position + ") >> " + uniform.bit() + " & 1)"));
            } else if (gate instanceof Gate.Column column) {
                return column.bit() < COLUMN_BITS.length
                        ? syntax.literal(Scalar.UINT, COLUMN_BITS[column.bit()])
                        : let("", "-(" + wordPositions() + " >> " + (column.bit() - COLUMN_BITS.length) + " & 1u)");
            } else if (gate instanceof Gate.Digit digit) {
                String suffix = syntax.instantiate("$N");
                String call = "vitro_philox" + suffix + "(" + body.spot(digit.place(), row) + ", " + wordPositions()
                        + ", " + digit.digit() / 4 + ")";
                return body.let("vitro_block" + suffix, "digits", call) + ".word[" + digit.digit() % 4 + "]";
            }
            return gate instanceof Gate.Owned ? let("owned", owned()) : syntax.literal(Scalar.UINT, 0);
        }

        private String stored(Gate.Stored stored) {
            Plane plane = body.plan().layout().planesOf(stored.load().field()).get(stored.bit());
            int cells = stored.load().offset().get(0);
            List<Integer> offset = new ArrayList<>(stored.load().offset());
            offset.set(0, cells >> 5);
            String first = body.load(plane, offset, row, syntax.lanes());
            if ((cells & 31) == 0) {
                return first;
            }
            offset.set(0, (cells >> 5) + 1);
            return let(
                    "",
                    first + " >> " + (cells & 31) + " | " + body.load(plane, offset, row, syntax.lanes()) + " << "
                            + (-cells & 31));
        }

        private String settle(int gate, Gate.Tie tie) {
            List<String> inputs = tie.inputs().stream().map(this::signal).toList();
            String tied = let("tied", inputs.get(0));
            String type = syntax.type(Scalar.UINT);
            String call = "vitro_settle(" + body.spot(tie.place(), row) + ", " + wordPositions() + ", " + tied
                    + ", threshold)";
            String settled = "settled" + gate + "_" + row;
            body.code().line(type + " " + settled + " = 0;").block("if (vitro_any_bit(" + tied + "))", () -> {
                body.code()
                        .line("const " + type + " threshold[] = {" + String.join(", ", inputs.subList(1, inputs.size()))
                                + "};");
                body.code().line(settled + " = " + call + ";");
            });
            return settled;
        }

        private String wordPositions() {
            return syntax.reinterpret(Scalar.UINT, body.wrapped(0, syntax, syntax.counting("x >> 5", 1), 5));
        }

        private String let(String hint, String expression) {
            return body.let(syntax.type(Scalar.UINT), hint, expression);
        }
    }
}
