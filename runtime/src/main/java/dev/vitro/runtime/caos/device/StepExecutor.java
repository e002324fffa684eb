package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.plan.Overlap;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Step;
import dev.vitro.kernels.caos.plan.StepPlan;
import dev.vitro.runtime.caos.Stripes;
import dev.vitro.runtime.caos.agents.DeviceAgents;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.HaloExchange;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.blocks.Staging;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.sequential.SequentialSections;
import dev.vitro.runtime.opencl.Buffer;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Queues the steps of a {@link StepPlan} on this rank's blocks, and keeps track of the state that they lead to. */
final class StepExecutor implements Step.Visitor {
    private static final int FEWEST_REPEATED = 24;

    private final Plan plan;
    private final StepPlan steps;
    private final GridBlocks blocks;
    private final Staging staging;
    private final ReductionQueue reductions;
    private final DeviceGlobals globals;
    private final Optional<DeviceAgents> agents;
    private final SequentialSections sequential;
    private final Optional<SparseStepping> sparse;

    /** For each exchange, by parity; made on first use. */
    private final List<Map<Step.Exchange, HaloExchange>> exchanges =
            List.of(new IdentityHashMap<>(), new IdentityHashMap<>());

    private final Map<Flow, List<Step>> preparations = new IdentityHashMap<>();

    private LaunchState state;
    private LaunchState saved;
    private List<Value> savedGlobals;
    private boolean runsAhead;

    /** The most time steps in a launch, for which the halos are filled. */
    private int stride;

    /** What the steps in progress load, how many time steps they make, and the probes that they reduce. */
    private InitialState initial = InitialState.FROM_INITS;

    private int made;
    private List<Engine.Probe> probes;

    StepExecutor(
            Plan plan,
            GridBlocks blocks,
            Staging staging,
            ReductionQueue reductions,
            DeviceGlobals globals,
            Optional<DeviceAgents> agents) {
        this.globals = globals;
        this.plan = plan;
        this.blocks = blocks;
        this.staging = staging;
        this.reductions = reductions;
        this.agents = agents;
        steps = new StepPlan(plan);
        sequential = new SequentialSections(plan, blocks, agents);
        sparse = plan.quietTiles().map(quiet -> new SparseStepping(plan, blocks));
        stride = plan.schedule().steps();
        state = new LaunchState(0, 0, plan.dataflow().setup().timesteps(), 0, 0);
    }

    LaunchState state() {
        return state;
    }

    /** Whether the state is small enough to {@link #save}. */
    boolean canSave() {
        return agents.isEmpty()
                || agents.get().canSave(plan.largestCopy() - blocks.own().get(0).savedBytes());
    }

    /** Copies the present state. */
    void save() {
        saved = state;
        savedGlobals = globals.read();
        blocks.own().forEach(block -> block.save(state.parity()));
        agents.ifPresent(DeviceAgents::save);
    }

    /** Has the host queue sections without waiting to see that their children fit, or wait again. The state must have been saved. */
    void setRunsAhead(boolean ahead) {
        runsAhead = ahead;
        sequential.beginBatch(ahead);
        if (ahead) {
            agents.orElseThrow().keepHeadroom();
        }
    }

    /** Goes back to the state that was saved, and says whether any agents that did not fit now will. */
    boolean restore() {
        blocks.own().forEach(block -> block.restore(saved.parity()));
        sparse.ifPresent(SparseStepping::forget);
        globals.write(savedGlobals);
        state = saved;
        return agents.isEmpty() || agents.get().restore();
    }

    /** For a caller that has shortened the run, or collected the faults. */
    void setState(LaunchState other) {
        state = other;
    }

    int stride() {
        return stride;
    }

    SequentialSections sequential() {
        return sequential;
    }

    Optional<SparseStepping> sparse() {
        return sparse;
    }

    /** Makes the first state. Inits run at time step 0, even in a resumed run. */
    void start(InitialState from) {
        initial = from;
        globals.write(from.firstGlobals(plan.dataflow().setup()));
        run(steps.start());
        initial = InitialState.FROM_INITS;
        closeExchanges();
        state = new LaunchState(
                0,
                from.timestep(),
                state.timesteps(),
                state.order(),
                plan.dataflow().setup().streamOffset());
    }

    /** Makes no more time steps than the stride, and reduces on the way these probes, which are of fused observers. */
    void advance(int timesteps, List<Engine.Probe> fused) {
        made = timesteps;
        probes = fused;
        run(steps.timestep());
        state = after(timesteps);
    }

    /** Makes some of these time steps, if they are enough for a chain to repeat, and says how many. */
    int repeat(int timesteps) {
        if (!plan.agents().isChained() || timesteps < FEWEST_REPEATED) {
            return 0;
        }
        int first = state.timestep();
        // Two time steps bring every plane and table back to the same copy. The first finds other bins current than the
        // rest.
        Runnable round = () -> {
            advance(1, List.of());
            advance(1, List.of());
        };
        round.run();
        int more = 2 * agents.orElseThrow().repeat(round, timesteps / 2 - 1);
        for (int skipped = 0; skipped < more; skipped++) {
            state = after(1);
        }
        return state.timestep() - first;
    }

    private LaunchState after(int timesteps) {
        int stages = steps.timestep().isEmpty() ? 0 : timesteps * CaosKernels.stagesPerStep(plan);
        return new LaunchState(
                state.parity() ^ plan.schedule().rounds(timesteps) & 1,
                state.timestep() + timesteps,
                state.timesteps(),
                state.order() + stages,
                state.streamOffset());
    }

    /** Queues a probe of the present state. */
    void measure(Engine.Probe probe) {
        probes = List.of(probe);
        run(steps.reduction(reductions.numberOf(probe)));
        state = state.withOrder(state.order() + 1);
    }

    /** Collective: brings up to date the bins that a flow reads. */
    void prepare(Flow flow) {
        run(preparations.computeIfAbsent(flow, steps::before));
    }

    /** Fills every halo for launches of this many time steps, and keeps to that depth from now on. */
    void refill(int newStride) {
        closeExchanges();
        stride = newStride;
        sparse.ifPresent(SparseStepping::forget);
        run(steps.refill());
        closeExchanges();
    }

    private void run(List<Step> some) {
        for (Step step : some) {
            step.accept(this);
        }
    }

    @Override
    public void load(Step.Load step) {
        Box grid = Box.whole(plan.dataflow().setup().extents());
        new Stripes(grid, blocks.boxesByRank(grid), blocks.ranks())
                .read(
                        initial.fields().get(step.field()),
                        step.field().type().bytes(),
                        cells -> staging.load(CaosKernels.loader(step.number()), cells, state));
    }

    @Override
    public void initialise(Step.Initialise step) {
        beginInit();
        blocks.own().forEach(block -> block.initialise(step.kernel(), state));
    }

    @Override
    public void loadAgents() {
        agents.orElseThrow().load(initial.population());
    }

    @Override
    public void copyBoundary() {
        blocks.own().forEach(GridBlock::copyBoundary);
    }

    @Override
    public void clearScratch() {
        for (GridBlock block : blocks.own()) {
            Buffer scratch = block.workspace().scratch();
            scratch.fill(0, scratch.bytes(), 0);
        }
    }

    @Override
    public void launch(Step.Launch step) {
        launch(step.kernel());
    }

    private void launch(String kernel) {
        ReductionQueue.Slots slots = reductions.queueFused(probes, state, made);
        for (int block = 0; block < blocks.own().size(); block++) {
            launch(kernel, block, blocks.own().get(block).whole(), slots, false);
        }
    }

    @Override
    public void exchange(Step.Exchange step) {
        halos(step).run();
    }

    @Override
    public void overlapped(Step.Overlapped step) {
        ReductionQueue.Slots slots = reductions.queueFused(probes, state, made);
        halos(step.exchange()).overlap(share -> {
            for (int block = 0; block < blocks.own().size(); block++) {
                List<Overlap.Part> parts = blocks.own().get(block).share(share);
                for (int part = 0; part < parts.size(); part++) {
                    launch(step.launch().kernel(), block, parts.get(part), slots, share > 0 || part > 0);
                }
            }
        });
    }

    @Override
    public void surveyed(Step.Surveyed step) {
        sparse.orElseThrow().advance(state, after(made), () -> run(step.dense()));
    }

    @Override
    public void reduce(Step.Reduce step) {
        reductions.queue(probes.get(0), state, block -> reduce(step, block));
    }

    /** Gives the number of the launch's groups. */
    private int reduce(Step.Reduce step, int number) {
        String kernel = CaosKernels.measure(step.number());
        Optional<Symbol.Kind> kind = step.measure().observer().kind();
        if (sparse.isPresent() && sparse.get().keeps(step.measure())) {
            return sparse.get().reduce(number, step, state);
        }
        GridBlock block = blocks.own().get(number);
        return kind.isPresent()
                ? agents.orElseThrow().measure(number, kernel, kind.get(), state)
                : block.visit(kernel, block.box(), block.workspace().scratch(), state);
    }

    @Override
    public void feedBack(Step.FeedBack step) {
        if (step.reduce().measure().section() < 0) {
            beginInit();
        }
        globals.feedBack(step, block -> reduce(step.reduce(), block));
    }

    @Override
    public void assignGlobals(Step.AssignGlobals step) {
        if (step.isInit()) {
            beginInit();
        }
        globals.assign(step.kernel(), state);
    }

    @Override
    public void findCutoff(Step.FindCutoff step) {
        globals.findCutoff(step, () -> feedBack(step.count()));
    }

    /** Each init is a stage of its own in the order of faults. */
    private void beginInit() {
        state = state.withOrder(state.order() + 1);
    }

    @Override
    public void runAgents(Step.RunAgents step) {
        if (step.pass().isInit()) {
            beginInit();
        }
        agents.orElseThrow().run(step, !runsAhead, state);
    }

    @Override
    public void runSequential(Step.RunSequential step) {
        sequential.run(step.number(), state);
    }

    @Override
    public void numberChildren(Step.NumberChildren step) {
        agents.orElseThrow().numberChildren(step);
    }

    @Override
    public void migrate(Step.Migrate step) {
        agents.orElseThrow().migrate(step);
    }

    @Override
    public void settleClaims(Step.SettleClaims step) {
        agents.orElseThrow().settleClaims(step, state);
    }

    @Override
    public void listGifts(Step.ListGifts step) {
        agents.orElseThrow().listGifts(step, !runsAhead, state);
    }

    @Override
    public void addGifts(Step.AddGifts step) {
        agents.orElseThrow().addGifts(step, state);
    }

    @Override
    public void claimAny(Step.ClaimAny step) {
        agents.orElseThrow().claimAny(step, state);
    }

    @Override
    public void regroup(Step.Regroup step) {
        agents.orElseThrow().regroup(step, state);
    }

    @Override
    public void exchangeGhosts(Step.ExchangeGhosts step) {
        agents.orElseThrow().exchangeGhosts(step);
    }

    @Override
    public void fillBin(Step.FillBin step) {
        agents.orElseThrow().fill(step, state);
    }

    private void launch(String kernel, int block, Overlap.Part part, ReductionQueue.Slots slots, boolean adds) {
        int groups = blocks.own().get(block).advance(kernel, part, state, made, slots.asked());
        reductions.finish(block, groups, slots, adds);
    }

    private HaloExchange halos(Step.Exchange step) {
        return exchanges
                .get(state.parity())
                .computeIfAbsent(step, same -> new HaloExchange(plan, blocks, step, state.parity(), stride));
    }

    private void closeExchanges() {
        for (Map<Step.Exchange, HaloExchange> open : exchanges) {
            open.values().forEach(HaloExchange::close);
            open.clear();
        }
    }
}
