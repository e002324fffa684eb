package dev.vitro.kernels.gamma;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.Comparator;
import java.util.Locale;

/**
 * The sizes that fit Gamma's kernels to a kind of device. Work is counted in probes, looks at one row, and never in
 * time, so that a run can be repeated.
 *
 * @param group the work items in a group, for kernels that do little in each
 * @param items how many work items keep the device busy when each loops over a share of the work
 * @param sliceProbes what one work item may spend in one launch
 * @param launchProbes what all work items may spend in one launch
 * @param sliceReactions the most reactions of one launch that works alone
 * @param serialRows one work item rebuilds or indexes at most this many rows
 * @param blocks how many local blocks react side by side; on a CPU, one for each core
 * @param blockBits a block has room for 2 to this power rows of each table
 * @param blockBytes the most that one block may take
 * @param fewestDrivers fewer drivers than this are not worth a round
 * @param mostDrivers in a round
 */
public record Schedule(
        DeviceInfo.Kind kind,
        int group,
        int items,
        int sliceProbes,
        int launchProbes,
        int sliceReactions,
        int serialRows,
        int blocks,
        int blockBits,
        long blockBytes,
        int fewestDrivers,
        int mostDrivers) {

    public static Schedule of(DeviceInfo.Kind kind, DeviceInfo device) {
        int units = device.computeUnits();
        boolean cpu = kind == DeviceInfo.Kind.CPU;
        int blocks = cpu ? units : 128 * units;
        return new Schedule(
                kind,
                Math.min(cpu ? 256 : 64, device.largestGroup()),
                (cpu ? 16 : 512) * units,
                cpu ? 1 << 23 : 1 << 15,
                cpu ? (int) Math.min(1 << 30, (long) units << 25) : 1 << 29,
                cpu ? 1 << 20 : 1 << 12,
                cpu ? Integer.MAX_VALUE : 1 << 11,
                blocks,
                cpu ? 16 : 8,
                device.memory() / 8 / blocks,
                64,
                cpu ? 1 << 16 : 1 << 20);
    }

    public boolean isCpu() {
        return kind == DeviceInfo.Kind.CPU;
    }

    /** The group size for kernels whose work items loop over shares. */
    public int shareGroup() {
        return isCpu() ? 1 : group;
    }

    /**
     * Whether the role is its reaction's leader. While every term is new, one role finds all of a reaction's matches.
     * One work item does best to keep its driver and consume many partners; a round fires once for each driver.
     */
    public boolean leads(Plan plan, Role role) {
        Comparator<Role> preference = Comparator.comparingLong((Role other) ->
                        isCpu() && isSwitch(other.driver()) ? Math.max(0, other.scans() - 1) : other.scans())
                .thenComparing(other -> other.driver().kept() != isCpu())
                // Terms that the reaction makes will drive anyway.
                .thenComparing(other ->
                        other.reaction().products().stream().noneMatch(product -> product.table() == other.table()));
        return role
                == plan.roles().stream()
                        .filter(other -> other.reaction() == role.reaction())
                        .min(preference)
                        .orElseThrow();
    }

    /** Whether a driver that spends too long in this role may leave its matches to its partners to find. */
    public boolean mayDelegate(Plan plan, Role role) {
        long loops = role.steps().stream().skip(1).filter(step -> !step.once()).count();
        return role.driver().kept()
                && !role.reaction().isWide()
                && loops >= (isCpu() ? 2 : 1)
                && plan.rolesOf(role.table()).indexOf(role) < Integer.SIZE - 1;
    }

    /** Such as a packet's term, without which nothing of the rule need be tried. */
    private static boolean isSwitch(Reaction.Slot slot) {
        return slot.kept() && slot.pattern().variables().isEmpty();
    }

    @Override
    public String toString() {
        return kind.name().toLowerCase(Locale.ROOT);
    }
}
