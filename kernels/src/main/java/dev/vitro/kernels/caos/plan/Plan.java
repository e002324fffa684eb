package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.plan.ScheduleSearch.Estimate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** All that is decided about a run before its kernels are written: schedule, blocks and storage. */
public final class Plan {
    private final Dataflow dataflow;
    private final ScheduleProblem problem;
    private final Partition partition;
    private final Circuits circuits;
    private final Schedule schedule;
    private final String reason;
    private final List<Step.Launch> launches;
    private final List<Pass> passes = new ArrayList<>();
    private final List<Integer> boundary;
    private final AgentPlan agents;
    private final Binning binning;
    private final Layout layout;
    private final List<Measure> fusedMeasures;
    private final List<Measure> measures;
    private final Overlap overlap;
    private final Optional<QuietTiles> quietTiles;

    /** For a device that has not been measured. */
    public Plan(Dataflow dataflow, DeviceInfo device, Preference preference, Partition partition) {
        this(dataflow, Target.of(device, preference), preference, partition);
    }

    /** Throws {@link ArithmeticException} for a block of more bytes than a {@code long} counts. */
    public Plan(Dataflow dataflow, Target machine, Preference preference, Partition partition) {
        // A schedule fixes the order in which real numbers are summed, and no result may depend on a measurement.
        Target target = rounds(dataflow.measures()) ? machine.withSpeeds(Speeds.typical(machine.threading())) : machine;
        this.dataflow = dataflow;
        this.partition = partition;
        boundary = dataflow.reach();
        Optional<Circuits> logic = circuits(dataflow, target, preference);
        List<Estimate> estimates = new ArrayList<>();
        for (Representation option : Representation.values()) {
            if ((option == Representation.ARRAYS || logic.isPresent())
                    && preference.representation().orElse(option) == option) {
                estimates.add(ScheduleSearch.best(ScheduleProblem.of(
                        dataflow, target, preference, partition.largest(), option, logic.orElse(Circuits.none()))));
            }
        }
        estimates.sort(Comparator.comparingDouble(Estimate::nanoseconds));
        problem = estimates.get(0).problem();
        schedule = estimates.get(0).schedule();
        reason = reason(estimates, preference);
        circuits = schedule.representation() == Representation.PLANES ? logic.orElseThrow() : Circuits.none();
        launches = schedule.launches(problem.sections());
        agents = new AgentPlan(dataflow, target, partition);
        launches.forEach(launch -> passes.addAll(launch.passes()));
        agents.behaviours().forEach(pass -> passes.add(new Pass(pass.number(), List.of(pass.section()))));
        passes.sort(Comparator.comparingInt(Pass::first));
        binning = new Binning(dataflow, target, partition.count() == 1);
        layout = new Layout(this, Plane.of(dataflow, schedule.representation(), binning.splitFields()));
        fusedMeasures = problem.observation().fusedIn(schedule, dataflow);
        measures = new ArrayList<>(fusedMeasures);
        for (Measure measure : dataflow.measures()) {
            if (fusedMeasures.stream().noneMatch(fused -> fused == measure)) {
                measures.add(measure);
            }
        }
        overlap = new Overlap(this, problem);
        quietTiles = QuietTiles.of(this, problem);
    }

    private Plan(Plan other, Setup setup) {
        dataflow = other.dataflow.withSetup(setup);
        problem = other.problem;
        passes.addAll(other.passes);
        partition = other.partition;
        circuits = other.circuits;
        schedule = other.schedule;
        reason = other.reason;
        launches = other.launches;
        boundary = other.boundary;
        agents = other.agents;
        binning = other.binning;
        layout = other.layout;
        fusedMeasures = other.fusedMeasures;
        measures = other.measures;
        overlap = other.overlap;
        quietTiles = other.quietTiles;
    }

    /** The same plan for another run, whose dataflow has the same {@link Structure}. */
    public Plan forRun(Setup setup) {
        return new Plan(this, setup);
    }

    /** Absent if bit planes cannot run the program, or are not wanted. */
    private static Optional<Circuits> circuits(Dataflow dataflow, Target target, Preference preference) {
        if (preference.representation().equals(Optional.of(Representation.ARRAYS))) {
            return Optional.empty();
        }
        Optional<Circuits> circuits = Giving.reachesCells(dataflow)
                ? Optional.empty()
                : Circuits.of(dataflow, target.threading().instructions());
        if (circuits.isEmpty() && preference.representation().isPresent()) {
            throw VitroException.refused(Diagnostic.error("bit planes cannot run this program")
                    .withHelp("they need attributes and arithmetic that are integers of small ranges, and cells that"
                            + " ask no more of agents than whether there are any; leave `planes` out of --schedule"));
        }
        return circuits;
    }

    private static String reason(List<Estimate> estimates, Preference preference) {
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

    private static boolean rounds(List<Measure> measures) {
        return measures.stream().flatMap(measure -> measure.folds().stream()).anyMatch(Fold::rounds);
    }

    public Dataflow dataflow() {
        return dataflow;
    }

    public Shape shape() {
        return dataflow().shape();
    }

    public Target target() {
        return problem.target();
    }

    public DeviceInfo device() {
        return target().device();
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

    /** Whether timing may change the time steps of a launch. It must not reorder a floating-point total from run to run. */
    public boolean isTunable() {
        return schedule.fusedSteps() > 1 && problem.preference().steps().isEmpty() && !fusesRoundedTotals();
    }

    /** If so, a launch must total its cells in one order, however many time steps it makes and at whichever of them. */
    public boolean fusesRoundedTotals() {
        return rounds(fusedMeasures);
    }

    /** Whether each block has a copy, from which time steps that went beyond an {@code until} are undone. */
    public boolean looksAhead() {
        return problem.observation().looksAhead();
    }

    /** The most bytes of a state that is copied so that time steps can be undone. */
    public long largestCopy() {
        return ObserverDemands.largestCopy(device());
    }

    public Overlap overlap() {
        return overlap;
    }

    public Optional<QuietTiles> quietTiles() {
        return quietTiles;
    }

    /** One for each kernel of the behaviours that meet no agents. */
    public List<Step.Launch> launches() {
        return launches;
    }

    /** Those of the launches, and one for each behaviour that meets agents, in order. */
    public List<Pass> passes() {
        return passes;
    }

    public AgentPlan agents() {
        return agents;
    }

    public Binning binning() {
        return binning;
    }

    public Layout layout() {
        return layout;
    }

    /** The scratch memory of a launch. */
    public long scratchBytes() {
        return groups() * schedule.scratchBytes(this);
    }

    /** Only for a {@link Wavefront}. */
    public Rings rings(Pass pass) {
        return new Rings(pass, schedule, layout.planes(), shape(), boundary);
    }

    /** The observers that the launch can reduce on its way, at the start of any of its time steps. */
    public List<Measure> fusedMeasures() {
        return fusedMeasures;
    }

    /** All that are reduced, in the order of their kernels and their totals. The fused ones are first. */
    public List<Measure> measures() {
        return measures;
    }

    /** The position of one among {@link #measures}. */
    public int numberOf(Measure measure) {
        return (int) measures.stream().takeWhile(other -> other != measure).count();
    }

    /** The most totals that one group of a launch hands on. */
    public int mostTotalsOfLaunch() {
        int most = schedule.steps() * totalsBefore(fusedMeasures.size());
        for (Measure measure : measures) {
            most = Math.max(most, measure.folds().size());
        }
        return most;
    }

    /** The totals of those among {@link #measures} that come before one. */
    public int totalsBefore(int number) {
        int totals = 0;
        for (Measure measure : measures.subList(0, number)) {
            totals += measure.folds().size();
        }
        return totals;
    }

    /** How deep the cells beyond a static edge lie. */
    public int boundary(int axis) {
        return boundary.get(axis);
    }

    /** How deep the halos must be filled for launches of this many time steps, and for the observers. */
    public int halo(int axis, int steps) {
        return Math.max(
                boundary.get(axis),
                Math.min(steps, schedule.fusedSteps()) * problem.reach().get(axis));
    }

    /** The 32-bit words in a vector of a circuit. */
    public int words() {
        return target().vectorBytes() / Integer.BYTES;
    }

    /** The cells along an axis that a tile of this length answers for, in a launch of some time steps. */
    public int owned(int length, int axis, int steps) {
        int deepest = fusesRoundedTotals() ? schedule.steps() : steps;
        return length - schedule.discarded(axis, deepest * problem.reach().get(axis));
    }

    /** Tiles start along the first axis at a multiple of this many cells. */
    public int tileAlignment() {
        return schedule.threading().grain(layout.alignment(), schedule.tiling().margin(0, 1));
    }

    /** The most groups in a launch; each takes tiles in turn. */
    public int groups() {
        return target().groups();
    }
}
