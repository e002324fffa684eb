package dev.vitro.runtime;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Device;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Reads {@code --device}.
 *
 * @param obstacle why a device cannot run the program, if it cannot
 */
public record DeviceChoice(
        Supplier<List<Device>> installed,
        Function<DeviceInfo, Optional<String>> obstacle,
        Consumer<String> notices,
        Communicator ranks) {
    public static final String DRIVER_ADVICE =
            "on Debian or Ubuntu, `sudo apt-get install pocl-opencl-icd ocl-icd-libopencl1`"
                    + " installs an OpenCL driver for the CPU; a GPU's comes with its vendor's graphics driver";

    private static final List<String> WORDS = List.of("auto", "gpu", "cpu", "reference", "all");
    private static final Comparator<Device> BEST_FIRST = Comparator.comparing(
                    (Device device) -> device.info().kind() != DeviceInfo.Kind.GPU)
            // An integrated GPU may report more units and memory than the card beside it.
            .thenComparing(device ->
                    device.info().vendor().contains("Intel") && device.info().kind() == DeviceInfo.Kind.GPU)
            .thenComparing(device -> -device.info().computeUnits());

    private static Optional<Thread> opener = Optional.empty();

    /** Opens the drivers while the program is being checked. */
    public static void openDriversEarly() {
        if (opener.isEmpty()) {
            opener = Optional.of(new Thread(Device::all, "drivers"));
            opener.get().start();
        }
    }

    /** A process that exits while a driver is loading can crash in it. */
    public static void awaitDrivers() {
        if (opener.isPresent()) {
            Device.all();
        }
    }

    public Placement place(String choice, Optional<String> schedule) {
        String word = choice.strip().toLowerCase(Locale.ROOT);
        if (ranks.size() > 1) {
            List<Device> shared = forRanks(word);
            return new Placement.Devices(List.of(shared.get(ranks.localRank() % shared.size())), schedule, ranks);
        }
        List<Device> devices =
                switch (word) {
                    case "reference" -> List.of();
                    case "auto" -> automatic();
                    case "gpu" -> usable(ofKind(DeviceInfo.Kind.GPU), "GPU").subList(0, 1);
                    case "cpu" -> usable(ofKind(DeviceInfo.Kind.CPU), "CPU").subList(0, 1);
                    case "all" -> best(usable(ranked(), "device"));
                    default -> numbered(word);
                };
        if (devices.isEmpty() && schedule.isPresent()) {
            throw VitroException.refused(Diagnostic.error("--schedule does not apply to the reference engine"));
        }
        return devices.isEmpty() ? new Placement.Reference() : new Placement.Devices(devices, schedule);
    }

    /** The devices that the ranks of this machine take in turn. */
    private List<Device> forRanks(String word) {
        return switch (word) {
            case "reference" ->
                throw VitroException.refused(Diagnostic.error("the reference engine cannot share a run among MPI ranks")
                        .withHelp("start it without a launcher, or use an OpenCL device"));
            case "auto", "all" -> best(usable(ranked(), "device"));
            case "gpu" -> best(usable(ofKind(DeviceInfo.Kind.GPU), "GPU"));
            case "cpu" -> best(usable(ofKind(DeviceInfo.Kind.CPU), "CPU"));
            default -> numbered(word);
        };
    }

    private List<Device> automatic() {
        for (Device device : ranked()) {
            Optional<String> problem = problem(device);
            if (problem.isEmpty()) {
                return List.of(device);
            }
            notices.accept("note: " + problem.get());
        }
        notices.accept("note: using the reference engine, which is slow"
                + (installed.get().isEmpty() ? ", as there is no OpenCL device\n  help: " + DRIVER_ADVICE : ""));
        return List.of();
    }

    /** Those of the first one's kind and vendor: a CPU, an integrated GPU or a second driver would only hold them back. */
    private static List<Device> best(List<Device> ranked) {
        DeviceInfo first = ranked.get(0).info();
        return ranked.stream()
                .filter(device -> device.info().kind() == first.kind()
                        && device.info().vendor().equals(first.vendor()))
                .toList();
    }

    private List<Device> numbered(String indices) {
        if (!indices.matches("\\d{1,9}(\\s*,\\s*\\d{1,9})*")) {
            throw VitroException.refused(Suggestions.offer(
                    Diagnostic.error("--device cannot be `" + indices + "`")
                            .withHelp("it takes " + String.join(", ", WORDS) + ", or indices such as 0,1"),
                    indices,
                    WORDS));
        }
        List<Device> devices = new ArrayList<>();
        for (String number : indices.split(",")) {
            int index = Integer.parseInt(number.strip());
            devices.addAll(usable(
                    installed.get().stream()
                            .filter(device -> device.index() == index)
                            .toList(),
                    "device " + index));
        }
        return List.copyOf(devices);
    }

    /** The candidates that can run the program; there is at least one. */
    private List<Device> usable(List<Device> candidates, String wanted) {
        if (candidates.isEmpty()) {
            throw VitroException.refused(Diagnostic.error("there is no OpenCL " + wanted)
                    .withHelp(installed.get().isEmpty() ? DRIVER_ADVICE : "`vitro devices` lists the devices"));
        }
        List<Device> usable =
                candidates.stream().filter(device -> problem(device).isEmpty()).toList();
        if (usable.isEmpty()) {
            throw VitroException.refused(
                    Diagnostic.error(problem(candidates.get(0)).orElseThrow()));
        }
        return usable;
    }

    private Optional<String> problem(Device device) {
        return obstacle.apply(device.info())
                .map(reason -> device.info().name() + " cannot run this program: " + reason);
    }

    private List<Device> ofKind(DeviceInfo.Kind kind) {
        return ranked().stream().filter(device -> device.info().kind() == kind).toList();
    }

    private List<Device> ranked() {
        return installed.get().stream().sorted(BEST_FIRST).toList();
    }
}
