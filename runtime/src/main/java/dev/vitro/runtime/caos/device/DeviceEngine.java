package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.emit.Census;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.agents.DeviceAgents;
import dev.vitro.runtime.caos.blocks.Downsampler;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.blocks.Staging;
import dev.vitro.runtime.caos.blocks.StoredCells;
import dev.vitro.runtime.caos.blocks.Workspace;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.CellBytes;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.engine.Population;
import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.HostMemory;
import dev.vitro.runtime.opencl.Queue;
import dev.vitro.runtime.opencl.UserCaches;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Steps a grid that stays on OpenCL devices. Launches are queued ahead, and the host waits only for what it is asked to show. */
final class DeviceEngine implements Engine {
    /** Bounds the queue's length, and the numbers that order faults. */
    private static final int MOST_QUEUED = 2048;

    /** Waiting for the births of fewer time steps costs less than a copy of the state. */
    private static final int FEWEST_AHEAD = 8;

    private static final Answers UNASKED = (probe, totals) -> false;

    private final BuiltProgram program;
    private final Plan plan;
    private final GridBlocks blocks;
    private final DeviceGlobals globals;
    private final ReductionQueue reductions;
    private final DeviceGroups groups;
    private final Staging staging;
    private final Optional<DeviceAgents> agents;
    private final StepExecutor executor;
    private final Optional<FusionTuner> tuner;
    private final HostMemory forFields = new HostMemory();
    private Downsampler downsampler;
    private long nanosecondsRun;

    private DeviceEngine(BuiltProgram program) {
        this.program = program;
        plan = program.plan();
        blocks = new GridBlocks(plan, program.workspaces(), program.ranks());
        globals = new DeviceGlobals(plan, blocks);
        reductions = new ReductionQueue(plan, blocks, globals);
        groups = new DeviceGroups(plan, blocks.own());
        staging = new Staging(plan, blocks.own());
        agents = plan.dataflow().hasAgents() ? Optional.of(new DeviceAgents(plan, blocks)) : Optional.empty();
        executor = new StepExecutor(plan, blocks, staging, reductions, globals, agents);
        TuningCache cache = new TuningCache(() -> UserCaches.entry("fusion", plan.device() + program.source()));
        tuner = plan.isTunable() ? Optional.of(new FusionTuner(executor.stride(), ranks(), cache)) : Optional.empty();
    }

    /** Takes over the program. */
    static Engine open(BuiltProgram program, InitialState state) {
        try {
            DeviceEngine engine = new DeviceEngine(program);
            engine.executor.start(state);
            engine.collect(UNASKED);
            return engine;
        } catch (RuntimeException failure) {
            program.close();
            throw failure;
        }
    }

    @Override
    public void sendNotesTo(Consumer<String> notes) {
        executor.sequential().sendNotesTo(notes);
    }

    @Override
    public int timestep() {
        return executor.state().timestep();
    }

    @Override
    public int stride() {
        return executor.stride();
    }

    @Override
    public void advance(int target, List<Probe> asked, BiConsumer<Probe, List<Value>> answers) {
        run(target, asked, false, (probe, totals) -> {
            answers.accept(probe, totals);
            return false;
        });
    }

    @Override
    public boolean looksAhead() {
        return plan.looksAhead() && executor.canSave();
    }

    @Override
    public void advanceUntil(int target, List<Probe> asked, Answers answers) {
        run(target, asked, true, answers).ifPresent(last -> {
            undo();
            run(last.timestep(), List.of(), false, UNASKED);
        });
    }

    /**
     * Stops soon after an answer has ended the run, and gives that probe.
     *
     * @param mayEnd whether a state from before that probe must then have been saved
     */
    private Optional<Probe> run(int target, List<Probe> asked, boolean mayEnd, Answers answers) {
        int first = timestep();
        long started = System.nanoTime();
        long sparseBefore = sparseLaunches();
        boolean mayRunAhead = agents.filter(DeviceAgents::mayRunAhead).isPresent();
        int next = 0;
        do {
            boolean runsAhead = mayRunAhead && target - timestep() >= FEWEST_AHEAD && executor.canSave();
            if (runsAhead || mayEnd) {
                executor.save();
            }
            executor.setRunsAhead(runsAhead);
            int queued;
            try {
                queued = queue(target, asked, next);
            } catch (VitroException tooManyAgents) {
                // The earlier steps' observations, or their fault, come first. Other ranks would not join in.
                Optional<Probe> last = ranks().size() == 1 ? collect(answers) : Optional.empty();
                return Optional.of(last.orElseThrow(() -> tooManyAgents));
            }
            if (runsAhead && agents.get().hasOverflowed()) {
                mayRunAhead = undo();
                continue;
            }
            next = queued;
            Optional<Probe> last = collect(answers);
            if (last.isPresent()) {
                return last;
            }
        } while (next < asked.size() || timestep() < target);
        if (sparseLaunches() == sparseBefore) {
            tune(timestep() - first, System.nanoTime() - started);
        }
        return Optional.empty();
    }

    /** Queues time steps and the probes from {@code first} on until the host must look, and gives the next probe. */
    private int queue(int target, List<Probe> asked, int first) {
        int next = first;
        for (int queued = 0; queued < MOST_QUEUED && !reductions.isFull(); queued++) {
            if (next == asked.size() && timestep() >= target) {
                break;
            }
            int unobserved = (next < asked.size() ? asked.get(next).timestep() : target) - timestep();
            int repeated = executor.repeat(Math.min(unobserved, MOST_QUEUED));
            if (repeated > 0) {
                queued += repeated;
                continue;
            }
            int end = launchEnd(target, asked, next);
            if (end == timestep()) {
                executor.measure(asked.get(next++));
            } else {
                int earliest = next;
                while (next < asked.size() && asked.get(next).timestep() < end) {
                    next++;
                }
                executor.advance(end - timestep(), asked.subList(earliest, next));
            }
        }
        return next;
    }

    /** Goes back to the state that was saved, and says whether any agents that did not fit now will. */
    private boolean undo() {
        reductions.discard();
        program.workspaces().forEach(Workspace::forgetFaults);
        return executor.restore();
    }

    /** How far one launch can step: up to the first probe that needs a kernel of its own. */
    private int launchEnd(int target, List<Probe> asked, int next) {
        Optional<SparseStepping> sparse = executor.sparse();
        // A launch that leaves cells out cannot total them.
        boolean reduces = sparse.filter(SparseStepping::isSparse).isEmpty();
        int end = plan.dataflow().behaviours().isEmpty() || !reduces
                ? target
                : timestep() + Math.min(stride(), target - timestep());
        for (int i = next; i < asked.size() && asked.get(i).timestep() < end; i++) {
            end = reduces && reductions.isFused(asked.get(i))
                    ? end
                    : asked.get(i).timestep();
        }
        return sparse.isEmpty() ? end : timestep() + sparse.get().steps(end - timestep(), stride(), executor.state());
    }

    private long sparseLaunches() {
        return executor.sparse().map(SparseStepping::launches).orElse(0L);
    }

    /** Learns from the time that a batch took. The devices are idle. */
    private void tune(int made, long nanoseconds) {
        if (tuner.isPresent()) {
            tuner.get().note(made, nanoseconds);
            if (tuner.get().steps() != executor.stride()) {
                executor.refill(tuner.get().steps());
            }
        }
        boolean wasShort = nanosecondsRun < Calibration.LONG_RUN;
        nanosecondsRun += nanoseconds;
        if (wasShort && nanosecondsRun >= Calibration.LONG_RUN && ranks().size() == 1) {
            Calibration.ensure(plan, program.workspaces().get(0).queue());
        }
    }

    /** Waits for the devices, answers the probes that came before any fault, and then reports that, unless one of them has ended the run. */
    private Optional<Probe> collect(Answers answers) {
        Optional<Workspace.Failure> failure = program.earliestFailure();
        executor.setState(executor.state().withOrder(0));
        long own = (long) failure.map(Workspace.Failure::order).orElse(Workspace.NO_FAULT) << Integer.SIZE
                | ranks().rank();
        long earliest = ranks().min(own);
        int failedAt = (int) (earliest >> Integer.SIZE);
        Optional<Probe> last = reductions.answer(failedAt, answers);
        if (failedAt != Workspace.NO_FAULT && last.isEmpty()) {
            // Rank 0 has the rows from before the fault by the time that it hears of it.
            ranks().barrier();
            if (own != earliest) {
                // The rank that has the fault never arrives: its failure ends this wait.
                ranks().barrier();
            }
            throw program.explained(failure.orElseThrow());
        }
        return last;
    }

    @Override
    public List<Value> globals() {
        return globals.read();
    }

    @Override
    public void endHere() {
        LaunchState now = executor.state();
        executor.setState(
                new LaunchState(now.parity(), now.timestep(), now.timestep(), now.order(), now.streamOffset()));
    }

    @Override
    public void prepare(Observer.Snapshot snapshot) {
        snapshot.entries()
                .forEach(entry -> executor.prepare(plan.dataflow()
                        .entries()
                        .get(plan.dataflow().numberOf(entry))
                        .flow()));
    }

    @Override
    public void read(Observer.Entry entry, Box box, ByteBuffer into) {
        int number = plan.dataflow().numberOf(entry);
        Flow flow = plan.dataflow().entries().get(number).flow();
        executor.prepare(flow);
        staging.read(CaosKernels.entry(number), box, entry.value().type().bytes(), into, executor.state());
        if (!flow.checks().isEmpty()) {
            reportFault();
        }
    }

    @Override
    public Optional<List<Group>> group(Observer.Grouping grouping, Observer.Snapshot members) {
        Optional<List<Group>> found = groups.of(grouping, members, executor.state());
        reportFault();
        return found;
    }

    private void reportFault() {
        Optional<Workspace.Failure> failure = program.earliestFailure();
        if (failure.isPresent()) {
            throw program.explained(failure.get());
        }
    }

    @Override
    public void readField(int field, Box box, ByteBuffer into) {
        cells(field).read(CellBytes.padded(box), into);
    }

    @Override
    public Communicator ranks() {
        return blocks.ranks();
    }

    @Override
    public List<List<Box>> held(Box grid) {
        return blocks.boxesByRank(grid);
    }

    @Override
    public Optional<Range> planned(int field) {
        return Optional.of(plan.dataflow().ranges().get(field));
    }

    @Override
    public StoredCells cells(int field) {
        downsampler = downsampler == null ? new Downsampler(plan) : downsampler;
        return new StoredCells(
                plan,
                blocks.own(),
                downsampler,
                forFields,
                field,
                executor.state().parity(),
                () -> executor.refill(executor.stride()));
    }

    @Override
    public AgentRecords list(Observer.Roster roster) {
        List<Dataflow.Listing> listings = plan.dataflow().listings();
        int number = 0;
        while (listings.get(number).roster() != roster) {
            number++;
        }
        executor.prepare(listings.get(number).flow());
        AgentRecords records = agents.orElseThrow().list(number, executor.state());
        collect(UNASKED);
        return records;
    }

    @Override
    public AgentMarks marks() {
        return agents.isEmpty() ? AgentMarks.NONE : region -> agents.get().marks(region, executor.state());
    }

    @Override
    public Census census() {
        return agents.isEmpty() ? Engine.super.census() : agents.get().census();
    }

    @Override
    public Population population() {
        return agents.map(DeviceAgents::population).orElse(Population.NONE);
    }

    @Override
    public Description description() {
        String devices = program.workspaces().stream()
                .map(workspace -> workspace.queue().device().info().name())
                .distinct()
                .collect(Collectors.joining(", "));
        return new Description(
                devices,
                plan.schedule() + (plan.overlap().axes().isEmpty() ? "" : ",overlap") + " (" + plan.reason()
                        + tuner.map(FusionTuner::verdict).orElse("")
                        + (sparseLaunches() > 0 ? "; " + sparseLaunches() + " launches left out quiet tiles" : "")
                        + ")",
                plan.partition().count());
    }

    @Override
    public Effort effort() {
        List<Queue> queues = program.workspaces().stream().map(Workspace::queue).toList();
        return new Effort(
                queues.stream().mapToLong(Queue::launches).sum(),
                queues.stream().mapToLong(Queue::waits).sum());
    }

    @Override
    public void close() {
        program.close();
    }
}
