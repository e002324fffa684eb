package dev.vitro.kernels;

/**
 * What a schedule needs to know of an OpenCL device. Sizes are in bytes.
 *
 * @param vectorBytes the width of a CPU's vector registers
 * @param exactFloatDivision whether {@code float} division and square root can be asked to round correctly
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
        boolean exactFloatDivision) {

    public enum Kind {
        CPU,
        GPU
    }

    public boolean isNvidia() {
        return vendor.contains("NVIDIA");
    }
}
