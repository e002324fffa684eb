package dev.vitro.runtime.opencl;

import dev.vitro.kernels.DeviceInfo;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jocl.CL;
import org.jocl.Pointer;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/** An OpenCL device of this machine. */
public final class Device {
    /** JOCL's constant is -1, whose upper 32 bits Mesa refuses. */
    private static final long ALL_TYPES = 0xFFFFFFFFL;

    /** Deprecated since OpenCL 2.0 with no replacement, and still answered. */
    private static final int HOST_UNIFIED_MEMORY = 0x1035;

    private final int index;
    private final cl_device_id id;
    private final DeviceInfo info;

    private Device(int index, cl_device_id id) {
        this.index = index;
        this.id = id;
        info = new DeviceInfo(
                text(CL.CL_DEVICE_NAME),
                text(CL.CL_DEVICE_VENDOR),
                text(CL.CL_DRIVER_VERSION),
                (number(CL.CL_DEVICE_TYPE) & CL.CL_DEVICE_TYPE_GPU) != 0 ? DeviceInfo.Kind.GPU : DeviceInfo.Kind.CPU,
                (int) number(CL.CL_DEVICE_MAX_COMPUTE_UNITS),
                number(CL.CL_DEVICE_GLOBAL_MEM_SIZE),
                number(CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE),
                number(CL.CL_DEVICE_LOCAL_MEM_SIZE),
                (int) Math.min(number(CL.CL_DEVICE_MAX_WORK_GROUP_SIZE), number(CL.CL_DEVICE_MAX_WORK_ITEM_SIZES)),
                (int) number(CL.CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT) * Float.BYTES,
                List.of(text(CL.CL_DEVICE_EXTENSIONS).split(" ")).contains("cl_khr_fp64"),
                (number(CL.CL_DEVICE_SINGLE_FP_CONFIG) & CL.CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0,
                number(CL.CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE),
                (int) number(CL.CL_DEVICE_MAX_CONSTANT_ARGS),
                (int) number(CL.CL_DEVICE_MAX_PARAMETER_SIZE),
                number(CL.CL_DEVICE_GLOBAL_MEM_CACHE_SIZE),
                (int) number(CL.CL_DEVICE_GLOBAL_MEM_CACHELINE_SIZE),
                number(HOST_UNIFIED_MEMORY) != 0);
    }

    /** The devices of every driver, in the order of their indices; none if there is no driver. */
    public static List<Device> all() {
        return Installed.DEVICES;
    }

    /** The number by which {@code --device} names it. */
    public int index() {
        return index;
    }

    public DeviceInfo info() {
        return info;
    }

    cl_device_id id() {
        return id;
    }

    private long number(int property) {
        return ByteBuffer.wrap(Arrays.copyOf(bytes(property), Long.BYTES))
                .order(ByteOrder.LITTLE_ENDIAN)
                .getLong();
    }

    private String text(int property) {
        return new String(bytes(property), StandardCharsets.UTF_8).trim();
    }

    private byte[] bytes(int property) {
        long[] size = new long[1];
        CL.clGetDeviceInfo(id, property, 0, null, size);
        byte[] value = new byte[(int) size[0]];
        CL.clGetDeviceInfo(id, property, value.length, Pointer.to(value), null);
        return value;
    }

    /** Opens the drivers on first use. */
    private static final class Installed {
        static final List<Device> DEVICES = find();

        private static List<Device> find() {
            int[] count = new int[1];
            try {
                CL.clGetPlatformIDs(0, null, count);
            } catch (UnsatisfiedLinkError noLoader) {
                return List.of();
            }
            cl_platform_id[] platforms = new cl_platform_id[count[0]];
            if (platforms.length > 0) {
                CL.clGetPlatformIDs(platforms.length, platforms, null);
            }
            List<cl_device_id> ids = new ArrayList<>();
            for (cl_platform_id platform : platforms) {
                if (CL.clGetDeviceIDs(platform, ALL_TYPES, 0, null, count) == CL.CL_SUCCESS) {
                    cl_device_id[] own = new cl_device_id[count[0]];
                    CL.clGetDeviceIDs(platform, ALL_TYPES, own.length, own, null);
                    ids.addAll(List.of(own));
                }
            }
            // Only now: a missing driver or an empty platform is not a failure.
            CL.setExceptionsEnabled(true);
            return IntStream.range(0, ids.size())
                    .mapToObj(i -> new Device(i, ids.get(i)))
                    .toList();
        }
    }
}
