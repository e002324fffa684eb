package dev.vitro.runtime.cli;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.cluster.Launcher;
import dev.vitro.runtime.opencl.Device;
import dev.vitro.runtime.opencl.Drivers;
import dev.vitro.runtime.selfcheck.DeviceReport;
import java.util.List;
import java.util.Locale;

/** {@code vitro devices}. */
final class DevicesCommand implements Command {
    private static final Option<Boolean> CHECK =
            Option.flag("--check", "Test each device against the reference engines, time it, and print a report.");

    private static final String INDENT = "           ";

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
        Arguments arguments = new Arguments(List.of(Options.HELP, CHECK), words);
        arguments.refuseUnknown();
        if (arguments.has(Options.HELP)) {
            terminal.print(
                    "Usage: vitro devices [--check]\n" + summary() + "\n\n  --check  " + CHECK.description() + "\n");
            return ExitCode.DONE;
        }
        if (arguments.has(CHECK)) {
            terminal.print(String.format(
                    "Vitro %s on %s %s (%s), Java %s\n",
                    getClass().getPackage().getImplementationVersion(),
                    System.getProperty("os.name"),
                    System.getProperty("os.version"),
                    System.getProperty("os.arch"),
                    Runtime.version()));
        }
        Drivers drivers = Drivers.installed();
        boolean isRight = true;
        for (Device device : drivers.devices()) {
            terminal.print(describe(device));
            if (device.unsupported().isPresent()) {
                terminal.print(
                        INDENT + "cannot be used: " + device.unsupported().get() + "\n");
            } else if (arguments.has(CHECK)) {
                isRight &= DeviceReport.write(device, line -> terminal.print(line.indent(INDENT.length())));
            }
        }
        terminal.print("reference  the built-in Java engine, which is slow\n");
        drivers.failures().forEach(failure -> terminal.print("note: " + failure + "\n"));
        if (drivers.devices().isEmpty()) {
            terminal.print("There is no OpenCL device: " + Drivers.ADVICE + ".\n");
        }
        List<String> libraries = Launcher.installedLibraries(System.getenv());
        libraries.forEach(library -> terminal.print("MPI        " + library + "\n"));
        if (libraries.isEmpty()) {
            terminal.print(
                    "There is no MPI library, which only jobs of several processes need: " + Launcher.ADVICE + ".\n");
        }
        return isRight ? ExitCode.DONE : ExitCode.FAILED;
    }

    private static String describe(Device device) {
        DeviceInfo info = device.info();
        return String.format(
                Locale.ROOT,
                "%-10d %s %s (%s, %s %s)\n" + INDENT + "%d compute units, %.1f GiB, %s\n",
                device.index(),
                switch (device.tier()) {
                    case DISCRETE_GPU, TRANSLATED_GPU -> "GPU";
                    case INTEGRATED_GPU -> "integrated GPU";
                    case CPU -> "CPU";
                    case OTHER -> "accelerator or emulator";
                },
                info.name(),
                info.vendor(),
                device.platform(),
                info.driver(),
                info.computeUnits(),
                info.memory() / (double) (1 << 30),
                info.hasDouble() ? "double precision" : "no double precision");
    }
}
