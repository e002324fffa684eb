package dev.vitro.kernels.caos.plan;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.circuit.Instructions;
import java.util.Locale;

/** How every kernel of a program divides its work among work items. Any device can run either. */
public enum Threading {
    /** A work item for each core, in groups of one, takes long runs of cells or agents with explicit vectors. */
    CPU,
    /** A scalar work item for each cell or agent; neighbouring items take neighbouring addresses. */
    GPU;

    /** Cores do not advance evenly through a large table, so each takes several shares of at least this many agents. */
    private static final int BALANCED_CPU_SHARE = 1 << 17;

    private static final int MOST_CPU_SHARES = 32;

    /** Keeps a work item's sums within 32 bits. */
    public static final int MOST_SHARE = 1 << 22;

    /** Keeps the tallies few. */
    public static final int MOST_GPU_ITEMS = 1 << 24;

    static Threading of(DeviceInfo.Kind kind) {
        return kind == DeviceInfo.Kind.GPU ? GPU : CPU;
    }

    /** The lanes of code that draws, and of all that is not a behaviour. */
    public int lanes() {
        return this == CPU ? Layout.LANES : 1;
    }

    public Instructions instructions() {
        return this == CPU ? Instructions.SELECTING : Instructions.TERNARY;
    }

    /** Whether kernels must ask for scattered data ahead of its use, as no other thread hides the wait. */
    public boolean prefetches() {
        return this == CPU;
    }

    /** Whether a work item computes for several agents at once, on vectors. */
    public boolean batchesAgents() {
        return this == CPU;
    }

    /** Whether the work items are too many for each to add up the tallies before its own, so that a prefix sum must. */
    public boolean scansTallies() {
        return this == GPU;
    }

    /** Whether copies to and from the host can run while a kernel does. A CPU copies with the cores that compute. */
    public boolean copiesBesideKernels() {
        return this == GPU;
    }

    /** How many elements a work item takes at once: {@code many} on a CPU, and {@code few} on a GPU. */
    public int grain(int many, int few) {
        return this == CPU ? many : few;
    }

    /** The parts to cut so many agents or cells into. */
    public int shares(long count, int groups) {
        return grain(
                groups * (int) Math.max(1, Math.min(MOST_CPU_SHARES, count / groups / BALANCED_CPU_SHARE)),
                MOST_GPU_ITEMS);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
