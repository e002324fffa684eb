package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.Binning;
import dev.vitro.kernels.caos.plan.Layout;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Writes the kernels that keep a {@link Bin}. While agents are few, {@code scratch} remembers the cells that they were
 * counted on, so that only those need emptying; {@code steps} says whether it does.
 *
 * <p>A grid in one block gets its cyclic halos here too. Among several blocks, ghost agents fill the halos.
 */
record BinKernels(AgentFrame frame, Bin bin) {
    void write() {
        frame.kernel(
                "Empties all of " + subject() + ", 16 bytes at a time.",
                AgentKernels.wipe(bin),
                0,
                () -> frame.eachItem(this::wipe));
        if (bin.lists()) {
            writeForLists();
        } else {
            writeForCounts();
        }
    }

    private void wipe() {
        frame.code().line("for (long i = begin; i < end; i++) ((global uint4*)&" + element("0") + ")[i] = 0;");
        if (isSplit()) {
            frame.code()
                    .line("if (crowded) for (long i = 4 * begin; i < 4 * end; i++) ((global uint4*)&" + rest("0")
                            + ")[i] = 0;");
        }
    }

    private void wipeSlice() {
        int last = frame.frame().rank() - 1;
        Layout layout = frame.plan().layout();
        String start = "(long)(# - origin_" + Syntax.axis(last) + ") * " + layout.pitch(last) / 16;
        frame.code().block("if (steps == " + AgentKernels.WIPES + ")", () -> {
            frame.code().line("const long begin = slice == 0 ? 0 : " + start.replace("#", "low") + ";");
            frame.code()
                    .line("const long end = slice + 1 == slices ? " + layout.pitch(last + 1) / 16 + " : "
                            + start.replace("#", "high") + ";");
            wipe();
        });
    }

    private void writeForCounts() {
        Code code = frame.code();
        frame.kernel(
                "Empties " + subject() + " where it was last filled.",
                AgentKernels.clear(bin),
                0,
                () -> frame.eachItem(() -> code.block("for (long i = begin; i < end; i++)", () -> {
                    code.line("const long at = scratch[i];");
                    Layout layout = frame.plan().layout();
                    for (int axis = 0; axis < frame.frame().rank(); axis++) {
                        code.line(("const int # = origin_# + at % " + layout.pitch(axis + 1) + " / "
                                        + layout.pitch(axis) + ";")
                                .replace("#", Syntax.axis(axis)));
                    }
                    set("0");
                    if (isSplit()) {
                        code.block("if (crowded)", () -> eachImage(index -> rest(index) + " = 0;"));
                    }
                })));
        fill(List.of(bin), this::count);
    }

    private void count() {
        if (frame.plan().dataflow().ranges().get(field()).equals(Range.TRUTH)) {
            mark();
        } else {
            remember();
            eachImage(index -> isSplit()
                    ? "if (++" + element(index) + " == 0) " + rest(index) + " += 256, CROWDED = 1;"
                    : "INCREMENT(&" + element(index) + ");");
        }
    }

    private void writeForLists() {
        Code code = frame.code();
        Optional<BinKernels> counts = Optional.of(new BinKernels(frame, new Bin(bin.kind(), false)))
                .filter(any -> binning().countsByLists(bin.kind()));
        fill(counts.isPresent() ? List.of(bin, counts.get().bin) : List.of(bin), () -> {
            if (binning().sorts(bin.kind())) {
                code.line("NEXT(" + links() + ", self) = 0;");
            }
            code.line(push(binning().sorts(bin.kind()) ? "EARLIER" : "NEXT", isSliced()));
            if (binning().hasRings(bin.kind())) {
                code.line("vitro_join_ring(" + links() + ", self);");
            }
            counts.ifPresent(isSliced() ? BinKernels::count : BinKernels::mark);
        });
        if (binning().sorts(bin.kind())) {
            sort(counts.filter(any -> !isSliced()));
        }
        if (binning().isMirrored(bin)) {
            frame.agentKernel(
                    "Shows the lists near an edge beyond the opposite one.",
                    AgentKernels.mirror(bin),
                    bin.kind(),
                    () -> eachImage(
                            index -> "if (" + index + " != at) " + element(index) + " = " + element("at") + ";"));
        }
        if (frame.plan().dataflow().claims(bin.kind())) {
            frame.agentKernel(
                    "Lists the claimants on the cells that they claim.",
                    AgentKernels.claim(bin),
                    bin.kind(),
                    () -> code.line("if (" + isClaimant() + ") " + push("EARLIER", false)));
        }
    }

    private void sort(Optional<BinKernels> counts) {
        Code code = frame.code();
        frame.agentKernel("The second to arrive on a cell sorts its list.", AgentKernels.sort(bin), bin.kind(), () -> {
            code.line("const int earlier = EARLIER(" + links() + ", self);");
            code.block("if (earlier != 0 && EARLIER(" + links() + ", earlier) == 0)", () -> {
                code.line("const int head = vitro_sorted(" + links() + ", "
                        + frame.layout(bin.kind()).identity().name() + ", " + frame.head(bin.kind(), element("at"))
                        + ");");
                code.line(element("at") + " = " + frame.epoch(bin.kind()) + " + head;");
                counts.ifPresent(crowded -> {
                    code.line("const int crowd = vitro_crowd(" + links() + ", head);");
                    crowded.set("crowd");
                });
            });
        });
    }

    /** Notes that the agent's cell is not empty. */
    void mark() {
        remember();
        set("1");
    }

    String element(String index) {
        return frame.plan().layout().busiestPlaneOf(field()).name() + "_now[" + index + "]";
    }

    /** Of a split count, all but the lowest byte. */
    private String rest(String index) {
        return frame.plan().layout().planesOf(field()).get(0).name() + "_now[" + index + "]";
    }

    private boolean isSplit() {
        return binning().splitFields().contains(field());
    }

    private Binning binning() {
        return frame.plan().binning();
    }

    String isClaimant() {
        AgentLayout layout = frame.layout(bin.kind());
        return IntStream.range(0, layout.rank())
                .mapToObj(axis -> layout.back(axis).name() + "[self]")
                .collect(Collectors.joining(" | "));
    }

    private void fill(List<Bin> touched, Runnable perAgent) {
        Runnable body = () -> {
            frame.prefetch(
                    bin.kind(),
                    touched.stream()
                            .map(each -> new Op.Load(
                                    each.field(frame.program()),
                                    Collections.nCopies(frame.frame().rank(), 0)))
                            .toList());
            perAgent.run();
        };
        if (isSliced()) {
            Runnable wipes = () -> touched.stream()
                    .filter(binning()::wipesItself)
                    .forEach(each -> new BinKernels(frame, each).wipeSlice());
            frame.slicedKernel("Fills " + subject() + ".", AgentKernels.fill(bin), bin.kind(), wipes, body);
        } else {
            frame.agentKernel("Fills " + subject() + ".", AgentKernels.fill(bin), bin.kind(), body);
        }
    }

    private boolean isSliced() {
        return binning().isSliced(bin);
    }

    private String subject() {
        return Code.safe(
                frame.plan().dataflow().fields().get(field()).attribute().name());
    }

    private void set(String value) {
        eachImage(index -> element(index) + " = " + value + ";");
    }

    private int field() {
        return bin.field(frame.program());
    }

    private String links() {
        return AgentValues.links(bin.kind());
    }

    private void remember() {
        frame.code().line("if (steps == " + AgentKernels.REMEMBERS + ") scratch[self - first] = at;");
    }

    /** Puts the agent at the head of its cell's list, with one of its links to the old head. */
    private String push(String link, boolean isAlone) {
        String head = frame.epoch(bin.kind()) + " + self";
        String old = isAlone ? "vitro_swap(&" : "EXCHANGE(&";
        return link + "(" + links() + ", self) = " + frame.head(bin.kind(), old + element("at") + ", " + head + ")")
                + ";";
    }

    /** Writes a statement for the cell's index, and for those of its images in the halos. */
    private void eachImage(UnaryOperator<String> statement) {
        Code code = frame.code();
        if (!binning().isMirrored(bin)) {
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
