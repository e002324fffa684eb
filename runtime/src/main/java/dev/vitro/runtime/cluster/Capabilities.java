package dev.vitro.runtime.cluster;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.opencl.Device;
import java.util.Arrays;
import java.util.List;

/** What all the devices of a job can do, so that every rank builds the same kernels and any device can run them. */
public final class Capabilities {
    private static final int NUMBERS = 16;

    private Capabilities() {}

    /** Collective. The name and the driver are those of this rank's first device. */
    public static DeviceInfo shared(List<Device> devices, Communicator ranks) {
        long[] least = new long[NUMBERS];
        Arrays.fill(least, Long.MAX_VALUE);
        for (Device device : devices) {
            DeviceInfo own = device.info();
            long[] numbers = {
                own.kind() == DeviceInfo.Kind.CPU ? 1 : 0,
                own.computeUnits(),
                own.memory(),
                own.largestAllocation(),
                own.localMemory(),
                own.largestGroup(),
                own.vectorBytes(),
                own.hasDouble() ? 1 : 0,
                own.exactFloatDivision() ? 1 : 0,
                own.isNvidia() ? 1 : 0,
                own.constantMemory(),
                own.constantArguments(),
                own.parameterBytes(),
                own.cacheBytes(),
                own.cacheLine(),
                own.unifiedMemory() ? 1 : 0
            };
            Arrays.setAll(least, i -> Math.min(least[i], numbers[i]));
        }
        long[] all = ranks.reduce(Communicator.Reduction.MIN, least);
        DeviceInfo first = devices.get(0).info();
        return new DeviceInfo(
                first.name(),
                first.isNvidia() && all[9] == 0 ? "several vendors" : first.vendor(),
                first.driver(),
                all[0] == 1 ? DeviceInfo.Kind.CPU : DeviceInfo.Kind.GPU,
                (int) all[1],
                all[2],
                all[3],
                all[4],
                (int) all[5],
                (int) all[6],
                all[7] == 1,
                all[8] == 1,
                all[10],
                (int) all[11],
                (int) all[12],
                all[13],
                (int) all[14],
                all[15] == 1);
    }
}
