package dev.vitro.runtime.selfcheck;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.Placement.Technique;
import dev.vitro.runtime.opencl.BuildFailure;
import dev.vitro.runtime.opencl.Device;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jocl.CLException;

/** A device's limits, the long form of the self-check, and three timings. */
public final class DeviceReport {
    private static final int SIDE = 4096;
    private static final int PRIMES = 20_000;

    private DeviceReport() {}

    /**
     * @param lines gets each line as soon as it is known, so that a driver's crash leaves those before it
     * @return whether everything ran and was right
     */
    public static boolean write(Device device, Consumer<String> lines) {
        DeviceInfo info = device.info();
        lines.accept(format(
                "limits: buffers %d MiB, local memory %d KiB, constants %d KiB, arguments %d bytes, groups of %d",
                info.largestAllocation() >> 20,
                info.localMemory() >> 10,
                info.constantMemory() >> 10,
                info.parameterBytes(),
                info.largestGroup()));
        boolean isRight = true;
        for (Technique technique : Technique.values()) {
            Optional<String> fault = SelfCheck.recheck(device, technique);
            lines.accept("check " + technique.name().toLowerCase(Locale.ROOT).replace('_', ' ') + ": "
                    + fault.map(text -> "FAILED: " + text).orElse("passed"));
            isRight &= fault.isEmpty();
        }
        String grid = " on " + SIDE + "x" + SIDE;
        return isRight
                & time("Life" + grid, () -> rate("life.caos", device), lines)
                & time(
                        "heat" + grid + (info.hasDouble() ? " in double" : " in float"),
                        () -> rate("heat.caos", device),
                        lines)
                & time(
                        "primes to " + PRIMES,
                        () -> format("%.2f s", new CheckProgram("primes.gamma", PRIMES, "").seconds(device)),
                        lines);
    }

    private static String rate(String file, Device device) {
        return format("%.3g G cell updates/s", new CheckProgram(file, SIDE, "").updateRate(device) / 1e9);
    }

    private static boolean time(String what, Supplier<String> figure, Consumer<String> lines) {
        try {
            lines.accept("time " + what + ": " + figure.get());
            return true;
        } catch (CLException | BuildFailure | VitroException e) {
            lines.accept("time " + what + ": FAILED: " + e.getMessage());
            return false;
        }
    }

    private static String format(String pattern, Object... values) {
        return String.format(Locale.ROOT, pattern, values);
    }
}
