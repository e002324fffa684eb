package dev.vitro.runtime.gamma.spread;

import dev.vitro.kernels.gamma.Kernels;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.Engine;
import dev.vitro.runtime.gamma.Job;
import dev.vitro.runtime.gamma.Stretch;
import dev.vitro.runtime.gamma.device.DeviceEngine;
import dev.vitro.runtime.opencl.Device;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sites that are told they have little room or time, so that small programs need every arrangement. */
public final class Spreads {
    private Spreads() {}

    /** See {@link Capacity}. */
    public static Engine open(Job job, int sites, long few, long most, Optional<Engine.Trace> trace) {
        return open(job, sites, job::engine, new Capacity(few, most), trace);
    }

    /** Sites on one device, with each of the schedules. It notes the schedule of every engine that is opened. */
    public static Engine open(
            Job job, Device device, List<Schedule> schedules, List<Schedule> opened, Optional<Engine.Trace> trace) {
        SpreadEngine.Engines engines = (place, unmade, seed, journal) -> {
            Schedule schedule = schedules.get(opened.size());
            opened.add(schedule);
            return new DeviceEngine(
                    new Kernels(job.plan(), schedule, trace.isPresent()), device, unmade, seed, journal);
        };
        return open(job, schedules.size(), engines, new Capacity(1 << 20, 1 << 20), trace);
    }

    private static Engine open(
            Job job, int sites, SpreadEngine.Engines engines, Capacity capacity, Optional<Engine.Trace> trace) {
        return new SpreadEngine(
                job,
                Collections.nCopies(sites, new Placement.Reference()),
                engines,
                Communicator.ALONE,
                trace,
                new SpreadEngine.Start(job.takeGiven(), Stretch.all(job.plan()), Map.of()),
                capacity);
    }
}
