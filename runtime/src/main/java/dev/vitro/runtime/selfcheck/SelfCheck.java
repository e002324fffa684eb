package dev.vitro.runtime.selfcheck;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.DeviceChoice;
import dev.vitro.runtime.Placement.Technique;
import dev.vitro.runtime.opencl.BuildFailure;
import dev.vitro.runtime.opencl.Device;
import java.util.List;
import java.util.Optional;
import org.jocl.CLException;

/** Runs small programs on a device beside the reference engines, since drivers miscompile. */
public final class SelfCheck implements DeviceChoice.Verifier {
    /** The short form, once for each technique on each device and driver version. */
    @Override
    public Optional<String> fault(Device device, Technique technique) {
        if ("off".equals(System.getenv("VITRO_SELF_CHECK"))) {
            return Optional.empty();
        }
        // Of the runs of a study that start together, one makes the check.
        synchronized (device) {
            VerdictCache cache = new VerdictCache(device, technique);
            Optional<String> known = cache.fault();
            return known.isPresent() || cache.hasPassed()
                    ? known
                    : run(device, samples(technique).subList(0, 1), cache);
        }
    }

    /** The long form, whose verdict replaces any earlier one. */
    static Optional<String> recheck(Device device, Technique technique) {
        VerdictCache cache = new VerdictCache(device, technique);
        cache.clear();
        return run(device, samples(technique), cache);
    }

    /** The first is the short form. Gamma's schedule for GPUs reaches the claims sooner. */
    private static List<CheckProgram> samples(Technique technique) {
        return switch (technique) {
            case ARRAYS -> cells("arrays.caos", 37, "arrays");
            case BIT_PLANES -> cells("planes.caos", 50, "planes");
            case AGENTS -> List.of(new CheckProgram("agents.caos", 24, ""), new CheckProgram("agents.caos", 200, ""));
            case GAMMA ->
                List.of(new CheckProgram("claims.gamma", 900, "gpu"), new CheckProgram("claims.gamma", 3000, ""));
        };
    }

    private static List<CheckProgram> cells(String file, int size, String representation) {
        return List.of(
                new CheckProgram(file, size, representation + ",steps=3"),
                new CheckProgram(file, 300, representation),
                new CheckProgram(file, 129, representation + ",steps=0"));
    }

    private static Optional<String> run(Device device, List<CheckProgram> samples, VerdictCache cache) {
        Optional<String> fault = Optional.empty();
        for (int i = 0; i < samples.size() && fault.isEmpty(); i++) {
            try {
                fault = samples.get(i).mismatch(device);
            } catch (CLException | BuildFailure | VitroException e) {
                // Not remembered, as the device may only be busy or short of memory.
                return Optional.of(samples.get(i) + " did not run: " + e.getMessage());
            }
        }
        cache.remember(fault);
        return fault;
    }
}
