package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.circuit.Circuit;
import dev.vitro.kernels.caos.circuit.Cover;
import dev.vitro.kernels.caos.circuit.Gate;
import dev.vitro.kernels.caos.circuit.Instructions;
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

/** Computes a flow on bit planes: a CPU's vectors or a GPU's words, each with its own {@link Instructions}. */
final class CircuitEvaluation implements Evaluation {
    private static final int LONGEST_INLINE = 60;
    /** The low five bits of the positions 0 to 31. */
    private static final int[] COLUMN_BITS = {0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00, 0xFFFF0000};

    private final Flow flow;
    private final Circuit circuit;
    private final Syntax syntax;
    private final Cover cover;

    CircuitEvaluation(Library library, Flow flow, Circuit circuit) {
        this.flow = flow;
        this.circuit = circuit;
        syntax = new Syntax(library.plan().words());
        cover = new Cover(circuit, Instructions.of(library.plan().schedule().style()));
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
        body.code().block("if " + body.ownsRow(row), () -> {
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
        private final String[] values = new String[2 * circuit.gates().size()];

        Row(Body body, int row) {
            this.body = body;
            this.row = row;
            scalars = new LaneValues(body, new Syntax(1), row);
        }

        /** Reports the checks, and gives the other outputs. */
        Deque<String> results() {
            // In the gates' order, so that no expression nests deeply.
            for (int signal = 2; signal < values.length; signal++) {
                if (cover.uses(signal) > 0
                        && !circuit.gates().get(Circuit.gateOf(signal)).inputs().isEmpty()) {
                    signal(signal);
                }
            }
            Deque<String> outputs = new ArrayDeque<>(
                    circuit.outputs().stream().map(this::signal).toList());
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

        /** An input is fetched where it is first used, which keeps few of them live. */
        private String signal(int signal) {
            if (values[signal] == null) {
                Optional<Cover.Step> step = cover.step(signal);
                Gate gate = circuit.gates().get(Circuit.gateOf(signal));
                String text = step.isPresent()
                        ? instruction(step.get())
                        : gate instanceof Gate.Tie tie ? settle(signal, tie) : input(gate);
                values[signal] = cover.uses(signal) > 1 || text.length() > LONGEST_INLINE ? let("", text) : text;
            }
            return values[signal];
        }

        private String instruction(Cover.Step step) {
            List<String> inputs = new ArrayList<>();
            step.inputs().forEach(input -> inputs.add(signal(input)));
            if (syntax.isVector()) {
                return Instructions.spell(step.table(), inputs);
            }
            inputs.addAll(Collections.nCopies(3 - inputs.size(), "0u"));
            return body.library().ternaryFunction(step.table()) + "(" + String.join(", ", inputs) + ")";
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
                String call =
                        "vitro_lead" + suffix + "(" + body.spot(digit.place(), row) + ", " + wordPositions() + ")";
                return body.let("vitro_leading" + suffix, "digits", call) + ".block[" + digit.digit() / 4 + "].word["
                        + digit.digit() % 4 + "]";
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
                    "FUNNEL(" + first + ", " + body.load(plane, offset, row, syntax.lanes()) + ", " + (cells & 31)
                            + ")");
        }

        private String settle(int signal, Gate.Tie tie) {
            List<String> inputs = tie.inputs().stream().map(this::signal).toList();
            String tied = let("tied", inputs.get(0));
            String type = syntax.type(Scalar.UINT);
            String call = "vitro_settle(" + body.spot(tie.place(), row) + ", " + wordPositions() + ", " + tied
                    + ", threshold)";
            String settled = "settled" + signal + "_" + row;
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
