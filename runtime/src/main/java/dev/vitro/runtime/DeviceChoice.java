package dev.vitro.runtime;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Device;
import dev.vitro.runtime.opencl.Drivers;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Turns {@code --device} into the devices of one run. */
public final class DeviceChoice {
    /** Finds out whether a device computes correctly. */
    public interface Verifier {
        /** What the device got wrong, if anything. */
        Optional<String> fault(Device device, Placement.Technique technique);
    }

    private static final List<String> WORDS = List.of("auto", "gpu", "cpu", "reference", "all");

    private final Supplier<Drivers> drivers;
    private final Verifier verifier;
    private final Placement.Requirements requirements;
    private final Consumer<String> notices;
    private final Communicator ranks;

    /** Why a device is out of the question, for those that have been looked at. */
    private final Map<Device, Optional<String>> problems = new HashMap<>();

    private final Set<String> notes = new LinkedHashSet<>();

    public DeviceChoice(
            Supplier<Drivers> drivers,
            Verifier verifier,
            Placement.Requirements requirements,
            Consumer<String> notices,
            Communicator ranks) {
        this.drivers = drivers;
        this.verifier = verifier;
        this.requirements = requirements;
        this.notices = notices;
        this.ranks = ranks;
    }

    /** Collective. A device that was named is refused if it cannot run the program, and never swapped for another. */
    public Placement place(String choice, Optional<String> schedule) {
        String word = choice.strip().toLowerCase(Locale.ROOT);
        Placement placement;
        do {
            List<Device> devices = ranks.size() > 1 ? forRank(word) : forLoneProcess(word);
            if (devices.isEmpty() && schedule.isPresent()) {
                throw VitroException.refused(Diagnostic.error("--schedule does not apply to the reference engine"));
            }
            placement = devices.isEmpty() ? new Placement.Reference() : new Placement.Devices(devices, schedule, ranks);
        } while (placement instanceof Placement.Devices chosen && ranks.any(failsSelfCheck(chosen)));

        if (ranks.size() > 1 && ranks.any(!notes.isEmpty())) {
            for (ByteBuffer text : ranks.gather(StandardCharsets.UTF_8.encode(String.join("\0", notes)))) {
                notes.addAll(
                        List.of(StandardCharsets.UTF_8.decode(text).toString().split("\0")));
            }
            notes.remove("");
        }
        for (String note : notes) {
            notices.accept("note: " + note);
        }
        return placement;
    }

    private List<Device> forLoneProcess(String word) {
        return switch (word) {
            case "reference" -> List.of();
            case "auto" -> automatic();
            case "gpu", "cpu" -> best(word).subList(0, 1);
            case "all" -> best(word);
            default -> numbered(word);
        };
    }

    /** The ranks of a machine take its devices in turn. */
    private List<Device> forRank(String word) {
        if (word.equals("reference")) {
            throw VitroException.refused(Diagnostic.error("the reference engine cannot share a run among MPI ranks")
                    .withHelp("start it without a launcher, or use an OpenCL device"));
        }
        List<Device> shared = WORDS.contains(word) ? best(word) : numbered(word);
        return List.of(shared.get(ranks.localRank() % shared.size()));
    }

    private List<Device> automatic() {
        List<Device> usable = usable(ranked("auto"));
        if (!usable.isEmpty()) {
            return usable.subList(0, 1);
        }
        notes.add("using the reference engine, which is slow"
                + (drivers.get().devices().isEmpty()
                        ? ", as there is no OpenCL device\n  help: " + Drivers.ADVICE
                        : ""));
        return List.of();
    }

    /**
     * The best device, and those that add to its speed. Each gets an equal share, so n devices run at n times the speed
     * of the slowest. A device of another driver may be the same hardware again.
     */
    private List<Device> best(String word) {
        List<Device> candidates = ranked(word);
        List<Device> peers = usable(candidates);
        if (peers.isEmpty()) {
            throw refusal(candidates, word.endsWith("pu") ? word.toUpperCase(Locale.ROOT) : "device");
        }
        Device first = peers.get(0);
        peers.removeIf(
                device -> device.tier() != first.tier() || !device.platform().equals(first.platform()));
        int count = 1;
        for (int n = 2; n <= peers.size(); n++) {
            count = n * size(peers.get(n - 1)) > count * size(peers.get(count - 1)) ? n : count;
        }
        return peers.subList(0, count);
    }

    private List<Device> numbered(String indices) {
        if (!indices.matches("\\d{1,9}(\\s*,\\s*\\d{1,9})*")) {
            throw VitroException.refused(Suggestions.offer(
                    Diagnostic.error("--device cannot be `" + indices + "`")
                            .withHelp("it takes " + String.join(", ", WORDS) + ", or indices such as 0,1"),
                    indices,
                    WORDS));
        }
        List<Device> installed = drivers.get().devices();
        List<Device> devices = new ArrayList<>();
        for (String number : indices.split(",")) {
            int index = Integer.parseInt(number.strip());
            List<Device> named = index < installed.size() ? List.of(installed.get(index)) : List.of();
            if (named.isEmpty() || problem(named.get(0)).isPresent()) {
                throw refusal(named, "device " + index);
            }
            devices.addAll(named);
        }
        return devices;
    }

    /** The devices that a word stands for, the best first. */
    private List<Device> ranked(String word) {
        notes.addAll(drivers.get().failures());
        List<Device> ranked = new ArrayList<>();
        for (Device device : drivers.get().devices()) {
            String other = device.info().kind() == DeviceInfo.Kind.GPU ? "cpu" : "gpu";
            if (device.tier() != Device.Tier.OTHER && !word.equals(other)) {
                ranked.add(device);
            }
        }
        if (ranked.size() > 1) {
            ranked.sort(Comparator.comparing(Device::tier)
                    // Mesa may offer a card that its vendor's driver offers too.
                    .thenComparing(device -> device.platform().equals("rusticl"))
                    .thenComparing(device -> -size(device))
                    .thenComparing(device -> -device.info().memory()));
        }
        return ranked;
    }

    /** The candidates that can run the program, with a note for each that is passed over on the way to the first. */
    private List<Device> usable(List<Device> candidates) {
        List<Device> usable = new ArrayList<>();
        for (Device device : candidates) {
            if (problem(device).isEmpty()) {
                usable.add(device);
            } else if (usable.isEmpty()) {
                notes.add(problem(device).get());
            }
        }
        return usable;
    }

    private VitroException refusal(List<Device> unusable, String wanted) {
        if (!unusable.isEmpty()) {
            return VitroException.refused(
                    Diagnostic.error(problem(unusable.get(0)).orElseThrow()));
        }
        List<String> lines = new ArrayList<>(List.of("there is no OpenCL " + wanted));
        lines.addAll(drivers.get().failures());
        return VitroException.refused(Diagnostic.error(String.join("\n  ", lines))
                .withHelp(drivers.get().devices().isEmpty() ? Drivers.ADVICE : "`vitro devices` lists the devices"));
    }

    private Optional<String> problem(Device device) {
        if (!problems.containsKey(device)) {
            Optional<String> reason =
                    device.unsupported().isPresent() ? device.unsupported() : requirements.obstacle(device.info());
            problems.put(device, reason.map(text -> device.info().name() + " cannot run this program: " + text));
        }
        return problems.get(device);
    }

    private boolean failsSelfCheck(Placement.Devices placement) {
        Optional<Placement.Technique> technique = requirements.technique(placement);
        for (Device device : technique.isPresent() ? placement.devices() : List.<Device>of()) {
            Optional<String> fault = verifier.fault(device, technique.get());
            if (fault.isPresent()) {
                String problem = device.info().name() + " failed the self-check: " + fault.get()
                        + "\n  help: update its driver; `vitro devices --check` tests it again and prints a report";
                problems.put(device, Optional.of(problem));
                notes.add(problem);
                return true;
            }
        }
        return false;
    }

    /** In units of about 128 lanes on a GPU. Intel counts execution units, of which 16 make such a core. */
    private static double size(Device device) {
        DeviceInfo info = device.info();
        return info.computeUnits()
                / (info.kind() == DeviceInfo.Kind.GPU && info.vendor().contains("Intel") ? 16.0 : 1);
    }
}
