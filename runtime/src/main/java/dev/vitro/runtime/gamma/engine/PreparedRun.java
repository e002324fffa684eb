package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Init;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.Layout;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.kernels.gamma.plan.TableStatistics;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** A program with its parameters bound, its input read and its joins planned. It can start one engine. */
public final class PreparedRun implements Placement.Requirements {
    /** An {@code @init} of fewer terms is not worth a kernel. The order of no more terms than this is shuffled. */
    static final int FEW_TERMS = 4096;

    private final Program program;
    private final long seed;
    private final InputSummary summary;
    private final Plan plan;
    private final Deque<Terms> inputTerms = new ArrayDeque<>();
    private final List<Supplier<Effort>> efforts;

    /**
     * Collective: each rank gets a share of the input.
     *
     * @param program one without parameters
     * @param reader adds the input; only rank 0 calls it
     */
    public PreparedRun(Program program, Consumer<Input> reader, long seed, Communicator ranks) {
        this.program = program;
        this.seed = seed;
        efforts = new CopyOnWriteArrayList<>();
        Input input = new Input(ranks);
        if (ranks.isFirst()) {
            reader.accept(input);
            program.inits().forEach(init -> expandIfSmall(init, input));
        }
        InputSummary read = input.finish();
        Names names = new Names(program, read.names());
        Catalog catalog = new Catalog(program, read.arities());
        List<TableStatistics> census = new ArrayList<>();
        catalog.shapes().forEach(shape -> census.add(TableStatistics.empty(shape.arity())));
        Router router = new Router(catalog, names);
        input.take(
                names.numbersOfInput(),
                batch -> router.split(batch, (table, terms) -> {
                    census.set(table, census.get(table).plus(terms.census()));
                    inputTerms.add(census.get(table).terms() <= FEW_TERMS ? shuffled(terms) : terms);
                }));
        summary = new InputSummary(read.names(), read.arities(), InputSummary.total(census, ranks));
        plan = plan(names, catalog);
    }

    /** The same run without its input, for a resumed run. */
    public PreparedRun(Program program, InputSummary summary, long seed) {
        this.program = program;
        this.summary = summary;
        this.seed = seed;
        efforts = new CopyOnWriteArrayList<>();
        plan = plan(new Names(program, summary.names()), new Catalog(program, summary.arities()));
    }

    private PreparedRun(PreparedRun whole, Program stage, Plan plan) {
        program = stage;
        summary = whole.summary;
        seed = whole.seed;
        efforts = whole.efforts;
        this.plan = plan;
    }

    /**
     * One of its stages, without any input. The plan has this one's tables and names, and allows for any values that the
     * whole program can make, so that its kernels serve each time that the stage runs.
     *
     * @param terms how many it starts with, for each table that it will be given
     * @param generates whether it is to make the large {@code @init}s
     */
    public PreparedRun stage(Program stage, Map<Integer, Long> terms, boolean generates) {
        List<TableStatistics> census = new ArrayList<>();
        for (Table table : plan.tables()) {
            census.add(
                    terms.containsKey(table.number()) && !table.columns().get(0).isEmpty()
                            ? new TableStatistics(Math.max(1, terms.get(table.number())), table.columns())
                            : TableStatistics.empty(table.shape().arity()));
        }
        List<Init> inits = plan.generators().stream()
                .filter(generator -> generates)
                .map(Plan.Generator::source)
                .toList();
        return new PreparedRun(this, stage, Plan.of(stage, inits, plan.names(), plan.catalog(), census));
    }

    /** Has a device's effort counted in {@link #effort}. Any thread may call it. */
    public void meter(Supplier<Effort> device) {
        efforts.add(device);
    }

    /** Of this rank's devices. No engine may be advancing. */
    public Effort effort() {
        return efforts.stream().map(Supplier::get).reduce(Effort.NONE, Effort::plus);
    }

    public InputSummary summary() {
        return summary;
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

    /** Refuses a relation that the program does not name and no term can have. One that is merely empty passes. */
    public void requireRelation(Constant relation) {
        List<String> named = program.patterns().stream()
                .map(Pattern::relation)
                .filter(Constant.class::isInstance)
                .map(Object::toString)
                .toList();
        if (!named.contains(relation.toString())
                && aritiesOf(relation).findAny().isEmpty()) {
            Diagnostic error = Diagnostic.error("--only names `" + relation + "`, but no term can have that relation");
            throw VitroException.refused(Suggestions.offer(error, relation.toString(), named));
        }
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

    public InitialMemory initialMemory() {
        return new InitialMemory(inputTerms, InitRange.all(plan), Map.of());
    }

    /** Moves the input into a new engine on one device. */
    public Engine start(Engine engine) {
        try {
            while (!inputTerms.isEmpty()) {
                engine.add(inputTerms.remove());
            }
            return engine;
        } catch (Engine.Full full) {
            engine.close();
            throw doesNotFit(full);
        }
    }

    public static VitroException doesNotFit(Engine.Full full) {
        return VitroException.refused(Diagnostic.error("the initial terms do not fit: " + full.getMessage()));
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
                summary.census());
    }

    /** Searches start from terms in the order of their rows, so this lets the seed choose among possible results. */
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
