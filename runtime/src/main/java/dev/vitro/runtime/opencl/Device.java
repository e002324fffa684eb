package dev.vitro.runtime.opencl;

import dev.vitro.kernels.DeviceInfo;
import java.util.List;
import java.util.Optional;
import org.jocl.CL;
import org.jocl.cl_device_id;

/** An OpenCL device of this machine. */
public final class Device {
    /** What a device is, in the order of preference. */
    public enum Tier {
        DISCRETE_GPU,
        INTEGRATED_GPU,
        /** A GPU reached through Direct3D or Vulkan, which its own driver may offer too. */
        TRANSLATED_GPU,
        CPU,
        /** An FPGA or an emulator, which is used only if it is named by its index. */
        OTHER
    }

    /** Deprecated since OpenCL 2.0 with no replacement, and still answered. */
    static final int HOST_UNIFIED_MEMORY = 0x1035;

    private final int index;
    private final cl_device_id id;
    private final String platform;
    private final DeviceInfo info;
    private final Tier tier;
    private final Optional<String> unsupported;

    /** @param cores the most that a CPU may use */
    Device(int index, cl_device_id id, String platform, Properties properties, int cores) {
        this.index = index;
        this.id = id;
        this.platform = platform;
        long type = properties.number(CL.CL_DEVICE_TYPE);
        boolean isGpu = (type & CL.CL_DEVICE_TYPE_GPU) != 0;
        List<String> extensions =
                List.of(properties.text(CL.CL_DEVICE_EXTENSIONS).split(" "));
        long cache = properties.number(CL.CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
        long line = properties.number(CL.CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE);
        info = new DeviceInfo(
                properties.text(CL.CL_DEVICE_NAME),
                properties.text(CL.CL_DEVICE_VENDOR),
                properties.text(CL.CL_DRIVER_VERSION),
                isGpu ? DeviceInfo.Kind.GPU : DeviceInfo.Kind.CPU,
                (int) Math.min(properties.number(CL.CL_DEVICE_MAX_COMPUTE_UNITS), isGpu ? Integer.MAX_VALUE : cores),
                properties.number(CL.CL_DEVICE_GLOBAL_MEM_SIZE),
                properties.number(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                properties.number(CL.CL_DEVICE_LOCAL_MEM_SIZE),
                (int) Math.min(
                        properties.number(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE),
                        properties.number(CL.CL_DEVICE_MAX_WORK_ITEM_SIZES)),
                (int) properties.number(CL.CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) * Float.BYTES,
                extensions.contains("cl_khr_fp64"),
                (properties.number(CL.CL_DEVICE_SINGLE_FP_CONFIG) & CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
                properties.number(CL.CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                (int) Math.min(properties.number(CL.CL_DEVICE_MAX_CONSTANT_ARGS), Integer.MAX_VALUE),
                (int) Math.min(properties.number(CL.CL_DEVICE_MAX_PARAMETER_SIZE), Integer.MAX_VALUE),
                // Apple's CPU driver gives each of these two for the other.
                cache == 0 ? 0 : Math.max(cache, line),
                (int) (cache == 0 ? line : Math.min(cache, line)),
                properties.number(HOST_UNIFIED_MEMORY) != 0);
        tier = tier(type);
        unsupported = Optional.ofNullable(shortcoming(properties, extensions));
    }

    /** The devices of every driver, in the order of their indices; none if there is no driver. */
    public static List<Device> all() {
        return Drivers.installed().devices();
    }

    /** The number by which {@code --device} names it. */
    public int index() {
        return index;
    }

    /** The name of its driver's OpenCL platform. */
    public String platform() {
        return platform;
    }

    public DeviceInfo info() {
        return info;
    }

    public Tier tier() {
        return tier;
    }

    /** Why it can run no program at all, if so. */
    public Optional<String> unsupported() {
        return unsupported;
    }

    /** The model and the driver's version, which together decide what a source compiles to. */
    public String identity() {
        return String.join("\n", platform, info.name(), info.driver());
    }

    cl_device_id id() {
        return id;
    }

    private Tier tier(long type) {
        // Windows' software rasteriser calls itself a CPU or a GPU, depending on its version.
        if ((type & (CL.CL_DEVICE_TYPE_GPU | CL.CL_DEVICE_TYPE_CPU)) == 0
                || info.name().contains("Basic Render Driver")) {
            return Tier.OTHER;
        } else if (info.kind() == DeviceInfo.Kind.CPU) {
            return Tier.CPU;
        } else if (platform.equals("OpenCLOn12") || platform.equals("clvk")) {
            return Tier.TRANSLATED_GPU;
        }
        return info.unifiedMemory() ? Tier.INTEGRATED_GPU : Tier.DISCRETE_GPU;
    }

    private static String shortcoming(Properties properties, List<String> extensions) {
        String language = properties.text(CL.CL_DEVICE_OPENCL_C_VERSION);
        if (properties.number(CL.CL_DEVICE_AVAILABLE) == 0 || properties.number(CL.CL_DEVICE_COMPILER_AVAILABLE) == 0) {
            return "its driver reports that it or its compiler is not available";
        } else if (language.startsWith("OpenCL C 1.0") || language.startsWith("OpenCL C 1.1")) {
            return "it has " + language + ", and Vitro needs 1.2";
        } else if (properties.number(CL.CL_DEVICE_ENDIAN_LITTLE) == 0) {
            return "it is big-endian";
        }
        return properties.text(CL.CL_DEVICE_PROFILE).equals("FULL_PROFILE") || extensions.contains("cles_khr_int64")
                ? null
                : "it has no 64-bit integers";
    }
}
