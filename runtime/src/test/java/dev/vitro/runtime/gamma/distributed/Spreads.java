package dev.vitro.runtime.gamma.distributed;

import dev.vitro.kernels.gamma.GammaKernels;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.device.DeviceEngine;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.opencl.Device;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Sites that are told they have little room or time, so that small programs need every arrangement. */
public final class Spreads {
    private Spreads() {}

    /** See {@link Capacity}. */
    public static Engine open(PreparedRun job, int sites, long few, long most, Optional<Engine.Trace> trace) {
        return open(job, sites, job::engine, new Capacity(few, most), trace);
    }

    /** Sites on one device, with each of the schedules. It notes the schedule of every engine that is opened. */
    public static Engine open(
            PreparedRun job,
            Device device,
            List<Schedule> schedules,
            List<Schedule> opened,
            Optional<Engine.Trace> trace) {
        DistributedEngine.Engines engines = (place, unmade, seed, journal) -> {
            Schedule schedule = schedules.get(opened.size());
            opened.add(schedule);
            return new DeviceEngine(
                    new GammaKernels(job.plan(), schedule, trace.isPresent()), device, unmade, seed, journal);
        };
        return open(job, schedules.size(), engines, new Capacity(1 << 20, 1 << 20), trace);
    }

    private static Engine open(
            PreparedRun job,
            int sites,
            DistributedEngine.Engines engines,
            Capacity capacity,
            Optional<Engine.Trace> trace) {
        return new DistributedEngine(
                job,
                Collections.nCopies(sites, new Placement.Reference()),
                engines,
                Communicator.ALONE,
                trace,
                new DistributedEngine.Start(job.takeGiven(), InitRange.all(job.plan()), Map.of()),
                capacity);
    }
}
