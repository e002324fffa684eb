package dev.vitro.runtime.gamma.distributed;

import dev.vitro.kernels.gamma.GammaKernels;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.device.DeviceEngine;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.EngineFactory;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.ReferenceEngine;
import dev.vitro.runtime.opencl.Device;
import java.util.Collections;
import java.util.List;
import java.util.Optional;

/** Shards that are told they have little room, so that small programs need every partitioning. */
public final class Spreads {
    private Spreads() {}

    /** See {@link PartitioningPolicy}. */
    public static Engine open(PreparedRun run, int shards, long few, long most, Optional<Engine.Trace> trace) {
        return open(run, shards, ReferenceEngine.factory(run), few, most, trace);
    }

    public static Engine open(
            PreparedRun run, int shards, EngineFactory engines, long few, long most, Optional<Engine.Trace> trace) {
        return new DistributedEngine(
                run,
                run.initialMemory(),
                Collections.nCopies(shards, engines),
                new PartitioningPolicy(few, most),
                Communicator.ALONE,
                trace);
    }

    /** Shards on one device, with each of the schedules. It notes the schedule of every engine that is opened. */
    public static Engine open(
            PreparedRun run,
            Device device,
            List<Schedule> schedules,
            List<Schedule> opened,
            Optional<Engine.Trace> trace) {
        EngineFactory.Opener opener = (unmade, seed, buffer) -> {
            Schedule schedule = schedules.get(opened.size());
            opened.add(schedule);
            return new DeviceEngine(
                    new GammaKernels(run.plan(), schedule, trace.isPresent()), device, unmade, seed, buffer);
        };
        return open(run, schedules.size(), new EngineFactory("", "", opener), 1 << 20, 1 << 20, trace);
    }
}
