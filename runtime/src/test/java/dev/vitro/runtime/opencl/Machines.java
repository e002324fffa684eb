package dev.vitro.runtime.opencl;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jocl.CL;
import org.jocl.Pointer;

/** Machines put together from the devices of {@code devices.txt}. What is launched on one runs on this machine's CPU. */
public final class Machines {
    static final Map<String, List<String>> ROWS = read();

    private Machines() {}

    /** @param keys the devices, in the order of their indices, with spaces between */
    public static Drivers of(String keys) {
        List<Device> devices = new ArrayList<>();
        for (String key : keys.split(" ")) {
            List<String> row = ROWS.get(key);
            devices.add(new Device(devices.size(), Device.all().get(0).id(), row.get(1), new Row(row), 6));
        }
        return new Drivers(devices, List.of());
    }

    private record Row(List<String> cells) implements Properties {
        @Override
        public void query(int property, long size, Pointer value, long[] sizeNeeded) {
            throw new AssertionError("a row answers through bytes()");
        }

        @Override
        public byte[] bytes(int property) {
            String text =
                    switch (property) {
                        case CL.CL_DEVICE_NAME -> cells.get(2);
                        case CL.CL_DEVICE_VENDOR -> cells.get(3);
                        case CL.CL_DRIVER_VERSION -> "1.0";
                        case CL.CL_DEVICE_PROFILE -> "FULL_PROFILE";
                        case CL.CL_DEVICE_OPENCL_C_VERSION ->
                            cells.get(1).equals("Clover") ? "OpenCL C 1.1 " : "OpenCL C 1.2 ";
                        case CL.CL_DEVICE_EXTENSIONS ->
                            "cl_khr_byte_addressable_store " + (cells.get(13).equals("yes") ? "cl_khr_fp64" : "");
                        default -> null;
                    };
            return text != null
                    ? (text + "\0").getBytes(StandardCharsets.UTF_8)
                    : ByteBuffer.allocate(Long.BYTES)
                            .order(ByteOrder.LITTLE_ENDIAN)
                            .putLong(figure(property))
                            .array();
        }

        private long figure(int property) {
            return switch (property) {
                case CL.CL_DEVICE_TYPE ->
                    Map.of("GPU", CL.CL_DEVICE_TYPE_GPU, "CPU", CL.CL_DEVICE_TYPE_CPU)
                            .getOrDefault(cells.get(4), CL.CL_DEVICE_TYPE_ACCELERATOR);
                case CL.CL_DEVICE_MAX_COMPUTE_UNITS -> cell(5);
                case CL.CL_DEVICE_GLOBAL_MEM_SIZE -> cell(6) << 20;
                case CL.CL_DEVICE_MAX_MEM_ALLOC_SIZE -> cell(6) << 18;
                case CL.CL_DEVICE_LOCAL_MEM_SIZE -> cell(7) << 10;
                case CL.CL_DEVICE_MAX_WORK_GROUP_SIZE -> cell(8);
                case CL.CL_DEVICE_MAX_WORK_ITEM_SIZES -> cell(9);
                case CL.CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE -> cell(10) << 10;
                case CL.CL_DEVICE_MAX_PARAMETER_SIZE -> cell(11);
                case Device.HOST_UNIFIED_MEMORY -> cells.get(12).equals("yes") ? 1 : 0;
                case CL.CL_DEVICE_MAX_CONSTANT_ARGS -> 8;
                case CL.CL_DEVICE_NATIVE_VECTOR_WIDTH_FLOAT -> cells.get(4).equals("GPU") ? 1 : 8;
                // A width for double says nothing of whether the type exists.
                case CL.CL_DEVICE_NATIVE_VECTOR_WIDTH_DOUBLE,
                        CL.CL_DEVICE_AVAILABLE,
                        CL.CL_DEVICE_COMPILER_AVAILABLE,
                        CL.CL_DEVICE_ENDIAN_LITTLE -> 1;
                default -> 0;
            };
        }

        private long cell(int column) {
            return Long.parseLong(cells.get(column));
        }
    }

    private static Map<String, List<String>> read() {
        Map<String, List<String>> rows = new LinkedHashMap<>();
        try (InputStream in = Machines.class.getResourceAsStream("devices.txt")) {
            new String(in.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.startsWith("#"))
                    .map(line -> List.of(line.split(" \\| ")))
                    .forEach(row -> rows.put(row.get(0), row));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return rows;
    }
}
