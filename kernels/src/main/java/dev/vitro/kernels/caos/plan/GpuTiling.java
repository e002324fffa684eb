package dev.vitro.kernels.caos.plan;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** The schedules worth trying on a GPU: every shape of group whose rows fit the registers and whose tile fits local memory. */
record GpuTiling(ScheduleProblem job) {
    List<Schedule> candidates(int steps) {
        int group = Math.min(256, Integer.highestOneBit(job.device().largestGroup()));
        List<Plane> planes = Plane.of(job.dataflow(), job.representation());
        int registers = planes.stream()
                .mapToInt(plane -> Math.max(1, plane.element().bytes() / Integer.BYTES))
                .sum();
        int cellBytes =
                planes.stream().mapToInt(plane -> plane.element().bytes()).sum();
        int nodes = job.dataflow().behaviours().stream()
                .mapToInt(section -> section.flow().nodes().size())
                .sum();
        List<Schedule> candidates = new ArrayList<>();
        for (int rows = 1; rows <= 16; rows *= 2) {
            boolean allowed = job.preference().rows().isPresent()
                    ? rows == job.preference().rows().getAsInt()
                    : rows == 1
                            || rows * registers <= (steps == 0 ? 8 : 32)
                                    && rows * nodes <= 1500
                                    && rows <= job.block().get(job.rowAxis());
            for (int across = Math.min(group, 8); allowed && across <= group; across *= 2) {
                for (int deep = 1; deep <= (job.block().size() > 2 ? group / across : 1); deep *= 2) {
                    List<Integer> tile =
                            new ArrayList<>(Collections.nCopies(job.block().size(), 1));
                    tile.set(0, across << job.representation().shift());
                    tile.set(1, group / across / deep);
                    if (job.block().size() > 2) {
                        tile.set(2, deep);
                    }
                    tile.set(job.rowAxis(), tile.get(job.rowAxis()) * rows);
                    Schedule schedule = job.schedule(steps, false, rows, tile);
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
        for (int axis = 0; axis < job.block().size(); axis++) {
            hasInterior &= schedule.tile().get(axis) > 2 * job.margin(schedule, axis);
        }
        long forTotals = (long) Long.BYTES * schedule.groupSize();
        return hasInterior
                && (schedule.tileElements() + 2L * schedule.tileOverhang(job.stepReach())) * cellBytes + forTotals + 256
                        <= Math.min(job.device().localMemory(), 48 << 10);
    }
}
