package dev.vitro.kernels.caos.emit;

import static dev.vitro.kernels.caos.emit.Variables.BEGIN;
import static dev.vitro.kernels.caos.emit.Variables.COUNT;
import static dev.vitro.kernels.caos.emit.Variables.DRAWER;
import static dev.vitro.kernels.caos.emit.Variables.END;
import static dev.vitro.kernels.caos.emit.Variables.FIRST;
import static dev.vitro.kernels.caos.emit.Variables.SCRATCH;
import static dev.vitro.kernels.caos.emit.Variables.SELF;
import static dev.vitro.kernels.caos.emit.Variables.SPARE;
import static dev.vitro.kernels.caos.emit.Variables.STEPS;
import static dev.vitro.kernels.caos.emit.Variables.T;
import static dev.vitro.kernels.caos.emit.Variables.X;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.Algorithms;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.plan.AgentLayout;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Scalar;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes the kernels of a program's agents, and names them for the host. */
public final class AgentKernels {
    /** As the {@code steps} of a launch that fills a count: it notes each agent's cell in the scratch buffer, or it first wipes. */
    public static final int REMEMBERS = 1;

    public static final int WIPES = 2;

    /** Those of {@code identities.cl}. */
    public static final String IDENTITY_KEYS = "vitro_identity_keys";

    public static final String COUNT_KEYS = "vitro_count_keys";
    public static final String MOVE_KEYS = "vitro_move_keys";
    public static final String NUMBER = "vitro_number";
    public static final String SORT_ALONE = "vitro_sort_alone";
    public static final String COPY_IDENTITIES = "vitro_copy_identities";

    private static final int BANDS = 2048;

    private final AgentFrame frame;
    private final Block code;

    AgentKernels(AgentFrame frame) {
        this.frame = frame;
        code = frame.code;
    }

    void write() {
        Plan plan = frame.plan;
        TranslationUnit unit = frame.library.unit();
        String device = plan.device().name();
        unit.define("POCL_CPU", device.startsWith("pthread") || device.startsWith("cpu-"));
        unit.define("SCANS_TALLIES", plan.schedule().threading().scansTallies());
        Algorithms.includeIn(unit);
        unit.define("CENSUS_FULL", Census.FULL);
        unit.define("CENSUS_NEXT_IDENTITY", Census.NEXT_IDENTITY);
        Stream.of(Census.COUNT, Census.WANTED, Census.BORN, Census.FIRST_CHILD)
                .forEach(each -> unit.define("CENSUS_" + each, each.ordinal()));
        frame.library.include("agents", 1);
        if (plan.agents().sortsByIdentity()) {
            frame.library.include("identities", 1);
        }
        Stream.concat(plan.agents().inits().stream(), plan.agents().behaviours().stream())
                .forEach(pass -> new SectionKernels(frame, pass).write());
        plan.binning().bins().forEach(bin -> new BinKernels(frame, bin, code).write());
        plan.agents().behaviours().stream()
                .filter(plan.agents()::regroupsAfter)
                .forEach(pass -> writeRegroup(pass.actor().orElseThrow()));
        for (Symbol.Kind kind : frame.program.kinds()) {
            paint(kind);
            new RecordKernels(frame, kind, code).write();
        }
        for (int i = 0; i < plan.measures().size(); i++) {
            if (plan.measures().get(i).observer().kind().isPresent()) {
                measure(i, plan.measures().get(i));
            }
        }
        List<Dataflow.Listing> listings = plan.dataflow().listings();
        for (int i = 0; i < listings.size(); i++) {
            listing(i, listings.get(i));
        }
        TurnKernels.write(frame.grid);
        if (plan.agents().isChained()) {
            frame.library.include("lockstep", 1);
            unit.chain(chained(plan));
        }
    }

    /** The kernels that time steps and reductions may launch, of which a program need not have all. */
    public static List<String> chained(Plan plan) {
        Set<String> names = new LinkedHashSet<>(List.of(CaosKernels.EXCHANGE, CaosKernels.FINISH, SORT_ALONE));
        IntStream.range(0, plan.dataflow().behaviours().size()).forEach(i -> names.add(Pass.kernel(false, i)));
        IntStream.range(0, plan.measures().size()).forEach(i -> names.add(CaosKernels.measure(i)));
        for (AgentPass pass : plan.agents().behaviours()) {
            names.addAll(List.of(pass.tallyKernel(), pass.gatherKernel(), pass.commitKernel(), pass.awardKernel()));
            Stream.of(GiftKernels.Kernel.values()).forEach(kernel -> names.add(kernel.of(pass)));
            Stream.of(VacancyKernels.Kernel.values()).forEach(kernel -> names.add(kernel.of(pass)));
        }
        plan.dataflow().setup().program().kinds().forEach(kind -> names.add(regroup(kind)));
        names.addAll(TurnKernels.chained(plan));
        for (Bin bin : plan.binning().bins()) {
            Stream.of(BinKernel.values()).forEach(kernel -> names.add(kernel.of(bin)));
        }
        return List.copyOf(names);
    }

    /** The kernels that keep a bin. */
    public enum BinKernel {
        CLEAR,
        WIPE,
        FILL,
        SORT,
        MIRROR,
        CLAIM;

        public String of(Bin bin) {
            return "vitro_" + name().toLowerCase(Locale.ROOT) + (bin.lists() ? "_lists_" : "_counts_")
                    + bin.kind().number();
        }
    }

    public static String draw(Symbol.Kind kind) {
        return "vitro_paint_" + kind.number();
    }

    public static String regroup(Symbol.Kind kind) {
        return "vitro_regroup_" + kind.number();
    }

    public static String pack(Symbol.Kind kind) {
        return "vitro_pack_" + kind.number();
    }

    public static String unpack(Symbol.Kind kind) {
        return "vitro_unpack_" + kind.number();
    }

    public static String outside(Symbol.Kind kind) {
        return "vitro_outside_" + kind.number();
    }

    public static String listing(int number) {
        return "vitro_list_" + number;
    }

    /** A counting sort into the spare table, and a copy back. */
    private void writeRegroup(Symbol.Kind kind) {
        AgentLayout layout = frame.layout(kind);
        int extent = frame.plan.shape().extent(layout.rank() - 1);
        CExpr band = frame.own(layout.position(layout.rank() - 1))
                .shiftRight(Integer.SIZE - Integer.numberOfLeadingZeros((extent - 1) / BANDS));
        frame.kernel("Now and then, sorts the agents into bands. It has one work item.", regroup(kind), -1, () -> {
            code.when(T.plus(1).modulo(frame.plan.agents().regroupingInterval()).ne(0), code::returns);
            code.let(BEGIN, C.of(0));
            code.let(END, COUNT);
            Variable starts = code.declare(new Variable("starts", Scalar.INT.array(BANDS + 1)));
            code.count("i", C.of(0), C.of(BANDS + 1), i -> code.store(starts.at(i), C.of(0)));
            frame.eachRow(() -> code.evaluate(starts.at(band.plus(1)).incremented()));
            code.count("i", C.of(0), C.of(BANDS), i -> code.update(starts.at(i.plus(1)), Operator.ADD, starts.at(i)));
            frame.eachRow(() -> {
                Variable row = code.let("row", FIRST.plus(starts.at(band).incremented()));
                layout.columns()
                        .forEach(column ->
                                code.store(frame.library.targetColumn(column).at(row), frame.own(column)));
            });
            for (AgentLayout.Column column : layout.columns()) {
                code.call(
                        "vitro_copy",
                        frame.library.column(column).plus(FIRST),
                        frame.library.targetColumn(column).plus(FIRST),
                        COUNT.times(column.element().bytes()));
            }
        });
    }

    private void paint(Symbol.Kind kind) {
        frame.agentKernel(
                "Sets the pixels that have agents under them; `steps` is the logarithm of a pixel's side.",
                draw(kind),
                kind,
                () -> {
                    Variables.Axis x = Variables.axis(0);
                    Variables.Axis y = Variables.axis(1);
                    CExpr width = x.length().minus(1).shiftRight(STEPS).plus(C.of(1L));
                    CExpr pixel = y.position
                            .minus(y.start)
                            .shiftRight(STEPS)
                            .times(width)
                            .plus(X.minus(x.start).shiftRight(STEPS));
                    code.when(frame.isOutside().not(), () -> code.store(SPARE.at(pixel), C.of(1)));
                });
    }

    private void measure(int number, Measure measure) {
        Evaluation evaluation = new LaneEvaluation(measure.flow(), 1);
        Totals totals = new Totals(frame.grid, List.of(measure), 1, 1);
        frame.kernel("Reductions over agents.", CaosKernels.measure(number), measure.section(), () -> {
            for (Variables.Axis axis : frame.grid.axes(0)) {
                code.let(axis.lo, axis.start);
                code.let(axis.hi, axis.end);
            }
            totals.declare();
            frame.eachItem(() -> totals.during(0, evaluation, () -> {
                Body body = new Body(frame.library, frame);
                totals.accumulate(body, 0, 0, evaluation);
                frame.eachAgent(measure.observer().kind().orElseThrow(), () -> code.add(body.code));
            }));
            totals.publish(C.of(1));
        });
    }

    private void listing(int number, Dataflow.Listing listing) {
        frame.agentKernel(
                "An observer's record of each agent.",
                listing(number),
                listing.roster().kind(),
                () -> {
                    Body body = new Body(frame.library, frame);
                    LaneValues values = new LaneEvaluation(listing.flow(), 1).evaluate(body, 0);
                    List<CExpr> words = new ArrayList<>(List.of(DRAWER));
                    IntStream.range(0, frame.program.rank()).forEach(axis -> words.add(Variables.axis(axis).position));
                    for (Node result : listing.flow().results()) {
                        Scalar type = LaneValues.natural(result, 1);
                        words.add(values.as(result, type).bitsAs(type.unsigned()));
                    }
                    code.add(body.code);
                    Variable record = code.let(
                            "record",
                            SCRATCH.to(ULONG.global()).plus(SELF.minus(FIRST).times(words.size())));
                    for (int i = 0; i < words.size(); i++) {
                        code.store(record.at(i), words.get(i));
                    }
                });
    }
}
