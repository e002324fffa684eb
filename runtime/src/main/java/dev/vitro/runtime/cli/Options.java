package dev.vitro.runtime.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** The options that both languages have. */
final class Options {
    static final Option<Boolean> HELP =
            new Option<>(List.of("--help", "-help", "-h"), "", "Show this help.", Boolean::valueOf);

    static final Option<Map.Entry<String, String>> PARAM = Option.of(
            "--param",
            "NAME=VALUE",
            "Set a parameter whose name an option already has. Others take --NAME=VALUE too.",
            text -> {
                String[] sides = text.split("=", 2);
                if (sides.length < 2) {
                    throw new IllegalArgumentException("expected NAME=VALUE");
                }
                return Map.entry(sides[0], sides[1]);
            });

    static final Option<Long> SEED =
            Option.whole("--seed", Long.MIN_VALUE, Long.MAX_VALUE, "The seed of the random choices (default 0).");

    static final Option<String> DEVICE = Option.text(
            "--device", "D", "auto (default), gpu, cpu, reference, all, or indices such as 0,1 from `vitro devices`.");

    static final Option<String> SCHEDULE =
            Option.text("--schedule", "TEXT", "Force a kernel schedule, in place of the one estimated to be fastest.");

    static final Option<Boolean> SHOW_PROGRESS = Option.flag(
                    "--show-progress", "Show progress even if standard error is not a terminal.")
            .orOneDash();

    static final Option<Boolean> QUIET = Option.flag("--quiet", "Show no progress and no closing summary.");

    static final Option<Path> STATS =
            Option.path("--stats", "FILE", "Write the device, schedule, seconds by phase and rate as JSON.");

    static final Option<Path> CHECKPOINT = Option.path(
            "--checkpoint", "FOLDER", "Save the run there at its end, and when it is interrupted or stopped.");
    static final Option<Long> CHECKPOINT_EVERY =
            Option.whole("--checkpoint-every", 1, Integer.MAX_VALUE, "Also save it every N time steps or rounds.");
    static final Option<Path> RESUME = Option.path(
            "--resume", "FOLDER", "Go on from a checkpoint, with its seed, parameters and sizes, and save there.");

    /** What every command that runs a program takes. */
    static final List<Option<?>> OF_A_RUN = List.of(
            PARAM,
            SEED,
            StudyOptions.SWEEP,
            StudyOptions.SEEDS,
            DEVICE,
            SCHEDULE,
            CHECKPOINT,
            CHECKPOINT_EVERY,
            RESUME,
            SHOW_PROGRESS,
            QUIET,
            STATS);

    private Options() {}
}
