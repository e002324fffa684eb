package dev.vitro.kernels.gamma.bulk;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.Schedule;

/**
 * The sizes that fit the bulk kernels to a device. Work is counted in rows and probes, never in time.
 *
 * @param items how many work items keep the device busy when each loops over a share of the work
 * @param shareGroup their group size
 * @param group the group size when each work item takes one row
 * @param leastShare fewer rows are not worth a work item of their own
 * @param batchWords the most that one launch writes for one table
 * @param itemProbes what one work item may spend in a launch
 * @param launchProbes what all may spend
 * @param ownerBits rows are partitioned among at most 2 to this power owners
 * @param recentBits a work item merges a product with one of 2 to this power that it made before
 * @param serialRows a recursion with no more new terms than this runs on one work item
 * @param serialAfter if it has had so few for this many rounds, since that takes a kernel of its own
 */
public record BulkSchedule(
        int items,
        int shareGroup,
        int group,
        int leastShare,
        int batchWords,
        int itemProbes,
        int launchProbes,
        int ownerBits,
        int recentBits,
        int serialRows,
        int serialAfter) {
    public static BulkSchedule of(Schedule schedule, DeviceInfo device) {
        boolean cpu = schedule.isCpu();
        long fitting = Math.min(device.memory() / 64, device.largestAllocation()) / Integer.BYTES;
        return new BulkSchedule(
                schedule.items(),
                schedule.shareGroup(),
                schedule.group(),
                cpu ? 2048 : 16,
                (int) Math.min(fitting, (long) schedule.items() << (cpu ? 16 : 9)),
                schedule.sliceProbes(),
                schedule.launchProbes(),
                cpu ? 8 : 16,
                cpu ? 12 : 4,
                cpu ? 8192 : 32,
                32);
    }

    public int batchRows(RowFormat format) {
        return Math.max(1, batchWords / format.width());
    }

    /** Among how many work items to share out so many rows. */
    public int itemsFor(long rows) {
        return (int) Math.max(1, Math.min(items, rows / leastShare));
    }
}
