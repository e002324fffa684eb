package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.graph.Action;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Check;
import dev.vitro.kernels.caos.graph.Conduct;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the kernels of an {@link AgentPass}. */
final class SectionKernels {
    private static final Syntax SCALAR = new Syntax(1);

    private final AgentFrame frame;
    private final AgentPass pass;
    private final Section section;
    private final Code code;

    SectionKernels(AgentFrame frame, AgentPass pass) {
        this.frame = frame;
        this.pass = pass;
        section = pass.section();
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
                    "Closes the gaps between the work items' agents, and lists the children's rows in `spare`.",
                    pass.gatherKernel(),
                    this::gather);
        }
        section.conduct().filter(Conduct::mayClaim).ifPresent(this::award);
    }

    private void kernel(String comment, String name, Runnable perItem) {
        frame.kernel(comment, name, pass.isInit() ? 0 : pass.number(), () -> {
            code.line(frame.frame().stage(pass.isInit() ? -1 : pass.number()));
            frame.eachItem(perItem);
        });
    }

    private void tally() {
        declareTallies(true);
        List<Node> needed =
                new ArrayList<>(spawns().map(Action.Spawn::condition).toList());
        section.conduct().ifPresent(conduct -> needed.add(conduct.dies()));
        each(true, Map.of(), needed, (body, values) -> {
            if (pass.kills()) {
                body.code()
                        .line(survivors() + " += !"
                                + value(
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
            each(false, Map.of(), List.of(), this::storeCell);
        } else if (isBatched() && !pass.rewrites() && pass.born().isEmpty()) {
            each(false, changes(section.conduct().get()), List.of(), (body, values) -> mark(body));
        } else {
            List<Node> needed = new ArrayList<>(section.flow().results());
            spawns().forEach(spawn -> needed.addAll(spawn.roots()));
            each(false, Map.of(), needed, (body, values) -> {
                settle(body, values, section.conduct().get());
                mark(body);
            });
        }
        if (pass.isStaged()) {
            storeTallies();
        }
    }

    private void storeCell(Body body, LaneValues values) {
        List<String> results = results(body, values, section.flow());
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

    private void mark(Body body) {
        AgentKernels.markedBy(frame.plan(), pass).ifPresent(bin -> {
            AgentFrame within = new AgentFrame(new Frame(body.library(), body.code()));
            body.code().block("", () -> {
                within.identify(bin.kind());
                new BinKernels(within, bin).mark();
            });
        });
    }

    private void gather() {
        declareTallies(false);
        AgentLayout layout = frame.layout(section.conduct().orElseThrow().kind());
        code.line("const long from = " + stretch() + ", row = first + " + survivors() + ";");
        code.line("const int length = " + ownTally(pass.born().size()) + ";");
        for (AgentLayout.Column column : layout.columns()) {
            code.line((frame.plan().schedule().isGpu()
                            ? "for (int i = 0; i < length; i++) #[row + i] = #_to[from + i];"
                            : "vitro_copy(# + row, #_to + from, length * sizeof(*#));")
                    .replace("#", column.name()));
        }
        if (!pass.born().isEmpty()) {
            code.line("for (int i = 0; i < " + ownTally(0) + "; i++) ((global int*)spare)[tally0 + i] = row + "
                    + stagedChild("i") + ";");
        }
    }

    /** Where the scratch buffer notes, after the tallies, how far down a work item's stretch one of its children lies. */
    private String stagedChild(String number) {
        return "scratch[" + pass.tallies() + " * items + 1 + begin + " + number + "]";
    }

    private String ownTally(int number) {
        return "OWN_TALLY(scratch + " + number + " * items, item)";
    }

    /** The row from which a work item's agents are staged. */
    private String stretch() {
        return "first + begin * " + (1 + pass.born().size());
    }

    private void declareTallies(boolean fromZero) {
        for (int i = 0; i < pass.tallies(); i++) {
            code.line(("long tally# = " + (fromZero ? "0;" : "TALLIES_BEFORE(scratch + # * items, item);"))
                    .replace("#", "" + i));
        }
    }

    /** Whether a CPU takes the agents in {@link AgentBatches}, where births must wait until all loops have run. */
    private boolean isBatched() {
        return section.conduct().isPresent() && !frame.plan().schedule().isGpu() && !pass.bearsInLoops();
    }

    private Stream<Action.Spawn> spawns() {
        return section.flow().actions().stream()
                .filter(Action.Spawn.class::isInstance)
                .map(Action.Spawn.class::cast);
    }

    /**
     * Runs the flow for each cell or agent of a work item, and then some last statements.
     *
     * @param stored the columns that batches assign as vectors
     * @param needed the nodes that the births and the last statements use
     */
    private void each(
            boolean tallying, Map<AgentLayout.Column, Node> stored, List<Node> needed, AgentBatches.Statements last) {
        Flow flow = section.flow();
        if (isBatched()) {
            Flow loops = new Flow(
                    List.of(),
                    flow.checks(),
                    flow.actions().stream()
                            .filter(Action.Loop.class::isInstance)
                            .toList());
            Flow births = new Flow(List.of(), List.of(), List.copyOf(spawns().toList()));
            new AgentBatches(frame, section.conduct().orElseThrow().kind())
                    .write(
                            flow.loads(),
                            (body, values) -> perform(body, values, loops, tallying),
                            stored,
                            needed,
                            (body, values) -> {
                                perform(body, values, births, tallying);
                                last.accept(body, values);
                            });
            return;
        }
        Body body = new Body(frame.frame().library(), frame, false);
        LaneValues values = new LaneValues(body, SCALAR, 0);
        perform(body, values, flow, tallying);
        last.accept(body, values);
        Runnable lines = () -> code.lines(body.code().toString());
        section.conduct()
                .ifPresentOrElse(
                        conduct -> frame.eachAgent(conduct.kind(), () -> {
                            frame.prefetch(conduct.kind(), flow.loads());
                            lines.run();
                        }),
                        () -> frame.eachCell(lines));
    }

    private String survivors() {
        return "tally" + pass.born().size();
    }

    /** A variable that holds a node's value as it is now. */
    private static String value(Body body, LaneValues values, Node node) {
        values.evaluate(List.of(node));
        Scalar type = AgentValues.type(node);
        return body.define(type.of(1), node.name().orElse(""), values.as(node, type));
    }

    private static List<String> results(Body body, LaneValues values, Flow flow) {
        values.evaluate(flow.results());
        return flow.results().stream()
                .map(result -> value(body, values, result))
                .toList();
    }

    private void perform(Body body, LaneValues values, Flow flow, boolean tallying) {
        for (Action action : flow.actions()) {
            if (action instanceof Action.Loop loop) {
                loop(body, values, loop, tallying);
            } else if (action instanceof Action.Spawn spawn) {
                String tally = "tally" + pass.born().indexOf(spawn.kind());
                String condition = value(body, values, spawn.condition());
                if (tallying) {
                    body.code().line(tally + " += " + condition + ";");
                } else {
                    body.block("if (" + condition + ")", () -> spawn(body, values.nested(), spawn, tally));
                }
            }
        }
        for (Check check : tallying ? List.<Check>of() : flow.checks()) {
            values.evaluate(List.of(check.failed()));
            values.report(check);
        }
    }

    private void loop(Body body, LaneValues values, Action.Loop loop, boolean tallying) {
        for (Action.Carried carried : loop.carried()) {
            body.code()
                    .line(AgentValues.type(carried.variable()).of(1) + " " + AgentValues.variable(carried.variable())
                            + " = " + value(body, values, carried.initial()) + ";");
        }
        String start = value(body, values, loop.start());
        String header = loop.cursor()
                .map(cursor -> ("for (int # = 0, @ = " + start + "; @ != 0; @ = NEXT("
                                + AgentValues.links(cursor.kind()) + ", @), #++)")
                        .replace("@", AgentValues.variable(cursor.row())))
                .orElse("for (int # = 0; # < " + start + "; #++)");
        body.block(header.replace("#", AgentValues.variable(loop.turn())), () -> {
            LaneValues inner = values.nested();
            perform(body, inner, loop.body(), tallying);
            List<String> next = results(body, inner, loop.body());
            for (int i = 0; i < next.size(); i++) {
                body.code().line(AgentValues.variable(loop.carried().get(i).variable()) + " = " + next.get(i) + ";");
            }
        });
    }

    /** A child that cannot be numbered yet holds the complement of its parent's place in the order. */
    private void spawn(Body body, LaneValues values, Action.Spawn spawn, String tally) {
        AgentLayout layout = frame.layout(spawn.kind());
        String prefix = AgentLayout.prefix(spawn.kind());
        String parent = section.conduct().isPresent()
                ? "drawer"
                : frame.folded(axis -> "" + frame.plan().shape().extent(axis));
        List<String> words = new ArrayList<>(List.of(
                AgentKernels.numbersChildren(frame.plan(), pass) ? prefix + "_identity + " + tally : "~" + parent));
        IntStream.range(0, layout.rank()).mapToObj(Syntax::axis).forEach(words::add);
        spawn.values().forEach(node -> words.add(value(body, values, node)));
        if (pass.isStaged()) {
            body.code().line(stagedChild(tally) + " = " + survivors() + ";");
        }
        body.code()
                .line("const long row = "
                        + (pass.isStaged() ? stretch() + " + " + survivors() + "++" : prefix + "_end + " + tally)
                        + ";");
        for (int i = 0; i < layout.columns().size(); i++) {
            body.code()
                    .line(layout.columns().get(i).name() + "_to[row] = " + (i < words.size() ? words.get(i) : "0")
                            + ";");
        }
        body.code().line(tally + "++;");
    }

    private Map<AgentLayout.Column, Node> changes(Conduct conduct) {
        AgentLayout layout = frame.layout(conduct.kind());
        Map<AgentLayout.Column, Node> changes = new LinkedHashMap<>();
        conduct.positions().forEach((axis, node) -> changes.put(layout.position(axis), node));
        conduct.values().forEach((number, node) -> changes.put(layout.value(number), node));
        conduct.backs().forEach((axis, node) -> changes.put(layout.back(axis), node));
        return changes;
    }

    private void settle(Body body, LaneValues values, Conduct conduct) {
        AgentLayout layout = frame.layout(conduct.kind());
        // An update in place must not be seen by what is computed after it.
        values.evaluate(conduct.roots());
        Map<AgentLayout.Column, String> changed = new HashMap<>();
        changes(conduct).forEach((column, node) -> changed.put(column, value(body, values, node)));
        String lives = "!" + value(body, values, conduct.dies());
        body.code().block(pass.kills() && !pass.isStaged() ? "if (" + lives + ")" : "", () -> {
            if (pass.isStaged()) {
                body.code()
                        .line("const long row = " + stretch() + " + " + survivors() + ";")
                        .line(survivors() + " += " + lives + ";");
            } else {
                body.code().line("const long row = " + (pass.kills() ? "first + " + survivors() + "++" : "self") + ";");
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

    private void award(Conduct conduct) {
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
