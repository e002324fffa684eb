package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes the kernels that keep a {@link Bin}. Each visits agents, never cells. While agents are few, {@code scratch}
 * remembers their cells, so that only those need emptying; {@code steps} says whether it does.
 *
 * <p>A grid in one block gets its cyclic halos here too. Among several blocks, ghost agents fill the halos.
 */
record BinKernels(AgentFrame frame, Bin bin) {
    void write() {
        Code code = frame.code();
        String subject = Code.safe(
                frame.plan().dataflow().fields().get(field()).attribute().name());
        frame.kernel(
                "Empties " + subject + " where it was last filled.",
                AgentKernels.clear(bin),
                0,
                () -> frame.eachItem(() -> code.block("for (long i = begin; i < end; i++)", () -> {
                    code.line("const long at = scratch[i];");
                    for (int axis = 0; axis < frame.frame().rank(); axis++) {
                        Layout layout = frame.plan().layout();
                        code.line(("const int # = origin_# + at % " + layout.pitch(axis + 1) + " / "
                                        + layout.pitch(axis) + ";")
                                .replace("#", Syntax.axis(axis)));
                    }
                    eachImage(index -> element(index) + " = 0;");
                })));
        frame.agentKernel("Fills " + subject + ".", AgentKernels.fill(bin), bin.kind(), () -> {
            remember();
            if (bin.lists()) {
                code.line("NEXT(" + links() + ", self) = 0;").line(push());
            } else if (frame.plan().dataflow().ranges().get(field()).equals(Range.TRUTH)) {
                eachImage(index -> element(index) + " = 1;");
            } else {
                eachImage(index -> "INCREMENT(&" + element(index) + ");");
            }
        });
        if (bin.lists()) {
            writeForLists();
        }
    }

    private void writeForLists() {
        Code code = frame.code();
        frame.agentKernel("The second to arrive on a cell sorts its list.", AgentKernels.sort(bin), bin.kind(), () -> {
            code.line("const int earlier = EARLIER(" + links() + ", self);");
            code.line("if (earlier != 0 && EARLIER(" + links() + ", earlier) == 0) " + element("at")
                    + " = vitro_sorted(" + links() + ", "
                    + frame.layout(bin.kind()).identity().name() + ", " + element("at") + ");");
        });
        if (AgentKernels.isMirrored(frame.plan(), bin)) {
            frame.agentKernel(
                    "Shows the lists near an edge beyond the opposite one.",
                    AgentKernels.mirror(bin),
                    bin.kind(),
                    () -> eachImage(
                            index -> "if (" + index + " != at) " + element(index) + " = " + element("at") + ";"));
        }
        if (frame.plan().dataflow().claims(bin.kind())) {
            frame.agentKernel(
                    "Lists the claimants on the cells that they claim.", AgentKernels.claim(bin), bin.kind(), () -> {
                        remember();
                        code.line("if (" + isClaimant() + ") " + push());
                    });
        }
    }

    String element(String index) {
        return frame.plan().layout().planesOf(field()).get(0).name() + "_now[" + index + "]";
    }

    String isClaimant() {
        AgentLayout layout = frame.layout(bin.kind());
        return IntStream.range(0, layout.rank())
                .mapToObj(axis -> layout.back(axis).name() + "[self]")
                .collect(Collectors.joining(" | "));
    }

    private int field() {
        return bin.field(frame.program());
    }

    private String links() {
        return AgentValues.links(bin.kind());
    }

    private void remember() {
        frame.code().line("if (steps != 0) scratch[self - first] = at;");
    }

    private String push() {
        return "EARLIER(" + links() + ", self) = EXCHANGE(&" + element("at") + ", self);";
    }

    /** Writes a statement for the cell's index, and for those of its images in the halos. */
    private void eachImage(UnaryOperator<String> statement) {
        Code code = frame.code();
        if (!AgentKernels.isMirrored(frame.plan(), bin)) {
            code.line(statement.apply("at"));
            return;
        }
        StringJoiner near = new StringJoiner(" | ");
        List<String> loops = new ArrayList<>();
        for (int axis = frame.frame().rank() - 1; axis >= 0; axis--) {
            int extent = frame.plan().shape().extent(axis);
            int reach = frame.plan().shape().isCyclic(axis)
                    ? frame.plan().dataflow().reach(bin, axis)
                    : 0;
            String name = Syntax.axis(axis);
            near.add("(" + name + " < " + reach + ") | (" + name + " >= " + (extent - reach) + ")");
            loops.add(("for (int image_# = (# + " + reach + ") % " + extent + " - " + reach + "; image_# < "
                            + (extent + reach) + "; image_# += " + extent + ")")
                    .replace("#", name));
        }
        code.block("if (" + near + ")", () -> {
            loops.forEach(code::line);
            code.line("  " + statement.apply(frame.index("image_")));
        });
        code.line("else " + statement.apply("at"));
    }
}
