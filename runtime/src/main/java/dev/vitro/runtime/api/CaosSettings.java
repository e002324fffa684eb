package dev.vitro.runtime.api;

import dev.vitro.frontend.caos.model.Precision;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.caos.engine.Spelling;
import dev.vitro.runtime.caos.saved.SavedRun;
import dev.vitro.runtime.checkpoint.Checkpoint;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** The part of {@link Settings} that only a CAOS program has. */
final class CaosSettings {
    Optional<List<Integer>> extents = Optional.empty();
    Optional<Integer> timesteps = Optional.empty();
    Optional<List<Integer>> parts = Optional.empty();
    Optional<Precision> precision = Optional.empty();
    Optional<Path> fork = Optional.empty();
    boolean fastMath;

    CaosSettings copy() {
        CaosSettings copy = new CaosSettings();
        copy.extents = extents;
        copy.timesteps = timesteps;
        copy.parts = parts;
        copy.precision = precision;
        copy.fork = fork;
        copy.fastMath = fastMath;
        return copy;
    }

    boolean isDefault() {
        return affectingResults().isEmpty() && parts.isEmpty() && fork.isEmpty();
    }

    /** The values of each option that was given, and that changes results. */
    Map<String, List<?>> affectingResults() {
        Map<String, List<?>> options = new LinkedHashMap<>();
        timesteps.ifPresent(length -> options.put("--timesteps", List.of(length)));
        extents.ifPresent(sizes -> options.put("--dimsizes", List.of(sizes)));
        precision.filter(Precision.SINGLE::equals).ifPresent(single -> options.put("--precision", List.of("single")));
        if (fastMath) {
            options.put("--fast-math", List.of(true));
        }
        return options;
    }

    /** The settings of a run from a checkpoint, which may change its length and its parts only. */
    CaosSettings resuming(SavedRun saved) {
        Checkpoint.requireSame("--dimsizes", extents.map(Spelling::ofSize), Spelling.ofSize(saved.extents()));
        Checkpoint.requireSame("--precision", precision.map(CaosSettings::spell), spell(saved.precision()));
        if (timesteps.orElse(saved.timesteps()) < saved.timestep()) {
            throw VitroException.refused(Diagnostic.error("the checkpoint is at time step " + saved.timestep()
                            + ", beyond the run's length of " + timesteps.orElseThrow())
                    .withHelp("--timesteps counts from the start of the first run"));
        }
        CaosSettings resumed = copy();
        resumed.extents = Optional.of(saved.extents());
        resumed.timesteps = Optional.of(timesteps.orElse(saved.timesteps()));
        resumed.precision = Optional.of(saved.precision());
        resumed.fastMath |= saved.fastMath();
        return resumed;
    }

    private static String spell(Precision precision) {
        return precision.name().toLowerCase(Locale.ROOT);
    }
}
