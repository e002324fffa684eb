package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Source;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.Placement;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.FileErrors;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * What the command line asks of a run.
 *
 * @param parameters the text given for each parameter that was set; every name is one of the program's
 * @param sources the program and the files that it links
 * @param resumed the checkpoint to go on from, whose seed and parameters are the request's
 */
public record Request(
        Path program,
        Arguments arguments,
        Map<String, String> parameters,
        Terminal terminal,
        List<Source> sources,
        Optional<Checkpoint> resumed) {
    public Communicator ranks() {
        return terminal.ranks();
    }

    /** The same request with one parameter set. */
    public Request with(String parameter, String value) {
        return with(Map.of(parameter, value));
    }

    Request with(Map<String, String> values) {
        Map<String, String> changed = new LinkedHashMap<>(parameters);
        changed.putAll(values);
        return new Request(program, arguments, changed, terminal, sources, resumed);
    }

    public long seed() {
        return resumed.map(saved -> saved.identity().seed())
                .orElse(arguments.get(Options.SEED).orElse(0L));
    }

    /** Collective: where to save the run, if that is asked for. */
    public Optional<Checkpoints> checkpoints() {
        return new CheckpointOptions(program, sources, arguments).open(this);
    }

    /** What both languages take, in the terms of the Java API. */
    public Settings settings() {
        Settings settings =
                new Settings().seed(seed()).notices(terminal.err()::println).job(ranks(), resumed);
        parameters.forEach(settings::parameter);
        arguments.get(Options.DEVICE).ifPresent(settings::device);
        arguments.get(Options.SCHEDULE).ifPresent(settings::schedule);
        return settings;
    }

    /** Where {@code --device} puts the run. */
    public Placement placement(Function<DeviceInfo, Optional<String>> obstacle) {
        return settings().place(obstacle);
    }

    /** Like {@link #placement}, for a command that has nothing to show without a device. */
    public Placement.Devices devices(Function<DeviceInfo, Optional<String>> obstacle) {
        return placement(obstacle).requireDevices();
    }

    /** Refuses to go on if {@code --stats} names a file that the run reads. */
    public void protect(Path input) {
        arguments.get(Options.STATS).ifPresent(stats -> FileErrors.refuseToOverwrite(stats, input));
    }
}
