package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.Checkpoints;
import dev.vitro.runtime.checkpoint.Identity;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * Reads the options that save and resume a run.
 *
 * @param sources the program and the files that it links
 */
record CheckpointOptions(Path program, List<Source> sources, Arguments arguments) {
    static final Option<Path> FOLDER = Option.path(
            "--checkpoint", "FOLDER", "Save the run there at its end, and when it is interrupted or stopped.");
    static final Option<Long> EVERY =
            Option.whole("--checkpoint-every", 1, Integer.MAX_VALUE, "Also save it every N time steps or rounds.");
    static final Option<Path> RESUME =
            Option.path("--resume", "FOLDER", "Go on from a checkpoint, with its seed, parameters and sizes.");
    static final List<Option<?>> ALL = List.of(FOLDER, EVERY, RESUME);

    /** The checkpoint to go on from, which the seed and the parameters that were given must agree with. */
    Optional<Checkpoint> resumed(List<Language.Parameter> declared, Map<String, String> given) {
        if (arguments.has(EVERY) && folder().isEmpty()) {
            throw VitroException.refused(
                    Diagnostic.error("--checkpoint-every needs a folder").withHelp("add --checkpoint FOLDER"));
        }
        Optional<Checkpoint> resumed =
                arguments.get(RESUME).map(folder -> Checkpoint.open(folder, name(), Identity.fingerprintOf(sources)));
        resumed.map(Checkpoint::identity).ifPresent(saved -> {
            requireSame("--seed", arguments.get(Options.SEED).map(String::valueOf), String.valueOf(saved.seed()));
            for (Language.Parameter parameter : declared) {
                requireSame(
                        "`" + parameter.name() + "`",
                        Optional.ofNullable(given.get(parameter.name())),
                        saved.parameters().getOrDefault(parameter.name(), parameter.defaultValue()));
            }
        });
        return resumed;
    }

    Optional<Checkpoints> open(Request request) {
        return folder().map(folder -> new Checkpoints(
                folder,
                arguments.get(EVERY).map(OptionalLong::of).orElse(OptionalLong.empty()),
                new Identity(name(), Identity.fingerprintOf(sources), request.seed(), request.parameters()),
                request.resumed(),
                request.ranks()));
    }

    private Optional<Path> folder() {
        return arguments.get(FOLDER).or(() -> arguments.get(RESUME).filter(folder -> arguments.has(EVERY)));
    }

    private String name() {
        return program.getFileName().toString();
    }

    private static void requireSame(String setting, Optional<String> given, String saved) {
        if (given.isPresent() && !given.get().equals(saved)) {
            throw VitroException.refused(
                    Diagnostic.error(setting + " is " + given.get() + ", but the checkpoint has " + saved)
                            .withHelp("leave it out: a resumed run keeps its seed and parameters"));
        }
    }
}
