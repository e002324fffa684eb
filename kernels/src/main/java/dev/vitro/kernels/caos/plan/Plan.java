package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.circuit.Instructions;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** All that is decided about a run before its kernels are written: schedule, blocks, storage and launches. */
public final class Plan {
    /** Reductions inside fused steps keep a total for each step in private memory. */
    private static final int MOST_FUSED_TOTALS = 16;

    private final Dataflow dataflow;
    private final DeviceInfo device;
    private final Partition partition;
    private final Circuits circuits;
    private final Schedule schedule;
    private final String reason;
    private final boolean stepsAreFixed;
    private final boolean looksAhead;
    private final List<Pass> passes;
    private final List<Integer> boundary;
    private final Binning binning;
    private final Layout layout;
    private final Overlap overlap;
    private final List<Measure> fusedMeasures = new ArrayList<>();

    /** Throws {@link ArithmeticException} for a block of more bytes than a {@code long} counts. */
    public Plan(Dataflow dataflow, DeviceInfo device, Preference preference, Partition partition) {
        this.dataflow = dataflow;
        this.device = device;
        this.partition = partition;
        boundary = dataflow.reach();
        Optional<Circuits> logic = preference.representation().equals(Optional.of(Representation.ARRAYS))
                        || dataflow.hasAgents()
                ? Optional.empty()
                : Circuits.of(dataflow, Instructions.of(preference.style().orElse(device.kind())));
        if (logic.isEmpty() && preference.representation().equals(Optional.of(Representation.PLANES))) {
            throw VitroException.refused(
                    Diagnostic.error("bit planes cannot run this program")
                            .withHelp(
                                    "they need attributes and arithmetic that are integers of small ranges, and no agents; leave `planes` out of --schedule"));
        }
        List<Scheduler.Estimate> estimates = new ArrayList<>();
        for (Representation option : Representation.values()) {
            if ((option == Representation.ARRAYS || logic.isPresent())
                    && preference.representation().orElse(option) == option) {
                estimates.add(new Scheduler(ScheduleProblem.of(
                                dataflow,
                                device,
                                preference,
                                partition.largest(),
                                option,
                                logic.orElse(Circuits.none())))
                        .best());
            }
        }
        estimates.sort(Comparator.comparingDouble(Scheduler.Estimate::nanoseconds));
        schedule = estimates.get(0).schedule();
        reason = reason(estimates, preference);
        stepsAreFixed = preference.steps().isPresent();
        circuits = schedule.representation() == Representation.PLANES ? logic.orElseThrow() : Circuits.none();
        passes = Pass.of(dataflow.behaviours(), schedule.isFused());
        List<Integer> halo = IntStream.range(0, boundary.size())
                .mapToObj(axis -> halo(axis, schedule.steps()))
                .toList();
        int vector = schedule.representation() == Representation.PLANES ? words() : Layout.LANES;
        binning = new Binning(
                dataflow, !schedule.isGpu() && device.computeUnits() <= Binning.MOST_SLICES, partition.count() == 1);
        layout = new Layout(
                Plane.of(dataflow, schedule.representation(), binning.splitFields()),
                passes,
                schedule,
                partition,
                halo,
                vector);
        int totals = 0;
        ScheduleProblem job = estimates.get(0).job();
        looksAhead = job.looksAhead();
        boolean canMeasure = schedule.steps() > 0 && schedule.steps() <= Preference.MOST_STEPS;
        for (Measure measure : canMeasure ? job.fusable() : List.<Measure>of()) {
            if (totals + measure.folds().size() <= MOST_FUSED_TOTALS) {
                fusedMeasures.add(measure);
                totals += measure.folds().size();
            }
        }
        overlap = Overlap.of(this, job);
    }

    static int vectorBytes(DeviceInfo device) {
        return Math.max(16, Math.min(device.vectorBytes(), 64));
    }

    private static String reason(List<Scheduler.Estimate> estimates, Preference preference) {
        if (estimates.size() == 1) {
            return preference.representation().isPresent()
                    ? "as asked"
                    : "bit planes cannot hold or compute this state";
        }
        long tenths = Math.round(
                10 * estimates.get(1).nanoseconds() / estimates.get(0).nanoseconds());
        return "estimated " + tenths / 10.0 + " times as fast as "
                + estimates.get(1).schedule();
    }

    public Dataflow dataflow() {
        return dataflow;
    }

    public Shape shape() {
        return dataflow.shape();
    }

    public DeviceInfo device() {
        return device;
    }

    public Partition partition() {
        return partition;
    }

    public Circuits circuits() {
        return circuits;
    }

    public Schedule schedule() {
        return schedule;
    }

    /** Why this representation was chosen. */
    public String reason() {
        return reason;
    }

    /** Whether timing may change the steps of a launch. It must not reorder a floating-point total from run to run. */
    public boolean allowsTrial() {
        return schedule.isFused() && !stepsAreFixed && !fusesRoundedTotals();
    }

    /** If so, a launch must total its cells in one order, however many steps it makes and at whichever of them. */
    public boolean fusesRoundedTotals() {
        return fusedMeasures.stream()
                .flatMap(measure -> measure.folds().stream())
                .anyMatch(Fold::rounds);
    }

    /** Whether each block has a copy, from which steps that went beyond an {@code until} are undone. */
    public boolean looksAhead() {
        return looksAhead;
    }

    public Overlap overlap() {
        return overlap;
    }

    public List<Pass> passes() {
        return passes;
    }

    public Binning binning() {
        return binning;
    }

    public Layout layout() {
        return layout;
    }

    /** The scratch memory of a pass: each work item's rings, or two cache lines of counters for each band. */
    public long scratchBytes() {
        return groups() * (schedule.lockstep() ? 256 : schedule.isFused() && !schedule.isGpu() ? rings().bytes() : 0);
    }

    /** Only for a fused CPU schedule. */
    public Rings rings() {
        return new Rings(passes.get(0), schedule, layout.planes(), shape(), boundary);
    }

    /** The observers that the fused pass can measure on its way, at the start of any of its steps. */
    public List<Measure> fusedMeasures() {
        return fusedMeasures;
    }

    /** How deep the cells beyond a static edge lie. */
    public int boundary(int axis) {
        return boundary.get(axis);
    }

    /** How deep the halos must be filled for launches of this many steps, and for the observers. */
    public int halo(int axis, int steps) {
        return Math.max(
                boundary.get(axis), schedule.isFused() ? steps * passes.get(0).reach(axis) : 0);
    }

    /** The 32-bit words in a vector of a circuit. */
    public int words() {
        return schedule.isGpu() ? 1 : vectorBytes(device) / Integer.BYTES;
    }

    /** The cells along an axis that a work item or group answers for in a launch of some steps. */
    public int tile(int axis, int steps) {
        boolean hasMargins = schedule.isGpu() && schedule.isFused();
        int spoilt = fusesRoundedTotals() ? schedule.steps() : steps;
        return schedule.tile().get(axis)
                - (hasMargins ? 2 * schedule.margin(axis, spoilt * passes.get(0).reach(axis)) : 0);
    }

    /** Tiles start along the first axis at a multiple of this many cells. */
    public int tileAlignment() {
        return schedule.isGpu() ? schedule.representation().cellsPerElement() : layout.alignment();
    }

    /** The most groups in a launch; each takes tiles in turn. */
    public int groups() {
        return device.computeUnits() * (schedule.isGpu() ? 16 : 1);
    }
}
