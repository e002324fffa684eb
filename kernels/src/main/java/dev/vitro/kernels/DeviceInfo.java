package dev.vitro.kernels;

/**
 * The limits and features of an OpenCL device, as its driver reports them. Sizes are in bytes.
 *
 * @param largestGroup the most work items in a one-dimensional group; a built kernel may allow fewer
 * @param vectorBytes the width of a CPU's vector registers
 * @param exactFloatDivision whether {@code float} division and square root can be asked to round correctly
 * @param constantMemory the most {@code constant} data that a kernel may use
 * @param constantArguments how many {@code constant} arguments and variables a kernel may use
 * @param parameterBytes the most that a kernel's arguments may take together
 * @param cacheBytes the cache in front of global memory, or 0 if unknown; most drivers give the last level
 * @param unifiedMemory whether the device's memory is the host's, as for a CPU or an integrated GPU
 */
public record DeviceInfo(
        String name,
        String vendor,
        String driver,
        Kind kind,
        int computeUnits,
        long memory,
        long largestAllocation,
        long localMemory,
        int largestGroup,
        int vectorBytes,
        boolean hasDouble,
        boolean exactFloatDivision,
        long constantMemory,
        int constantArguments,
        int parameterBytes,
        long cacheBytes,
        int cacheLine,
        boolean unifiedMemory) {

    public enum Kind {
        CPU,
        GPU
    }

    /** With no more constant memory and arguments than OpenCL 1.2 guarantees, and a cache of unknown size. */
    public DeviceInfo(
            String name,
            String vendor,
            String driver,
            Kind kind,
            int computeUnits,
            long memory,
            long largestAllocation,
            long localMemory,
            int largestGroup,
            int vectorBytes,
            boolean hasDouble,
            boolean exactFloatDivision) {
        this(
                name,
                vendor,
                driver,
                kind,
                computeUnits,
                memory,
                largestAllocation,
                localMemory,
                largestGroup,
                vectorBytes,
                hasDouble,
                exactFloatDivision,
                64 << 10,
                8,
                1024,
                0,
                64,
                kind == Kind.CPU);
    }

    /**
     * The cache that one compute unit has to itself. OpenCL has no query for it, but PoCL gives a core's second-level
     * cache as its local memory. Other drivers' CPUs get a low guess, and a GPU's unit its share of the common cache.
     */
    public long unitCache() {
        return kind == Kind.CPU ? Math.max(localMemory, 256 << 10) : cacheBytes / computeUnits;
    }

    public boolean isAmd() {
        return vendor.contains("AMD") || vendor.contains("Advanced Micro Devices");
    }

    public boolean isNvidia() {
        return vendor.contains("NVIDIA");
    }
}
