package dev.vitro.runtime.caos.snapshot;

import dev.vitro.runtime.format.NpyReader;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Where a snapshot's run stood at its last frame, for a run that goes on from it.
 *
 * @param agents how many there were, by kind's name; a snapshot of Vitro 0.1.0 does not say
 */
public record LastFrame(
        Path folder, SnapshotIndex index, long frame, long timestep, long nextIdentity, Map<String, Long> agents) {
    public static LastFrame of(Path folder) {
        SnapshotIndex index = SnapshotIndex.read(folder);
        long[] timesteps = SnapshotFolder.framesOf(folder);
        int frame = timesteps.length - 1;
        long[] census = new long[1 + index.kinds().size()];
        Map<String, Long> agents = new LinkedHashMap<>();
        if (!index.kinds().isEmpty()) {
            try (NpyReader rows = NpyReader.open(SnapshotIndex.censusIn(folder))) {
                rows.read((long) frame * census.length, census, census.length);
            }
            index.kinds()
                    .forEach(kind -> agents.put(kind, census[1 + index.kinds().indexOf(kind)]));
        }
        return new LastFrame(folder, index, frame, timesteps[frame], census[0], agents);
    }

    /** The offset with which a run's draws follow on from these. It wraps around, as the generator's counter does. */
    public int streamOffset() {
        return (int) (index.streamOffset() + timestep);
    }

    /** Whether the snapshot's own run wrote this table of agents. */
    public boolean wrote(Path table) {
        Path whole = table.toAbsolutePath().normalize();
        return index.agents().stream()
                .anyMatch(own ->
                        folder.resolve(own.path()).toAbsolutePath().normalize().equals(whole));
    }
}
