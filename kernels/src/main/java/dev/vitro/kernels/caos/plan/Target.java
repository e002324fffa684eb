package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.DeviceInfo;

/**
 * All that planning knows of the machine.
 *
 * @param groupSize the work items in a group of {@link Threading#GPU} kernels, a power of two
 */
public record Target(DeviceInfo device, Threading threading, Speeds speeds, int groupSize) {
    /** Larger groups hide no more latency, and leave each work item fewer registers. */
    private static final int LARGEST_GROUP = 256;

    /** The reduction over a group starts by folding sixteen totals into one. */
    private static final int SMALLEST_GROUP = 16;

    /** From what the device reports, with typical speeds. */
    public static Target of(DeviceInfo device, Preference preference) {
        Threading threading = preference.threading().orElse(Threading.of(device.kind()));
        return new Target(device, threading, Speeds.typical(threading), LARGEST_GROUP)
                .withGroupsOfAtMost(device.largestGroup());
    }

    /** Where groups cannot be of a useful size, a CPU's kernels run, whose groups are single work items. */
    public Target withGroupsOfAtMost(int items) {
        return items < SMALLEST_GROUP
                ? new Target(device, Threading.CPU, Speeds.typical(Threading.CPU), 1)
                : new Target(device, threading, speeds, Math.min(groupSize, Integer.highestOneBit(items)));
    }

    /** Measurements say nothing of kernels that were forced on the other kind of device. */
    public Target withMeasured(Speeds measured) {
        return isNative() ? withSpeeds(Speeds.typical(threading).towards(measured)) : this;
    }

    Target withSpeeds(Speeds other) {
        return new Target(device, threading, other, groupSize);
    }

    /** Whether the kernels are shaped for the kind of device that runs them. */
    public boolean isNative() {
        return threading == Threading.of(device.kind());
    }

    /** The bytes of a vector register; a GPU's work item has 32 bits. */
    int vectorBytes() {
        return threading.grain(Math.max(16, Math.min(device.vectorBytes(), 64)), Integer.BYTES);
    }

    /** The groups that keep the device busy. A GPU's compute unit switches among several. */
    int groups() {
        return device.computeUnits() * (threading == Threading.CPU ? 1 : 16);
    }

    /** The bytes of cache that one compute unit can count on. A GPU's nearest cache is at least its local memory. */
    long cacheBytes() {
        return Math.max(device.unitCache(), device.localMemory());
    }

    /** The nanoseconds that some instructions take, shared out over as many compute units as there are tiles. */
    double arithmeticTime(double instructions, double tiles) {
        return instructions / speeds.instructions() / Math.min(tiles, device.computeUnits());
    }

    /** The same for moving some bytes, at {@code cachedPerInstruction} if they all fit the caches. */
    double memoryTime(double bytes, double cachedPerInstruction, double tiles) {
        double units = Math.min(tiles, device.computeUnits());
        boolean isCached = bytes < cacheBytes() * units;
        return bytes / units / (isCached ? cachedPerInstruction * speeds.instructions() : speeds.bytes());
    }
}
