package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.caos.Stripes;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.engine.Population;
import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.LiveCells;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Device;
import dev.vitro.runtime.opencl.Queue;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Steps a grid that stays on OpenCL devices. Launches are queued ahead, and the host waits only for what it is asked to show. */
final class DeviceEngine implements Engine {
    /** Bounds the queue's length, and the numbers that order faults. */
    private static final int MOST_QUEUED = 2048;

    private static final Answers UNASKED = (probe, totals) -> false;

    private final Plan plan;
    private final CaosKernels kernels;
    private final List<Worker> workers;
    private final Blocks blocks;
    private final Halos halos;
    private final Probes probes;
    private final Staging staging;
    private final Optional<Agents> agents;

    private final Optional<Trial> trial;

    private Lens lens;
    private int fusedSteps;
    private int timestep;
    private int timesteps;
    private int parity;
    private int order;
    private int queued;

    private DeviceEngine(Plan plan, CaosKernels kernels, List<Worker> workers, Communicator ranks) {
        this.plan = plan;
        this.kernels = kernels;
        this.workers = workers;
        blocks = new Blocks(plan, workers, ranks);
        halos = new Halos(plan, blocks);
        probes = new Probes(plan, kernels.measures(), blocks);
        staging = new Staging(plan, blocks.own());
        agents = plan.dataflow().hasAgents() ? Optional.of(new Agents(plan, blocks)) : Optional.empty();
        timesteps = plan.dataflow().setup().timesteps();
        fusedSteps = plan.schedule().steps();
        trial = plan.isTunable()
                ? Optional.of(new Trial(fusedSteps, ranks, TrialCache.of(plan.device(), kernels.source())))
                : Optional.empty();
    }

    static Engine open(Plan plan, Placement.Devices placement, InitialState state, boolean fastMath) {
        CaosKernels kernels = CaosKernels.of(plan, fastMath);
        List<Queue> queues = new ArrayList<>();
        try {
            List<Worker> workers = new ArrayList<>();
            List<Device> devices = placement.devices();
            int held = Blocks.heldHere(plan.partition(), placement.ranks()).size();
            for (Device device : devices.subList(0, Math.min(devices.size(), held))) {
                Queue queue = new Queue(device);
                queues.add(queue);
                workers.add(new Worker(plan, queue, Builder.build(queue, kernels, plan, fastMath)));
            }
            DeviceEngine engine = new DeviceEngine(plan, kernels, workers, placement.ranks());
            engine.initialise(state);
            return engine;
        } catch (RuntimeException failure) {
            queues.forEach(Queue::close);
            throw failure;
        }
    }

    private void initialise(InitialState state) {
        Box grid = Box.whole(plan.dataflow().setup().extents());
        Stripes stripes = new Stripes(grid, held(grid), ranks());
        for (int number : plan.dataflow().loaders().keySet()) {
            Field field = plan.dataflow().fields().get(number);
            stripes.read(
                    state.fields().get(field),
                    field.type().bytes(),
                    cells -> staging.load(CaosKernels.loader(number), cells, moment()));
        }
        blocks.own().forEach(block -> block.initialise(moment()));
        if (agents.isPresent()) {
            agents.get().load(state.population());
            for (AgentPass init : AgentKernels.inits(plan)) {
                order++;
                agents.get().run(init, moment());
            }
        }
        halos.deepen(fusedSteps, parity);
        if (plan.shape().hasBoundary()) {
            blocks.own().forEach(Block::shareBoundary);
        }
        settle(UNASKED);
        timestep = state.timestep();
    }

    @Override
    public int timestep() {
        return timestep;
    }

    @Override
    public int stride() {
        return Math.max(1, fusedSteps);
    }

    @Override
    public void advance(int target, List<Probe> asked, BiConsumer<Probe, List<Value>> answers) {
        run(target, asked, (probe, totals) -> {
            answers.accept(probe, totals);
            return false;
        });
    }

    @Override
    public boolean looksAhead() {
        return plan.looksAhead();
    }

    @Override
    public void advanceUntil(int target, List<Probe> asked, Answers answers) {
        Moment start = moment();
        blocks.own().forEach(Block::keep);
        run(target, asked, answers).ifPresent(last -> {
            blocks.own().forEach(Block::restore);
            workers.forEach(Worker::forgetFaults);
            parity = start.parity();
            timestep = start.timestep();
            run(last.timestep(), List.of(), UNASKED);
        });
    }

    /** Stops soon after an answer has ended the run, and gives that probe. */
    private Optional<Probe> run(int target, List<Probe> asked, Answers answers) {
        int first = timestep;
        long started = System.nanoTime();
        int next = 0;
        while (next < asked.size() || timestep < target) {
            int end = launchEnd(target, asked, next);
            if (end == timestep) {
                probes.measure(asked.get(next++), agents, moment());
                order++;
            } else {
                int earliest = next;
                while (next < asked.size() && asked.get(next).timestep() < end) {
                    next++;
                }
                try {
                    step(end - timestep, asked.subList(earliest, next));
                } catch (VitroException tooManyAgents) {
                    // The earlier steps' observations, or their fault, come first. Other ranks would not join in.
                    if (ranks().size() == 1) {
                        settle(answers);
                    }
                    throw tooManyAgents;
                }
            }
            if (++queued == MOST_QUEUED || probes.isFull()) {
                Optional<Probe> last = settle(answers);
                if (last.isPresent()) {
                    return last;
                }
            }
        }
        Optional<Probe> last = settle(answers);
        if (trial.isPresent() && last.isEmpty()) {
            trial.get().note(timestep - first, System.nanoTime() - started);
            if (trial.get().steps() != fusedSteps) {
                fusedSteps = trial.get().steps();
                halos.deepen(fusedSteps, parity);
            }
        }
        return last;
    }

    /** How far one launch can step: up to the first probe that needs a kernel of its own. */
    private int launchEnd(int target, List<Probe> asked, int next) {
        int end = plan.passes().isEmpty() ? target : timestep + Math.min(stride(), target - timestep);
        for (int i = next; i < asked.size() && asked.get(i).timestep() < end; i++) {
            end = probes.isFused(asked.get(i)) ? end : asked.get(i).timestep();
        }
        return end;
    }

    private void step(int steps, List<Probe> fused) {
        if (plan.schedule().lockstep()) {
            probes.step(plan.passes().get(0), moment(), steps, fused).accept(0);
            parity ^= steps & 1;
        } else {
            launchPasses(steps, fused);
            parity ^= 1;
        }
        order += plan.passes().isEmpty() ? 0 : steps * CaosKernels.stagesPerStep(plan);
        timestep += steps;
    }

    private void launchPasses(int steps, List<Probe> fused) {
        for (int pass = 0; pass < plan.passes().size(); pass++) {
            Section section = plan.passes().get(pass).sections().get(0);
            agents.ifPresent(all -> all.step(section, moment()));
            halos.refresh(
                    pass,
                    parity,
                    section.meetsAgents()
                            ? Exchange.NO_LAUNCH
                            : probes.step(plan.passes().get(pass), moment(), steps, fused));
        }
    }

    /** Waits for the devices, answers the probes that came before any fault, and then reports that, unless one of them has ended the run. */
    private Optional<Probe> settle(Answers answers) {
        Optional<Worker.Failure> failure = earliestFailure();
        order = 0;
        queued = 0;
        long own = (long) failure.map(Worker.Failure::order).orElse(Worker.NO_FAULT) << Integer.SIZE | ranks().rank();
        long earliest = ranks().min(own);
        int failedAt = (int) (earliest >> Integer.SIZE);
        Optional<Probe> last = probes.answer(failedAt, answers);
        if (failedAt != Worker.NO_FAULT && last.isEmpty()) {
            // Rank 0 has the rows from before the fault by the time that it hears of it.
            ranks().barrier();
            if (own != earliest) {
                // The rank that has the fault never arrives: its failure ends this wait.
                ranks().barrier();
            }
            throw explained(failure.orElseThrow());
        }
        return last;
    }

    private Optional<Worker.Failure> earliestFailure() {
        workers.forEach(worker -> worker.queue().flush());
        Optional<Worker.Failure> failure = Optional.empty();
        for (Worker worker : workers) {
            Optional<Worker.Failure> own = worker.failure();
            failure = own.isPresent()
                            && (failure.isEmpty()
                                    || own.get().order() < failure.get().order())
                    ? own
                    : failure;
        }
        return failure;
    }

    private VitroException explained(Worker.Failure failure) {
        return kernels.faults().get(failure.fault()).at(plan.dataflow().setup(), failure.cell(), failure.timestep());
    }

    private Moment moment() {
        return new Moment(parity, timestep, timesteps, order);
    }

    @Override
    public void endHere() {
        timesteps = timestep;
    }

    @Override
    public void prepare(Observer.Snapshot snapshot) {
        for (Dataflow.Entry entry : plan.dataflow().entries()) {
            if (snapshot.entries().stream().anyMatch(own -> own == entry.entry())) {
                agents.ifPresent(all -> all.prepare(entry.flow(), moment()));
            }
        }
    }

    @Override
    public void read(Observer.Entry entry, Box box, ByteBuffer into) {
        List<Dataflow.Entry> entries = plan.dataflow().entries();
        int number = 0;
        while (entries.get(number).entry() != entry) {
            number++;
        }
        Flow flow = entries.get(number).flow();
        agents.ifPresent(all -> all.prepare(flow, moment()));
        staging.read(CaosKernels.entry(number), box, entry.value().type().bytes(), into, moment());
        if (!flow.checks().isEmpty()) {
            Optional<Worker.Failure> failure = earliestFailure();
            if (failure.isPresent()) {
                throw explained(failure.get());
            }
        }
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
    public LiveCells cells(int field) {
        lens = lens == null ? new Lens(plan) : lens;
        return new StoredCells(plan, blocks.own(), lens, field, parity, () -> halos.deepen(fusedSteps, parity));
    }

    @Override
    public AgentRecords list(Observer.Roster roster) {
        AgentRecords records = agents.orElseThrow().list(roster, moment());
        settle(UNASKED);
        return records;
    }

    @Override
    public AgentMarks marks() {
        return agents.isEmpty() ? AgentMarks.NONE : region -> agents.get().marks(region, moment());
    }

    @Override
    public Population population() {
        return agents.map(Agents::population).orElse(Population.NONE);
    }

    @Override
    public Description description() {
        String devices = workers.stream()
                .map(worker -> worker.queue().device().info().name())
                .distinct()
                .collect(Collectors.joining(", "));
        return new Description(
                devices,
                plan.schedule() + (blocks.overlappedAxes().isEmpty() ? "" : ",overlap") + " (" + plan.reason()
                        + trial.map(Trial::verdict).orElse("") + ")",
                plan.partition().count());
    }

    @Override
    public void close() {
        workers.forEach(Worker::close);
    }
}
