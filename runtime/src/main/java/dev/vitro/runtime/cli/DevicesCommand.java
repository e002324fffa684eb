package dev.vitro.runtime.cli;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.DeviceChoice;
import dev.vitro.runtime.cluster.Launcher;
import dev.vitro.runtime.opencl.Device;
import java.util.List;
import java.util.Locale;

/** {@code vitro devices}. */
final class DevicesCommand implements Command {
    @Override
    public String name() {
        return "devices";
    }

    @Override
    public String summary() {
        return "List the OpenCL devices and MPI libraries, and say how to get what is missing.";
    }

    @Override
    public ExitCode execute(List<String> words, Terminal terminal) {
        Arguments arguments = new Arguments(List.of(Options.HELP), words);
        arguments.refuseUnknown();
        if (arguments.has(Options.HELP)) {
            terminal.print("Usage: vitro devices\n" + summary() + "\n");
            return ExitCode.DONE;
        }
        Device.all().forEach(device -> terminal.print(describe(device)));
        terminal.print("reference  the built-in Java engine, which is slow\n");
        if (Device.all().isEmpty()) {
            terminal.print("There is no OpenCL device: " + DeviceChoice.DRIVER_ADVICE + ".\n");
        }
        List<String> libraries = Launcher.installedLibraries(System.getenv());
        libraries.forEach(library -> terminal.print("MPI        " + library + "\n"));
        if (libraries.isEmpty()) {
            terminal.print(
                    "There is no MPI library, which only jobs of several processes need: " + Launcher.ADVICE + ".\n");
        }
        return ExitCode.DONE;
    }

    private static String describe(Device device) {
        DeviceInfo info = device.info();
        return String.format(
                Locale.ROOT,
                "%-10d %s %s (%s, driver %s)\n           %d compute units, %.1f GiB, %s\n",
                device.index(),
                info.kind(),
                info.name(),
                info.vendor(),
                info.driver(),
                info.computeUnits(),
                info.memory() / (double) (1 << 30),
                info.hasDouble() ? "double precision" : "no double precision");
    }
}
