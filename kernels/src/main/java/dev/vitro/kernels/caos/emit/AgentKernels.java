package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the kernels of a program's agents, and names them for the host. */
public final class AgentKernels {
    /** As the `steps` of a launch that fills a count: it notes each agent's cell in the scratch buffer, or it first wipes. */
    public static final int REMEMBERS = 1;

    public static final int WIPES = 2;

    public static final String PACK = "vitro_pack";
    public static final String PARENT_KEYS = "vitro_parent_keys";
    public static final String NUMBER = "vitro_number";
    public static final String NUMBER_ALONE = "vitro_number_alone";
    public static final String UNPACK = "vitro_unpack";

    private AgentKernels() {}

    static void write(Frame cells) {
        AgentFrame frame = new AgentFrame(cells);
        frame.defineMacros();
        Stream.concat(inits(frame.plan()).stream(), behaviours(frame.plan()).stream())
                .forEach(pass -> new SectionKernels(frame, pass).write());
        for (Bin bin : frame.plan().binning().bins()) {
            new BinKernels(frame, bin).write();
        }
        frame.program().kinds().forEach(kind -> searches(frame, kind));
        List<Measure> measures = cells.library().measures();
        for (int i = 0; i < measures.size(); i++) {
            if (measures.get(i).observer().kind().isPresent()) {
                measure(frame, i, measures.get(i));
            }
        }
        List<Dataflow.Listing> listings = frame.plan().dataflow().listings();
        for (int i = 0; i < listings.size(); i++) {
            listing(frame, i, listings.get(i));
        }
    }

    public static List<AgentPass> inits(Plan plan) {
        return passes(plan, plan.dataflow().agentInits(), true);
    }

    /** The behaviours that meet agents. */
    public static List<AgentPass> behaviours(Plan plan) {
        return passes(plan, plan.dataflow().behaviours(), false);
    }

    /** Whether a section's kernel can number its children itself, as their parents are stored in order. */
    public static boolean numbersChildren(Plan plan, AgentPass pass) {
        return plan.partition().count() == 1
                && pass.section().conduct().stream().allMatch(conduct -> isStoredInOrder(plan, conduct.kind()));
    }

    /** Whether a kind's rows are in order of identity, and must start so. */
    public static boolean isStoredInOrder(Plan plan, Symbol.Kind kind) {
        return plan.partition().count() == 1
                && behaviours(plan).stream()
                        .noneMatch(pass -> pass.isStaged() && pass.born().contains(kind));
    }

    /** The bin, if any, that a section fills on its way: the bytes that say where its agents have moved to. */
    public static Optional<Bin> markedBy(Plan plan, AgentPass pass) {
        Program program = plan.dataflow().setup().program();
        return pass.section()
                .conduct()
                .filter(conduct -> plan.partition().count() == 1
                        && !pass.rewrites()
                        && pass.born().isEmpty()
                        && conduct.mayMove()
                        && !conduct.mayClaim())
                .map(conduct -> new Bin(conduct.kind(), false))
                .filter(bin -> plan.dataflow().ranges().get(bin.field(program)).equals(Range.TRUTH)
                        && pass.section().flow().loads().stream()
                                .noneMatch(load -> load.field() == bin.field(program)));
    }

    public static String clear(Bin bin) {
        return name("clear", bin);
    }

    public static String wipe(Bin bin) {
        return name("wipe", bin);
    }

    public static String fill(Bin bin) {
        return name("fill", bin);
    }

    public static String sort(Bin bin) {
        return name("sort", bin);
    }

    public static String mirror(Bin bin) {
        return name("mirror", bin);
    }

    public static String claim(Bin bin) {
        return name("claim", bin);
    }

    public static String draw(Symbol.Kind kind) {
        return "vitro_draw_" + kind.number();
    }

    public static String outside(Symbol.Kind kind) {
        return "vitro_outside_" + kind.number();
    }

    public static String listing(int number) {
        return "vitro_list_" + number;
    }

    private static String name(String verb, Bin bin) {
        return "vitro_" + verb + (bin.lists() ? "_lists_" : "_counts_")
                + bin.kind().number();
    }

    private static List<AgentPass> passes(Plan plan, List<Section> sections, boolean areInits) {
        return IntStream.range(0, sections.size())
                .filter(i -> sections.get(i).meetsAgents())
                .mapToObj(i -> AgentPass.of(sections.get(i), areInits, i))
                .toList();
    }

    /** The kernels that test agents against the launch's box. */
    private static void searches(AgentFrame frame, Symbol.Kind kind) {
        String outside = IntStream.range(0, frame.frame().rank())
                .mapToObj(axis -> "(# < start_#) | (# >= end_#)".replace("#", Syntax.axis(axis)))
                .collect(Collectors.joining(" | "));
        frame.agentKernel(
                "Sets the pixels that have agents under them; `steps` is the logarithm of a pixel's side.",
                draw(kind),
                kind,
                () -> frame.code()
                        .line("const long width = ((end_x - start_x - 1) >> steps) + 1;")
                        .line("if (!(" + outside
                                + ")) spare[((y - start_y) >> steps) * width + ((x - start_x) >> steps)] = 1;"));
        if (!frame.isWhole()) {
            frame.kernel(
                    "Counts and lists the agents outside a box.",
                    outside(kind),
                    0,
                    () -> frame.eachItem(() -> frame.code()
                            .block("for (long self = first + begin; self < first + end; self++)", () -> {
                                skipInside(frame, kind);
                                frame.identify(kind);
                                frame.code().line("if (" + outside + ") scratch[1 + INCREMENT(scratch)] = self;");
                            })));
        }
    }

    /** Few agents are outside, so a CPU passes over the others a vector at a time. */
    private static void skipInside(AgentFrame frame, Symbol.Kind kind) {
        if (frame.plan().schedule().isGpu()) {
            return;
        }
        Syntax vector = new Syntax(Layout.LANES);
        StringJoiner outside = new StringJoiner(" | ");
        for (int axis = 0; axis < frame.program().rank(); axis++) {
            AgentLayout.Column column = frame.layout(kind).position(axis);
            String positions =
                    frame.frame().library().vectorAt(column.element(), Layout.LANES, column.name() + "[self]");
            String beyond = "(@ < (" + column.element().of(1) + ")start_#) | (@ >= ("
                    + column.element().of(1) + ")end_#)";
            outside.add(vector.convert(
                    column.element(),
                    Scalar.CHAR,
                    "(" + beyond.replace("#", Syntax.axis(axis)).replace("@", positions) + ")"));
        }
        frame.code()
                .block(
                        "if ((self - first) % LANES == 0)",
                        () -> frame.code()
                                .line("const ulong2 any_outside = as_ulong2(" + outside + ");")
                                .block(
                                        "if ((any_outside.x | any_outside.y) == 0)",
                                        () -> frame.code()
                                                .line("self += LANES - 1;")
                                                .line("continue;")));
    }

    private static void measure(AgentFrame frame, int number, Measure measure) {
        Library library = frame.frame().library();
        Code code = frame.code();
        Evaluation evaluation = new LaneEvaluation(measure.flow(), new Syntax(1));
        Totals totals = new Totals(library, List.of(measure));
        frame.kernel("An observer's reductions over agents.", CaosKernels.measure(number), 0, () -> {
            code.line(frame.frame().stage(-1));
            for (int axis = 0; axis < frame.frame().rank(); axis++) {
                code.line("const int lo_# = start_#, hi_# = end_#;".replace("#", Syntax.axis(axis)));
            }
            totals.declare(code, 1);
            frame.eachItem(() -> totals.accumulate(code, 0, evaluation, accumulators -> {
                Body body = new Body(library, frame, false);
                evaluation.tally(body, 0, measure.folds(), accumulators);
                frame.eachAgent(
                        measure.observer().kind().orElseThrow(),
                        () -> code.lines(body.code().toString()));
            }));
            totals.publish(code, "1");
        });
    }

    private static void listing(AgentFrame frame, int number, Dataflow.Listing listing) {
        Code code = frame.code();
        frame.agentKernel(
                "An observer's record of each agent.",
                listing(number),
                listing.roster().kind(),
                () -> {
                    Body body = new Body(frame.frame().library(), frame, false);
                    LaneValues values = new LaneEvaluation(listing.flow(), new Syntax(1)).evaluate(body, 0);
                    List<String> words = new ArrayList<>(List.of("drawer"));
                    IntStream.range(0, frame.program().rank())
                            .mapToObj(Syntax::axis)
                            .forEach(words::add);
                    for (Node result : listing.flow().results()) {
                        Scalar type = AgentValues.type(result);
                        words.add(new Syntax(1)
                                .reinterpret(type.unsigned(), "(" + type.of(1) + ")" + values.as(result, type)));
                    }
                    code.line(frame.frame().stage(-1)).lines(body.code().toString());
                    code.line("global ulong* const record = (global ulong*)scratch + (self - first) * " + words.size()
                            + ";");
                    for (int i = 0; i < words.size(); i++) {
                        code.line("record[" + i + "] = " + words.get(i) + ";");
                    }
                });
    }
}
