package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.Shape;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Section;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Chooses a schedule by estimating, for each candidate, the time of its arithmetic (margins that tiles compute twice
 * included), of its memory traffic and of its launches.
 */
final class Scheduler {
    private static final List<Integer> STEP_COUNTS = List.of(0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 15, 16, 24, 28, 32, 60);

    private static final int ROW_BYTES = 4096;
    /** Cells; counts along a tile's rows must fit 32 bits. */
    private static final int LONGEST_ROW = 1 << 18;

    private static final int MOST_LOCKSTEPS = 1024;
    private static final int MOST_BANDS = 16;
    /** Nanoseconds: of a launch in lockstep, of its threads' wait after a section, and of setting out along some rows. */
    private static final double LONGEST_LAUNCH = 1e7;

    private static final double BARRIER = 500;
    private static final double ROW_START = 25;

    /** Nanoseconds; Ctrl-C waits for a launch, and a desktop GPU's watchdog ends a longer one. */
    private static final double LONGEST_FUSED_LAUNCH = 1.5e9;

    /** What a compute unit does in a nanosecond, and the nanoseconds of a launch with its halo exchange. */
    private record Speeds(double operations, double bytes, double cachedBytes, double cache, double launch) {
        static final Speeds CPU = new Speeds(11, 18, 400, 2 << 20, 70_000);
        static final Speeds GPU = new Speeds(100, 20, 40, 200 << 10, 12_000);
    }

    /** A schedule, and its estimated nanoseconds for a time step. */
    record Estimate(Schedule schedule, double nanoseconds) {}

    private final Dataflow dataflow;
    private final DeviceInfo device;
    private final DeviceInfo.Kind style;
    private final Preference preference;
    private final List<Integer> block;
    private final Representation representation;
    private final Workload work;
    private final Pass wholeStep;
    private final List<Integer> stepReach = new ArrayList<>();
    private final boolean fusable;
    private boolean isObservedOften;
    private int stepsBetweenStops = Cadence.RARE;

    Scheduler(
            Dataflow dataflow,
            DeviceInfo device,
            Preference preference,
            List<Integer> block,
            Representation representation,
            Circuits circuits) {
        this.dataflow = dataflow;
        this.device = device;
        this.preference = preference;
        this.block = block;
        this.representation = representation;
        style = preference.style().orElse(device.kind());
        work = Workload.of(dataflow, representation, circuits, isGpu() ? 1 : Plan.vectorBytes(device));
        wholeStep = new Pass(0, dataflow.behaviours());
        for (int axis = 0; axis < block.size(); axis++) {
            stepReach.add(wholeStep.reach(axis));
        }
        for (Observer observer : dataflow.setup().program().observers()) {
            if (observer instanceof Observer.Series) {
                isObservedOften |= Cadence.gap(dataflow.setup(), observer) < Cadence.RARE;
            } else {
                stepsBetweenStops = Math.min(stepsBetweenStops, Cadence.gap(dataflow.setup(), observer));
            }
        }
        fusable = !dataflow.hasAgents()
                && !dataflow.behaviours().isEmpty()
                && dataflow.behaviours().stream().allMatch(section -> canRunInHalo(section.flow()));
    }

    /** The best estimate; where the user asks for more steps than can be fused, the one with the most that can. */
    Estimate best() {
        Estimate best = null;
        List<Integer> counts = preference.steps().isPresent()
                ? IntStream.rangeClosed(0, preference.steps().getAsInt())
                        .boxed()
                        .toList()
                : STEP_COUNTS;
        for (int steps : counts) {
            if (preference.steps().isEmpty() && steps > stepsBetweenStops) {
                break;
            }
            for (Schedule schedule :
                    !canFuse(steps) ? List.<Schedule>of() : isGpu() ? gpuCandidates(steps) : cpuCandidates(steps)) {
                Estimate estimate = new Estimate(schedule, nanoseconds(schedule));
                if (preference.steps().isEmpty() && steps > 1 && steps * estimate.nanoseconds > LONGEST_FUSED_LAUNCH) {
                    continue;
                }
                if (best == null
                        || estimate.nanoseconds < best.nanoseconds
                        || preference.steps().isPresent() && steps > best.schedule.steps()) {
                    best = estimate;
                }
            }
        }
        Optional<Estimate> together = lockstep();
        return together.isPresent() && (preference.lockstep() || together.get().nanoseconds < best.nanoseconds)
                ? together.get()
                : best;
    }

    /** Threads can wait for each other on a real CPU only, and wrap the grid only if it is one block. */
    private Optional<Estimate> lockstep() {
        boolean possible = !isGpu()
                && device.kind() == DeviceInfo.Kind.CPU
                && block.equals(dataflow.shape().extents())
                && !dataflow.hasAgents()
                && !dataflow.behaviours().isEmpty()
                && block.get(0) <= LONGEST_ROW;
        if (!possible || !preference.lockstep() && preference.steps().isPresent()) {
            return Optional.empty();
        }
        int last = block.size() - 1;
        int rows = preference.rows().orElse(cpuRows());
        if (last == 1 && dataflow.shape().isCyclic(1)) {
            // Rows past the last would overrun the halo that the first band fills.
            rows = Math.min(rows, Integer.lowestOneBit(block.get(1)));
        }
        List<Integer> tile = new ArrayList<>(block);
        tile.set(0, (int) Layout.roundUp(block.get(0), vectorCells()));
        double alone = nanoseconds(new Schedule(representation, style, MOST_LOCKSTEPS, true, rows, tile));
        int bands = (int) Math.max(
                1,
                Math.min(
                        Math.min(device.computeUnits(), MOST_BANDS),
                        preference.lockstep() ? MOST_BANDS : alone / BARRIER / 2));
        tile.set(last, (int) Layout.roundUp((block.get(last) - 1) / bands + 1, last == 1 ? rows : 1));
        int steps = (int) Math.max(
                1, Math.min(LONGEST_LAUNCH * bands / alone, isObservedOften ? Preference.MOST_STEPS : MOST_LOCKSTEPS));
        Schedule schedule = new Schedule(representation, style, steps, true, rows, tile);
        return Optional.of(new Estimate(schedule, nanoseconds(schedule)));
    }

    private int vectorCells() {
        return representation == Representation.PLANES ? Plan.vectorBytes(device) * Byte.SIZE : Layout.LANES;
    }

    private boolean isGpu() {
        return style == DeviceInfo.Kind.GPU;
    }

    /** Fused steps recompute cells of the halo, where a word that straddles the wrap has no one position. */
    private boolean canRunInHalo(Flow flow) {
        Shape shape = dataflow.shape();
        boolean straddles = shape.isCyclic(0) && stepReach.get(0) > 0 && shape.extent(0) % Integer.SIZE != 0;
        boolean needsWordPosition = flow.uses(Op.Draw.class)
                || representation == Representation.PLANES
                        && flow.nodes().stream().anyMatch(node -> node.op().equals(new Op.Position(0, false)));
        return !flow.uses(Op.LinkedCall.class) && !(straddles && needsWordPosition);
    }

    private boolean canFuse(int steps) {
        boolean wrapsOnce = true;
        for (int axis = 0; axis < block.size(); axis++) {
            wrapsOnce &= !dataflow.shape().isCyclic(axis)
                    || (long) steps * stepReach.get(axis) <= dataflow.shape().extent(axis);
        }
        return steps == 0 || fusable && wrapsOnce;
    }

    private List<Schedule> cpuCandidates(int steps) {
        int last = block.size() - 1;
        int rows = preference.rows().orElse(cpuRows());
        int slices = Rings.slices(last, steps * stepReach.get(last), rows);
        long budget = Math.max(256 << 10, Math.min(device.localMemory() / 2, 1 << 20));
        double room = steps == 0 ? 1 << 18 : budget / (2 * slices * Math.max(work.bytesWritten(), 1.0 / Byte.SIZE));
        int unit = vectorCells();
        // Long rows keep the prefetcher and the vector loop busy, so the first axis gets more than its share.
        double width = last == 1
                ? room
                : Math.max(Math.pow(room, 1.0 / last), ROW_BYTES / Math.max(work.bytesWritten(), 1.0 / Byte.SIZE));
        width = Math.min(width, LONGEST_ROW);
        List<Integer> tile = new ArrayList<>(List.of(evenly(
                block.get(0) + (block.get(0) < dataflow.shape().extent(0) ? Integer.SIZE : 0),
                Math.min(width, room),
                unit)));
        room /= tile.get(0);
        for (int axis = 1; axis < last; axis++) {
            int margins = 2 * steps * stepReach.get(axis);
            tile.add(evenly(block.get(axis), Math.pow(room, 1.0 / (last - axis)) - margins, axis == 1 ? rows : 1));
            room /= tile.get(axis) + margins;
        }
        long across = 1;
        for (int axis = 0; axis < last; axis++) {
            across *= (block.get(axis) - 1) / tile.get(axis) + 1;
        }
        // Enough cuts that every core gets the same number of tiles, or so many that it does not matter.
        int cuts = 1;
        while (across * cuts % device.computeUnits() != 0 && across * cuts < 16L * device.computeUnits()) {
            cuts++;
        }
        tile.add((int) Layout.roundUp((block.get(last) - 1) / cuts + 1, last == 1 ? rows : 1));
        Schedule schedule = new Schedule(representation, style, steps, false, rows, tile);
        boolean fits = steps == 0 || ringBytes(schedule) <= 16 * budget;
        return fits ? List.of(schedule) : List.of();
    }

    private double ringBytes(Schedule schedule) {
        double bytes = 2 * work.bytesWritten() * (schedule.steps() * stepReach.get(block.size() - 1) + schedule.rows());
        for (int axis = 0; axis < block.size() - 1; axis++) {
            bytes *= schedule.tile().get(axis) + 2.0 * schedule.steps() * stepReach.get(axis);
        }
        return bytes;
    }

    /** The length, a multiple of {@code unit}, that cuts an extent into the fewest equal pieces of about {@code most}. */
    private static int evenly(int extent, double most, int unit) {
        int pieces = (int) Math.ceil(extent / Math.max(most, unit));
        return (int) Layout.roundUp((extent - 1) / pieces + 1, unit);
    }

    /** Rows that are updated together share their loads and row sums, for as long as those fit the registers. */
    private int cpuRows() {
        int largest = 0;
        boolean sharesSums = false;
        for (Section section : dataflow.behaviours()) {
            List<Node> nodes = section.flow().nodes();
            largest = Math.max(largest, section.flow().uses(Op.Draw.class) ? Integer.MAX_VALUE : nodes.size());
            sharesSums |= nodes.stream()
                    .anyMatch(node -> node.op() instanceof Op.Sum
                            && node.operands().stream().anyMatch(term -> term.op() instanceof Op.Sum));
        }
        if (stepReach.get(1) == 0 || block.get(1) < 8 || largest > 5000) {
            return 1;
        }
        return sharesSums ? (stepReach.get(1) > 2 ? 8 : 4) : largest <= 24 ? 4 : largest <= 100 ? 2 : 1;
    }

    private List<Schedule> gpuCandidates(int steps) {
        int group = Math.min(256, Integer.highestOneBit(device.largestGroup()));
        List<Plane> planes = Plane.of(dataflow, representation);
        int registers = planes.stream()
                .mapToInt(plane -> Math.max(1, plane.element().bytes() / Integer.BYTES))
                .sum();
        int cellBytes =
                planes.stream().mapToInt(plane -> plane.element().bytes()).sum();
        int nodes = dataflow.behaviours().stream()
                .mapToInt(section -> section.flow().nodes().size())
                .sum();
        List<Schedule> candidates = new ArrayList<>();
        for (int rows = 1; rows <= 16; rows *= 2) {
            boolean allowed = preference.rows().isPresent()
                    ? rows == preference.rows().getAsInt()
                    : rows == 1
                            || rows * registers <= (steps == 0 ? 8 : 32)
                                    && rows * nodes <= 1500
                                    && rows <= block.get(1);
            for (int across = Math.min(group, 8); allowed && across <= group; across *= 2) {
                for (int deep = 1; deep <= (block.size() > 2 ? group / across : 1); deep *= 2) {
                    List<Integer> tile = new ArrayList<>(Collections.nCopies(block.size(), 1));
                    tile.set(0, across << representation.shift());
                    tile.set(1, group / across / deep * rows);
                    if (block.size() > 2) {
                        tile.set(2, deep);
                    }
                    Schedule schedule = new Schedule(representation, style, steps, false, rows, tile);
                    if (steps == 0 || fitsGroup(schedule, cellBytes)) {
                        candidates.add(schedule);
                    }
                }
            }
        }
        return candidates;
    }

    private boolean fitsGroup(Schedule schedule, int cellBytes) {
        boolean hasInterior = true;
        for (int axis = 0; axis < block.size(); axis++) {
            hasInterior &= schedule.tile().get(axis) > 2 * margin(schedule, axis);
        }
        long forTotals = (long) Long.BYTES * schedule.groupSize();
        return hasInterior
                && (schedule.tileElements() + 2L * schedule.tileOverhang(stepReach)) * cellBytes + forTotals + 256
                        <= Math.min(device.localMemory(), 48 << 10);
    }

    private int margin(Schedule schedule, int axis) {
        return schedule.isFused() ? schedule.margin(axis, schedule.steps() * stepReach.get(axis)) : 0;
    }

    private double nanoseconds(Schedule schedule) {
        Speeds speeds = isGpu() ? Speeds.GPU : Speeds.CPU;
        double cells = 1;
        double computed = 1;
        double fetched = 1;
        double tiles = 1;
        for (int axis = 0; axis < block.size(); axis++) {
            int margin = margin(schedule, axis);
            int own = schedule.tile().get(axis) - (isGpu() ? 2 * margin : 0);
            double count = Math.ceil((double) block.get(axis) / own);
            double sides = dataflow.shape().isCyclic(axis) || isGpu() ? count : count - 1;
            int slack = isGpu() || margin == 0
                    ? 0
                    : axis == 0
                            ? (representation == Representation.PLANES ? 96 : 8)
                            : axis == 1 ? schedule.rows() - 1 : 0;
            cells *= block.get(axis);
            tiles *= count;
            // A CPU's margins shrink with each step, while a GPU's threads all keep working.
            computed *= count * own + sides * (isGpu() ? 2 * margin : margin + slack);
            fetched *= count * own + sides * 2 * margin;
        }
        double cores = Math.min(tiles, device.computeUnits());
        double traffic = fetched * work.bytesRead() + cells * work.bytesWritten();
        double bandwidth = traffic < speeds.cache * cores ? speeds.cachedBytes : speeds.bytes;
        if (isGpu()) {
            // Rows share loads, and a warp that spans few bytes wastes most of each transaction.
            computed *= 1 + 1.0 / schedule.rows();
            bandwidth *= Math.min(1, schedule.threads(0) / 32.0);
        }
        int sections = dataflow.behaviours().size();
        double rowStarts =
                isGpu() ? 0 : sections * ROW_START * computed / schedule.tile().get(0) / schedule.rows();
        double arithmetic = (computed * work.operations() / speeds.operations + rowStarts) / cores;
        double memory = traffic / (bandwidth * cores) / (schedule.isFused() ? schedule.steps() : 1);
        double launches = schedule.steps() == 0
                ? sections
                : 1.0
                        / Math.min(
                                schedule.steps(),
                                stepsBetweenStops < Cadence.RARE ? stepsBetweenStops : MOST_LOCKSTEPS);
        return arithmetic
                + memory
                + launches * speeds.launch
                + (schedule.lockstep() && cores > 1 ? sections * BARRIER : 0);
    }
}
