package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.plan.Pass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import java.util.List;

/**
 * A program's OpenCL, and what its host needs in order to read the results.
 *
 * @param faults by the numbers that kernels report
 * @param measures by the numbers of their kernels, which is also the order of their totals; the fused ones are first
 */
public record CaosKernels(String source, List<Fault> faults, List<Measure> measures) {
    public static final String INIT = "vitro_init";
    public static final String EXCHANGE = "vitro_exchange";
    public static final String FINISH = "vitro_finish";

    public static CaosKernels of(Plan plan, boolean fastMath) {
        Dataflow dataflow = plan.dataflow();
        Library library = new Library(plan);
        Frame frame = new Frame(library, new Code());
        LinkedFunctions.declare(frame.code(), dataflow.setup().program());
        frame.defineMacros();
        if (plan.schedule().lockstep()) {
            new LockstepKernel(frame).write();
        }
        for (Pass pass : plan.schedule().lockstep() ? List.<Pass>of() : plan.passes()) {
            if (pass.sections().get(0).meetsAgents()) {
                continue;
            }
            if (plan.schedule().isGpu()) {
                new TileKernel(frame, pass).write();
            } else {
                new SweepKernel(frame, pass).write();
            }
        }
        CellKernels cells = new CellKernels(frame);
        cells.init();
        dataflow.loaders().forEach(cells::load);
        for (int i = 0; i < library.measures().size(); i++) {
            if (library.measures().get(i).observer().kind().isEmpty()) {
                cells.measure(i, library.measures().get(i));
            }
        }
        for (int i = 0; i < dataflow.entries().size(); i++) {
            cells.entry(i, dataflow.entries().get(i));
        }
        if (dataflow.hasAgents()) {
            AgentKernels.write(frame);
        }
        String source = heading(plan) + library.source(fastMath) + frame.code();
        return new CaosKernels(
                LinkedFunctions.appendedTo(source, dataflow.setup().program()), library.faults(), library.measures());
    }

    public static String loader(int field) {
        return "vitro_load_" + field;
    }

    public static String measure(int number) {
        return "vitro_observe_" + number;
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
        return (plan.schedule().isFused() ? plan.schedule().steps() : 1) * stagesPerStep(plan);
    }

    private static String heading(Plan plan) {
        Code code = new Code()
                .line("// Schedule " + plan.schedule() + " (" + plan.reason() + "), in tiles of "
                        + plan.schedule().tile() + " cells.");
        Dataflow dataflow = plan.dataflow();
        for (int field = 0; field < dataflow.fields().size(); field++) {
            Field own = dataflow.fields().get(field);
            List<Plane> planes = plan.layout().planesOf(field);
            String storage = planes.isEmpty()
                    ? "not stored"
                    : plan.schedule().representation() == Representation.PLANES
                            ? "bit planes: " + planes.size()
                            : "as " + planes.get(0).element().of(1);
            code.line("// " + Code.safe(own.toString()) + ": "
                    + (own.type().isReal() ? "" : dataflow.ranges().get(field) + ", ") + storage);
        }
        return code.toString();
    }
}
