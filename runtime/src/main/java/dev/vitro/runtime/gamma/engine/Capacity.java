package dev.vitro.runtime.gamma.engine;

import dev.vitro.kernels.DeviceInfo;

/** The limits at which an engine on a device throws {@link Engine.Full}. */
public final class Capacity {
    private Capacity() {}

    /** For buffers of so many bytes in all, and so many in the largest. */
    public static void requireOnDevice(DeviceInfo device, long total, long largest) {
        // Scratch buffers need room too, and a CPU's memory is shared with the host.
        long usable = device.memory() / 4 * (device.kind() == DeviceInfo.Kind.CPU ? 2 : 3);
        if (largest > device.largestAllocation() || total > usable) {
            throw new Engine.Full("to grow, the terms need " + (total >> 20) + " MiB on " + device.name() + ", "
                    + (largest >> 20) + " MiB of it in one piece; the limits are " + (usable >> 20) + " and "
                    + (device.largestAllocation() >> 20) + " MiB");
        }
    }

    /** For terms whose {@link Result#bytesPerTerm} add up to this. */
    public static void requireOnHost(long bytes) {
        if (bytes > Result.room()) {
            throw new Engine.Full("more terms could not be sorted for output in " + (Result.room() >> 20)
                    + " MiB of this machine's memory");
        }
    }
}
