package dev.vitro.runtime.gamma.distributed;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.cluster.Capabilities;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.gamma.engine.Result;

/**
 * Numbers of terms that steer where they go.
 *
 * @param few so many are not worth keeping apart
 * @param most a site is asked to take no more, if that can be helped
 */
record Capacity(long few, long most) {
    private static final long FEW = 1 << 17;

    /** A row's state, claim and indexes, beside its values. */
    private static final int BYTES_OF_UPKEEP = 16;

    /** Collective. It leaves room for tables to double, and for what the terms produce. */
    static Capacity of(Plan plan, Placement placement) {
        Communicator ranks = placement.ranks();
        long bytes = Result.room() / 4;
        if (placement instanceof Placement.Devices devices) {
            DeviceInfo weakest = Capabilities.shared(devices.devices(), ranks);
            bytes = Math.min(bytes, Math.min(weakest.memory() / 8, weakest.largestAllocation() / 3));
        }
        int columns = plan.tables().stream()
                .mapToInt(table -> table.columns().size())
                .max()
                .orElseThrow();
        return new Capacity(FEW, Long.MAX_VALUE)
                .atMost(ranks.min(bytes) / (Result.bytesPerTerm(columns) + BYTES_OF_UPKEEP));
    }

    Capacity atMost(long terms) {
        return new Capacity(Math.min(few, terms), Math.max(1, Math.min(most, terms)));
    }
}
