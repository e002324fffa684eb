package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.GlobalUpdate;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.DirectTiles;
import dev.vitro.kernels.caos.plan.FusedTiles;
import dev.vitro.kernels.caos.plan.Lockstep;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Schedule;
import dev.vitro.kernels.caos.plan.Step;
import dev.vitro.kernels.caos.plan.StepPlan;
import dev.vitro.kernels.caos.plan.Sweep;
import dev.vitro.kernels.caos.plan.Wavefront;
import dev.vitro.kernels.ir.Signature;
import dev.vitro.kernels.ir.Variable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;

/**
 * A program's OpenCL, and what its host needs in order to launch it and read the results.
 *
 * @param cells the parameters of the generated kernels that meet no agents; {@link Variables} has them
 * @param agents those of the others
 * @param requests for each fused observer, the parameter whose bits say at which of a launch's steps it is asked for
 * @param tables the dataflow's slots, and then those that do not fit constant memory
 * @param faults by the numbers that kernels report
 */
public record CaosKernels(
        String source,
        Signature cells,
        Signature agents,
        List<Variable> requests,
        ByteBuffer tables,
        List<Fault> faults) {

    /** The position of a fault that belongs to no cell. */
    public static final int NO_CELL = Integer.MIN_VALUE;

    public static final String EXCHANGE = "vitro_exchange";
    public static final String FINISH = "vitro_finish";
    public static final String SAMPLE = "vitro_sample";

    public static CaosKernels of(Plan plan, boolean fastMath) {
        Dataflow dataflow = plan.dataflow();
        Library library = new Library(plan, fastMath);
        GridFrame frame = new GridFrame(library);
        Totals.define(library);
        for (Step.Launch launch : plan.launches()) {
            plan.schedule()
                    .accept(new Behaviours(frame, launch, launch.passes().get(0)))
                    .run();
        }
        plan.quietTiles().ifPresent(quiet -> new SparseKernels(frame, quiet).write());
        CellKernels cells = new CellKernels(frame);
        cells.init(StepPlan.INIT, dataflow.init());
        for (int i = 0; i < dataflow.laterInits().size(); i++) {
            Section init = dataflow.laterInits().get(i);
            if (init.isScheduled()) {
                cells.init(Pass.kernel(true, i), init);
            }
            writeIfGlobal(frame, init, Pass.kernel(true, i), -1);
        }
        for (int i = 0; i < dataflow.behaviours().size() && !plan.schedule().runsGlobals(dataflow); i++) {
            writeIfGlobal(frame, dataflow.behaviours().get(i), Pass.kernel(false, i), i);
        }
        dataflow.loaders().forEach(cells::load);
        for (int i = 0; i < plan.measures().size(); i++) {
            boolean isInLaunch =
                    plan.measures().get(i).section() >= 0 && plan.schedule().runsGlobals(dataflow);
            if (plan.measures().get(i).observer().kind().isEmpty() && !isInLaunch) {
                cells.measure(i, plan.measures().get(i));
            }
        }
        for (int i = 0; i < dataflow.entries().size(); i++) {
            Observer.Entry entry = dataflow.entries().get(i).entry();
            cells.entry(
                    "A snapshot's entry: " + entry.name(),
                    entry(i),
                    entry.value().type(),
                    dataflow.entries().get(i).flow());
        }
        for (Measure measure : plan.measures()) {
            if (measure.observer() instanceof Observer.Series series
                    && series.grouping().isPresent()
                    && series.grouping().get().members() instanceof Observer.Snapshot members) {
                new GroupKernels(frame, series.grouping().get(), members).write();
            }
        }
        AgentFrame agents = new AgentFrame(frame);
        if (dataflow.interacts()) {
            new AgentKernels(agents).write();
        }
        return new CaosKernels(
                library.source(),
                frame.signature,
                agents.signature,
                frame.requests,
                library.largeTables(),
                library.faults());
    }

    private static void writeIfGlobal(GridFrame frame, Section section, String name, int number) {
        if (section.global().orElse(null) instanceof GlobalUpdate.Assignment update) {
            new GlobalCode(frame, section.flow(), update).kernel(name, number);
        }
    }

    /** The same kernels with the arguments of another run, whose dataflow has the same structure. */
    public CaosKernels forRun(Dataflow dataflow) {
        ByteBuffer head = Uniforms.contents(dataflow).flip();
        ByteBuffer all =
                ByteBuffer.allocate(tables.remaining()).put(tables.duplicate()).put(0, head, 0, head.limit());
        return new CaosKernels(source, cells, agents, requests, all.flip(), faults);
    }

    /** What writes a launch's kernel under each schedule. */
    private record Behaviours(GridFrame frame, Step.Launch launch, Pass pass) implements Schedule.Visitor<Runnable> {
        @Override
        public Runnable sweep(Sweep schedule) {
            return new SweepKernel(frame, pass, Optional.empty())::write;
        }

        @Override
        public Runnable wavefront(Wavefront schedule) {
            return new SweepKernel(frame, pass, Optional.of(frame.plan.rings(pass)))::write;
        }

        @Override
        public Runnable lockstep(Lockstep schedule) {
            return new LockstepKernel(frame, launch)::write;
        }

        @Override
        public Runnable directTiles(DirectTiles schedule) {
            return new TileKernel(frame, pass)::writeDirect;
        }

        @Override
        public Runnable fusedTiles(FusedTiles schedule) {
            return new TileKernel(frame, pass)::writeFused;
        }
    }

    public static String loader(int field) {
        return "vitro_load_" + field;
    }

    public static String measure(int number) {
        return "vitro_observe_" + number;
    }

    public static String keptMeasure(int number) {
        return "vitro_observe_kept_" + number;
    }

    public static String entry(int number) {
        return "vitro_snapshot_" + number;
    }

    /** What the driver's messages call a linked file. */
    public static String linkedName(int number) {
        return "linked_file_" + number;
    }

    /** A time step's observers and then each of its sections are the stages by which faults are ordered. */
    public static int stagesPerStep(Plan plan) {
        return plan.dataflow().behaviours().size() + 1;
    }

    /**
     * The fault buffer is ints: the earliest failed stage, then this many records, the stage's being the one at its
     * remainder. A record is the fault's number, the time step and the cell.
     */
    public static int faultRecords(Plan plan) {
        return Math.max(1, plan.schedule().fusedSteps()) * stagesPerStep(plan);
    }
}
