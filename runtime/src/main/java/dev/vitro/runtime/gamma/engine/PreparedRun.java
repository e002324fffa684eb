package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Init;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.GammaKernels;
import dev.vitro.kernels.gamma.Layout;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Census;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.device.DeviceEngine;
import dev.vitro.runtime.gamma.distributed.DistributedEngine;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** A program with its parameters bound, its input gathered and its joins planned. It can start one engine. */
public final class PreparedRun implements Placement.Requirements {
    /** An {@code @init} of fewer terms is not worth a kernel. The order of no more terms than this is shuffled. */
    static final int FEW_TERMS = 4096;

    private final Program program;
    private final long seed;
    private final InputSummary survey;
    private final Plan plan;
    private final Deque<Terms> given = new ArrayDeque<>();

    /**
     * Collective: each rank's job holds a share of the input.
     *
     * @param program one without parameters
     * @param reader adds the input; only rank 0 calls it
     */
    public PreparedRun(Program program, Consumer<Input> reader, long seed, Communicator ranks) {
        this.program = program;
        this.seed = seed;
        Input input = new Input(ranks);
        if (ranks.isFirst()) {
            reader.accept(input);
            program.inits().forEach(init -> expandIfSmall(init, input));
        }
        InputSummary read = input.finish();
        Names names = new Names(program, read.names());
        Catalog catalog = new Catalog(program, read.arities());
        List<Census> census = new ArrayList<>();
        catalog.shapes().forEach(shape -> census.add(Census.empty(shape.arity())));
        Router router = new Router(catalog, names);
        input.take(
                names.numbersOfInput(),
                batch -> router.split(batch, (table, terms) -> {
                    census.set(table, census.get(table).plus(terms.census()));
                    given.add(census.get(table).terms() <= FEW_TERMS ? shuffled(terms) : terms);
                }));
        survey = new InputSummary(read.names(), read.arities(), InputSummary.total(census, ranks));
        plan = plan(names, catalog);
    }

    /** The same job without its input, for a resumed run. */
    public PreparedRun(Program program, InputSummary survey, long seed) {
        this.program = program;
        this.survey = survey;
        this.seed = seed;
        plan = plan(new Names(program, survey.names()), new Catalog(program, survey.arities()));
    }

    public InputSummary survey() {
        return survey;
    }

    public long seed() {
        return seed;
    }

    public Program program() {
        return program;
    }

    public Plan plan() {
        return plan;
    }

    /** The numbers of arguments that terms of a relation can have. */
    public IntStream aritiesOf(Constant relation) {
        Domain wanted = Domain.of(relation, variable -> Domain.NONE, plan.names());
        return plan.tables().stream()
                .filter(table -> !table.columns().get(0).meet(wanted).isEmpty())
                .mapToInt(table -> table.shape().arity());
    }

    @Override
    public Optional<Placement.Technique> technique(Placement.Devices devices) {
        return Optional.of(Placement.Technique.GAMMA);
    }

    @Override
    public Optional<String> obstacle(DeviceInfo device) {
        return plan.usesDouble() && !device.hasDouble() ? Optional.of("it has no `double`") : Optional.empty();
    }

    public String emit(Placement.Devices placement, boolean traced) {
        return new GammaKernels(plan, schedule(placement), traced).describe();
    }

    /** An engine that holds the initial memory. */
    public Engine open(Placement placement, Optional<Engine.Trace> trace) {
        return placement.each().size() * placement.ranks().size() > 1
                ? DistributedEngine.open(this, placement, trace)
                : start(engine(placement, InitRange.all(plan), seed, trace));
    }

    /** An empty engine on one device, which will make some of what {@code @init} generates. */
    public SingleDeviceEngine engine(
            Placement placement, List<InitRange> unmade, long ownSeed, Optional<Engine.Trace> trace) {
        return placement instanceof Placement.Devices devices
                ? new DeviceEngine(
                        new GammaKernels(plan, schedule(devices), trace.isPresent()),
                        devices.devices().get(0),
                        unmade,
                        ownSeed,
                        trace)
                : new ReferenceEngine(program, plan, unmade, ownSeed, trace);
    }

    /** Gives up this rank's share of the terms that the hosts gathered. */
    public List<Terms> takeGiven() {
        List<Terms> taken = new ArrayList<>(given);
        given.clear();
        return taken;
    }

    /** Adds the terms that the host gathered to a new engine. */
    public Engine start(Engine engine) {
        try {
            while (!given.isEmpty()) {
                engine.add(given.remove());
            }
            return engine;
        } catch (Engine.Full full) {
            engine.close();
            throw VitroException.refused(Diagnostic.error("the initial terms do not fit: " + full.getMessage()));
        }
    }

    /** For the first of the devices. */
    public static Schedule schedule(Placement.Devices placement) {
        DeviceInfo device = placement.devices().get(0).info();
        DeviceInfo.Kind kind = placement
                .schedule()
                .map(text -> switch (text.strip().toLowerCase(Locale.ROOT)) {
                    case "cpu" -> DeviceInfo.Kind.CPU;
                    case "gpu" -> DeviceInfo.Kind.GPU;
                    default ->
                        throw VitroException.refused(
                                Diagnostic.error("--schedule cannot be `" + text + "`: expected cpu or gpu"));
                })
                .orElse(device.kind());
        return Schedule.of(kind, device);
    }

    private static void expandIfSmall(Init init, Input input) {
        if (Inits.size(init).orElse(0) > 0x1p60) {
            throw VitroException.refused(Diagnostic.error(init.span(), "this makes more than 10^18 terms"));
        } else if (!isGenerated(init)) {
            Inits.expand(init, input::add);
        }
    }

    private static boolean isGenerated(Init init) {
        return Inits.size(init).orElse(0) > FEW_TERMS && init.terms().size() < 1 << Layout.LEAST_CAPACITY_BITS;
    }

    private Plan plan(Names names, Catalog catalog) {
        return Plan.of(
                program,
                program.inits().stream().filter(PreparedRun::isGenerated).toList(),
                names,
                catalog,
                survey.census());
    }

    /** Terms drive in the order of their rows, and a few may as well do so in one that the seed draws. */
    private Terms shuffled(Terms terms) {
        SplittableRandom random = new SplittableRandom(seed).split();
        int[] rows = new int[terms.size()];
        for (int row = 0; row < rows.length; row++) {
            int other = random.nextInt(row + 1);
            rows[row] = rows[other];
            rows[other] = row;
        }
        return terms.select(rows, 0, rows.length);
    }
}
