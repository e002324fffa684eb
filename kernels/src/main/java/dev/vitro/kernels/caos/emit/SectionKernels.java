package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.graph.AgentUpdate;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Plane;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/** Writes the kernels of an {@link AgentPass}. */
final class SectionKernels {
    private static final Syntax SCALAR = new Syntax(1);

    private final AgentFrame frame;
    private final AgentPass pass;
    private final Section section;
    private final Actions actions;
    private final Code code;

    SectionKernels(AgentFrame frame, AgentPass pass) {
        this.frame = frame;
        this.pass = pass;
        section = pass.section();
        actions = new Actions(frame, pass, false);
        code = frame.code();
    }

    void write() {
        String subject = (pass.isInit() ? "An init" : "A behaviour") + " of each "
                + section.conduct()
                        .map(conduct -> Code.safe(conduct.kind().name()))
                        .orElse("cell");
        if (pass.tallies() > 0 && !pass.isStaged()) {
            kernel(subject + ", for its numbers of births and survivors only.", pass.tallyKernel(), this::tally);
        }
        kernel(subject + ".", pass.kernel(), this::run);
        if (pass.isStaged()) {
            kernel(
                    "Closes the gaps between the work items' agents, and lists `steps` children's rows in `spare`, as far as there is room.",
                    pass.gatherKernel(),
                    this::gather);
        }
        section.conduct().filter(AgentUpdate::mayClaim).ifPresent(this::award);
    }

    private void kernel(String comment, String name, Runnable perItem) {
        frame.kernel(comment, name, pass.isInit() ? 0 : pass.number(), () -> {
            code.line(frame.frame().stage(pass.isInit() ? -1 : pass.number()));
            frame.eachItem(perItem);
        });
    }

    private void tally() {
        declareTallies(true);
        List<Node> needed = section.conduct().map(AgentUpdate::dies).stream().toList();
        each(new Actions(frame, pass, true), Map.of(), needed, (body, values) -> {
            if (pass.kills()) {
                body.code()
                        .line(actions.survivors() + " += !"
                                + Actions.value(
                                        body,
                                        values,
                                        section.conduct().orElseThrow().dies()) + ";");
            }
        });
        storeTallies();
    }

    private void storeTallies() {
        for (int i = 0; i < pass.tallies(); i++) {
            code.line("scratch[" + i + " * items + item] = MIN(tally" + i + ", INT_MAX);");
        }
    }

    private void run() {
        declareTallies(pass.isStaged());
        if (section.conduct().isEmpty()) {
            each(actions, Map.of(), List.of(), this::storeCell);
        } else if (isBatched() && !pass.rewrites() && pass.born().isEmpty()) {
            each(actions, changes(section.conduct().get()), List.of(), (body, values) -> mark(body));
        } else {
            each(actions, Map.of(), section.flow().results(), (body, values) -> {
                settle(body, values, section.conduct().get());
                mark(body);
            });
        }
        if (pass.isStaged()) {
            storeTallies();
        }
    }

    private void storeCell(Body body, LaneValues values) {
        List<String> results = Actions.results(body, values, section.flow());
        for (int i = 0; i < section.fields().size(); i++) {
            Plane plane =
                    frame.plan().layout().planesOf(section.fields().get(i)).get(0);
            if (pass.isInit()) {
                body.code().line(plane.name() + "_now[at] = " + results.get(i) + ";");
            } else {
                frame.store(body, plane, 0, 1, results.get(i));
            }
        }
    }

    /** In a batch, the agent's position is the new one by now. */
    private void mark(Body body) {
        AgentKernels.markedBy(frame.plan(), pass).ifPresent(bin -> {
            AgentFrame within = frame.writingTo(body.code());
            body.code().block("", () -> {
                if (!isBatched()) {
                    within.identify(bin.kind());
                }
                new BinKernels(within, bin).mark();
            });
        });
    }

    private void gather() {
        declareTallies(false);
        AgentLayout layout = frame.layout(section.conduct().orElseThrow().kind());
        code.line("const long from = " + actions.stretch() + ", row = first + " + actions.survivors() + ";");
        code.line("const int length = " + ownTally(pass.born().size()) + ";");
        code.line("if (row + length > " + AgentLayout.prefix(layout.kind()) + "_room) continue;");
        for (AgentLayout.Column column : layout.columns()) {
            code.line((frame.plan().schedule().isGpu()
                            ? "for (int i = 0; i < length; i++) #[row + i] = #_to[from + i];"
                            : "vitro_copy(# + row, #_to + from, length * sizeof(*#));")
                    .replace("#", column.name()));
        }
        if (!pass.born().isEmpty()) {
            code.line("for (int i = 0; i < " + ownTally(0)
                    + " && tally0 + i < steps; i++) ((global int*)spare)[tally0 + i] = row + "
                    + actions.stagedChild("i") + ";");
        }
    }

    private String ownTally(int number) {
        return "OWN_TALLY(scratch + " + number + " * items, item)";
    }

    private void declareTallies(boolean fromZero) {
        for (int i = 0; i < pass.tallies(); i++) {
            code.line(("long tally# = " + (fromZero ? "0;" : "TALLIES_BEFORE(scratch + # * items, item);"))
                    .replace("#", "" + i));
        }
    }

    private boolean isBatched() {
        return section.conduct().isPresent() && !frame.plan().schedule().isGpu() && BatchedFlow.suits(section.flow());
    }

    /**
     * Runs the flow for each cell or agent of a work item, and then some last statements.
     *
     * @param stored the columns that batches assign as vectors
     * @param needed the nodes that the last statements use
     */
    private void each(
            Actions performing,
            Map<AgentLayout.Column, Node> stored,
            List<Node> needed,
            BiConsumer<Body, LaneValues> last) {
        Flow flow = section.flow();
        if (isBatched()) {
            new BatchedFlow(frame, section.conduct().orElseThrow().kind(), flow, performing)
                    .write(stored, needed, last);
            return;
        }
        Body body = new Body(frame.frame().library(), frame, false);
        LaneValues values = new LaneValues(body, SCALAR, 0);
        performing.perform(body, values, flow);
        last.accept(body, values);
        Runnable lines = () -> code.lines(body.code().toString());
        section.conduct()
                .ifPresentOrElse(
                        conduct -> frame.eachAgent(conduct.kind(), () -> {
                            frame.prefetch(conduct.kind(), frame.fetched(flow));
                            lines.run();
                        }),
                        () -> frame.eachCell(lines));
    }

    private Map<AgentLayout.Column, Node> changes(AgentUpdate conduct) {
        AgentLayout layout = frame.layout(conduct.kind());
        Map<AgentLayout.Column, Node> changes = new LinkedHashMap<>();
        conduct.positions().forEach((axis, node) -> changes.put(layout.position(axis), node));
        conduct.values().forEach((number, node) -> changes.put(layout.value(number), node));
        conduct.backs().forEach((axis, node) -> changes.put(layout.back(axis), node));
        return changes;
    }

    private void settle(Body body, LaneValues values, AgentUpdate conduct) {
        AgentLayout layout = frame.layout(conduct.kind());
        // An update in place must not be seen by what is computed after it.
        values.evaluate(conduct.roots());
        Map<AgentLayout.Column, String> changed = new HashMap<>();
        changes(conduct).forEach((column, node) -> changed.put(column, Actions.value(body, values, node)));
        String lives = "!" + Actions.value(body, values, conduct.dies());
        body.code().block(pass.kills() && !pass.isStaged() ? "if (" + lives + ")" : "", () -> {
            if (pass.isStaged()) {
                body.code()
                        .line("const long row = " + actions.stretch() + " + " + actions.survivors() + ";")
                        .line(actions.survivors() + " += " + lives + ";");
            } else {
                body.code()
                        .line("const long row = " + (pass.kills() ? "first + " + actions.survivors() + "++" : "self")
                                + ";");
            }
            for (AgentLayout.Column column : layout.columns()) {
                if (pass.rewrites() || changed.containsKey(column)) {
                    body.code()
                            .line(column.name() + (pass.rewrites() ? "_to" : "") + "[row] = "
                                    + changed.getOrDefault(column, column.name() + "[self]") + ";");
                }
            }
        });
    }

    private void award(AgentUpdate conduct) {
        AgentLayout layout = frame.layout(conduct.kind());
        BinKernels bins = new BinKernels(frame, new Bin(conduct.kind(), true));
        frame.agentKernel(
                "Sends back each claimant that a rival with a lower lot has beaten.",
                pass.awardKernel(),
                conduct.kind(),
                () -> code.block("if (" + bins.isClaimant() + ")", () -> {
                    code.line("const long lot = " + AgentValues.bits(conduct.place(), "drawer", "0") + ";");
                    code.line("int rival = " + frame.head(conduct.kind(), bins.element("at")) + ";");
                    code.line("while (rival != 0 && (long)"
                            + AgentValues.bits(
                                    conduct.place(), layout.identity().name() + "[rival]", "0")
                            + " >= lot) rival = EARLIER(" + AgentValues.links(conduct.kind()) + ", rival);");
                    for (int axis = 0; axis < layout.rank(); axis++) {
                        String back = layout.back(axis).name() + "[self]";
                        String home = Syntax.axis(axis) + " + " + back;
                        int extent = frame.plan().shape().extent(axis);
                        code.line("if (rival != 0) " + layout.position(axis).name() + "[self] = ((" + home + ") % "
                                + extent + " + " + extent + "L) % " + extent + ";");
                        code.line(back + " = 0;");
                    }
                }));
    }
}
