package dev.vitro.runtime.opencl;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jocl.CL;
import org.jocl.CLException;
import org.jocl.cl_device_id;
import org.jocl.cl_platform_id;

/**
 * What the OpenCL drivers of a machine offer.
 *
 * @param devices in the order of their indices
 * @param failures what went wrong in loading or asking a driver, which may have hidden a device
 */
public record Drivers(List<Device> devices, List<String> failures) {
    public static final String ADVICE = "on Debian or Ubuntu, `sudo apt-get install pocl-opencl-icd ocl-icd-libopencl1`"
            + " installs an OpenCL driver for the CPU; a GPU's comes with its vendor's graphics driver";

    /** JOCL's constant is -1, whose upper 32 bits Mesa refuses. */
    private static final long ALL_TYPES = 0xFFFFFFFFL;

    private static Drivers installed;
    private static volatile boolean isOpening;

    /** This machine's, which are loaded on first use. */
    public static synchronized Drivers installed() {
        if (installed == null) {
            Drivers found = new Drivers(new ArrayList<>(), new ArrayList<>());
            found.addPlatforms();
            installed = new Drivers(List.copyOf(found.devices), List.copyOf(found.failures));
        }
        return installed;
    }

    /** Starts loading them, for a caller that has other work to do first. */
    public static void openEarly() {
        if (!isOpening) {
            isOpening = true;
            new Thread(Drivers::installed, "drivers").start();
        }
    }

    /** A process that exits while a driver is loading can crash in it. */
    public static void awaitOpening() {
        if (isOpening) {
            installed();
        }
    }

    private void addPlatforms() {
        try {
            int cores = GrantedCores.limitDrivers(failures);
            CL.setExceptionsEnabled(true);
            int[] count = new int[1];
            CL.clGetPlatformIDs(0, null, count);
            cl_platform_id[] platforms = new cl_platform_id[count[0]];
            if (platforms.length > 0) {
                CL.clGetPlatformIDs(platforms.length, platforms, null);
            }
            for (cl_platform_id platform : platforms) {
                addDevices(platform, cores);
            }
        } catch (CLException e) {
            if (e.getStatus() != CL.CL_PLATFORM_NOT_FOUND_KHR) {
                failures.add("listing the OpenCL drivers failed with " + CL.stringFor_errorCode(e.getStatus()));
            }
        } catch (LinkageError e) {
            // JOCL's message has the stack trace of each attempt.
            failures.add("OpenCL could not be loaded: "
                    + String.valueOf(e.getMessage())
                            .lines()
                            .filter(line -> !line.matches("\\s.*|---.*|Stack trace.*|"))
                            .collect(Collectors.joining("; ")));
        }
    }

    private void addDevices(cl_platform_id platform, int cores) {
        String name = "without a name";
        try {
            Properties properties =
                    (key, size, value, needed) -> CL.clGetPlatformInfo(platform, key, size, value, needed);
            name = properties.text(CL.CL_PLATFORM_NAME);
            int[] count = new int[1];
            CL.clGetDeviceIDs(platform, ALL_TYPES, 0, null, count);
            cl_device_id[] ids = new cl_device_id[count[0]];
            if (ids.length > 0) {
                CL.clGetDeviceIDs(platform, ALL_TYPES, ids.length, ids, null);
            }
            for (cl_device_id id : ids) {
                devices.add(new Device(
                        devices.size(),
                        id,
                        name,
                        (key, size, value, needed) -> CL.clGetDeviceInfo(id, key, size, value, needed),
                        cores));
            }
        } catch (CLException e) {
            if (e.getStatus() != CL.CL_DEVICE_NOT_FOUND) {
                failures.add("the OpenCL driver " + name + " failed with " + CL.stringFor_errorCode(e.getStatus()));
            }
        }
    }
}
