package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.graph.Node;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Section;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The schedules worth trying on a CPU: tiles whose rings fit the cache, shared evenly among the cores. */
record CpuTiling(ScheduleProblem job) {
    private static final int ROW_BYTES = 8192;

    /** With three axes or more, a tile's margins cost more than rings that spill to the last cache. */
    private static final int DEEP_BUDGETS = 3;

    /** Cells; counts along a tile's rows must fit 32 bits. */
    private static final int LONGEST_ROW = 1 << 18;

    private static final int MOST_LOCKSTEPS = 1024;
    private static final int MOST_BANDS = 16;
    /** Nanoseconds of a launch in lockstep. */
    private static final double LONGEST_LAUNCH = 1e7;

    /** Threads can wait for each other on a real CPU only, and wrap the grid only if it is one block. */
    Optional<Schedule> lockstep() {
        boolean possible = !job.isGpu()
                && job.device().kind() == DeviceInfo.Kind.CPU
                && job.block().equals(job.dataflow().shape().extents())
                && !job.dataflow().hasAgents()
                && !job.dataflow().behaviours().isEmpty()
                && job.block().get(0) <= LONGEST_ROW;
        if (!possible
                || !job.preference().lockstep() && job.preference().steps().isPresent()) {
            return Optional.empty();
        }
        int last = job.block().size() - 1;
        int rows = job.preference().rows().orElse(rows());
        if (last == job.rowAxis() && job.dataflow().shape().isCyclic(last)) {
            // Rows past the last would overrun the halo that the first band fills.
            rows = Math.min(rows, Integer.lowestOneBit(job.block().get(last)));
        }
        List<Integer> tile = new ArrayList<>(job.block());
        tile.set(0, (int) Layout.roundUp(job.block().get(0), vectorCells()));
        double alone = new CostModel(job).nanoseconds(job.schedule(MOST_LOCKSTEPS, true, rows, tile));
        int bands = (int) Math.max(
                1,
                Math.min(
                        Math.min(job.device().computeUnits(), MOST_BANDS),
                        job.preference().lockstep() ? MOST_BANDS : alone / CostModel.BARRIER / 2));
        tile.set(last, (int) Layout.roundUp((job.block().get(last) - 1) / bands + 1, unit(last, rows)));
        int steps = (int) Math.max(
                1,
                Math.min(
                        LONGEST_LAUNCH * bands / alone,
                        job.isObservedOften() ? Preference.MOST_STEPS : MOST_LOCKSTEPS));
        return Optional.of(job.schedule(steps, true, rows, tile));
    }

    List<Schedule> candidates(int steps) {
        int last = job.block().size() - 1;
        int rows = job.preference().rows().orElse(rows());
        int slices = Rings.slices(last, steps * job.stepReach().get(last), last == job.rowAxis() ? rows : 1);
        long budget =
                Math.max(256 << 10, Math.min(job.device().localMemory() / 2, 1 << 20)) * (last == 1 ? 1 : DEEP_BUDGETS);
        double room = steps == 0
                ? 1 << 18
                : budget / (2 * slices * Math.max(job.work().bytesWritten(), 1.0 / Byte.SIZE));
        int unit = vectorCells();
        // Long rows keep the prefetcher and the vector loop busy, so the first axis gets more than its share.
        double width = last == 1
                ? room
                : Math.max(
                        Math.pow(room, 1.0 / last),
                        ROW_BYTES / Math.max(job.work().bytesWritten(), 1.0 / Byte.SIZE));
        width = Math.min(width, LONGEST_ROW);
        List<Integer> tile = new ArrayList<>(List.of(evenly(
                job.block().get(0)
                        + (job.block().get(0) < job.dataflow().shape().extent(0) ? Integer.SIZE : 0),
                Math.min(width, room),
                unit)));
        room /= tile.get(0);
        for (int axis = 1; axis < last; axis++) {
            int margins = 2 * steps * job.stepReach().get(axis);
            tile.add(evenly(job.block().get(axis), Math.pow(room, 1.0 / (last - axis)) - margins, unit(axis, rows)));
            room /= tile.get(axis) + margins;
        }
        tile.add(job.block().get(last));
        share(tile, job.block(), last, rows);
        Schedule schedule = job.schedule(steps, false, rows, tile);
        boolean fits = steps == 0 || ringBytes(schedule) <= 16 * budget;
        return fits ? List.of(schedule) : List.of();
    }

    /** A schedule's tile, made no larger, for a part of the block. A thin band is shared out along its rows. */
    List<Integer> refitted(Schedule schedule, List<Integer> part) {
        List<Integer> tile = new ArrayList<>();
        for (int axis = 0; axis < part.size(); axis++) {
            tile.add(evenly(part.get(axis), schedule.tile().get(axis), unit(axis, schedule.rows())));
        }
        int last = part.size() - 1;
        share(tile, part, part.get(last) > job.block().get(last) / 8 ? last : 0, schedule.rows());
        return tile;
    }

    /** A tile's length along an axis is a multiple of this. */
    int unit(int axis, int rows) {
        return axis == 0 ? vectorCells() : axis == job.rowAxis() ? rows : 1;
    }

    /** Shortens a tile along an axis until every core gets the same number, or so many that it does not matter. */
    private void share(List<Integer> tile, List<Integer> extents, int along, int rows) {
        long across = 1;
        for (int axis = 0; axis < tile.size(); axis++) {
            across *= axis == along ? 1 : (extents.get(axis) - 1) / tile.get(axis) + 1;
        }
        int cores = job.device().computeUnits();
        int cuts = (extents.get(along) - 1) / tile.get(along) + 1;
        while (across * cuts % cores != 0 && across * cuts < 16L * cores) {
            cuts++;
        }
        tile.set(along, (int) Layout.roundUp((extents.get(along) - 1) / cuts + 1, unit(along, rows)));
    }

    private double ringBytes(Schedule schedule) {
        double bytes = 2
                * job.work().bytesWritten()
                * (schedule.steps() * job.stepReach().get(job.block().size() - 1)
                        + schedule.rows(job.block().size() - 1));
        for (int axis = 0; axis < job.block().size() - 1; axis++) {
            bytes *= schedule.tile().get(axis)
                    + 2.0 * schedule.steps() * job.stepReach().get(axis);
        }
        return bytes;
    }

    /** The length, a multiple of {@code unit}, that cuts an extent into the fewest equal pieces of about {@code most}. */
    private static int evenly(int extent, double most, int unit) {
        int pieces = (int) Math.ceil(extent / Math.max(most, unit));
        return (int) Layout.roundUp((extent - 1) / pieces + 1, unit);
    }

    /** Rows that are updated together share their loads and row sums, for as long as those fit the registers. */
    int rows() {
        int largest = 0;
        boolean sharesSums = false;
        for (Section section : job.dataflow().behaviours()) {
            List<Node> nodes = section.flow().nodes();
            largest = Math.max(largest, section.flow().uses(Op.Draw.class) ? Integer.MAX_VALUE : nodes.size());
            sharesSums |= nodes.stream()
                    .anyMatch(node -> node.op() instanceof Op.Sum
                            && node.operands().stream().anyMatch(term -> term.op() instanceof Op.Sum));
        }
        if (job.stepReach().get(job.rowAxis()) == 0 || job.block().get(job.rowAxis()) < 8 || largest > 5000) {
            return 1;
        }
        return sharesSums
                ? (job.stepReach().get(job.rowAxis()) > 2 ? 8 : 4)
                : largest <= 24 ? 4 : largest <= 100 ? 2 : 1;
    }

    private int vectorCells() {
        return job.representation() == Representation.PLANES
                ? Plan.vectorBytes(job.device()) * Byte.SIZE
                : Layout.LANES;
    }
}
