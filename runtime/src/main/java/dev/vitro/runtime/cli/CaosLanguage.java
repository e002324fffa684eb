package dev.vitro.runtime.cli;

import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.runtime.api.CaosProgram;
import dev.vitro.runtime.api.Model;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.checkpoint.Checkpoint;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** CAOS on the command line. */
final class CaosLanguage implements Language {
    static final Option<Long> TIMESTEPS = Option.whole(
                    "--timesteps", 0, Integer.MAX_VALUE, "The run's length (default: the program's, else 100).")
            .orOneDash();

    static final Option<List<Integer>> DIMSIZES = Option.of(
                    "--dimsizes", "128x64", "The grid's extents, in the order of the axes.", CaosLanguage::sizes)
            .orOneDash();

    static final Option<String> INFILE = Option.text(
                    "--infile",
                    "PATH",
                    "The initial state: a snapshot folder, ATTRIBUTE=FILE (an array, table, image, pattern or raster), KIND=FILE for agents, or TABLE=FILE. Repeatable.")
            .orOneDash();

    static final Option<Path> FORK = Option.path(
                    "--fork",
                    "FOLDER",
                    "Start a new run from a checkpoint, with any other seed or parameters that keep its grid.")
            .claiming(value -> Checkpoint.isIn(Path.of(value)));

    static final Option<Path> OUT =
            Option.path("--out", "FOLDER", "Where the observers write (default: a new folder under runs/).");

    static final Option<Path> LINK =
            Option.path("--link", "FILE.cl", "OpenCL functions that the program's externs name. Repeatable.");

    static final Option<List<Integer>> PSIZES = Option.of(
                    "--psizes",
                    "2x2",
                    "The parts that each axis is cut into (default: the split with the least halo).",
                    CaosLanguage::sizes)
            .orOneDash();

    static final Option<Boolean> FAST_MATH =
            Option.flag("--fast-math", "Let the driver fuse and reorder floating-point arithmetic.");

    static final Option<Boolean> PRECISION = Option.choice(
            "--precision",
            Map.of("single", true, "double", false),
            "With single, run every double as a float, for devices that have none.");

    @Override
    public String ending() {
        return ".caos";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(TIMESTEPS, DIMSIZES, INFILE, FORK, OUT, LINK, PSIZES, FAST_MATH, PRECISION);
    }

    @Override
    public List<Option<?>> checkOptions() {
        return List.of(LINK);
    }

    @Override
    public Model compile(Path file, Arguments arguments) {
        return CaosProgram.compile(file, arguments.all(LINK).toArray(Path[]::new));
    }

    @Override
    public void configure(Settings settings, Arguments arguments) {
        settings.fastMath(arguments.has(FAST_MATH));
        arguments.get(PRECISION).ifPresent(settings::singlePrecision);
        arguments.get(PSIZES).ifPresent(settings::psizes);
        arguments.get(DIMSIZES).ifPresent(settings::dimsizes);
        arguments.get(TIMESTEPS).map(Long::intValue).ifPresent(settings::timesteps);
        arguments.get(FORK).ifPresent(settings::fork);
        arguments.all(INFILE).forEach(settings::infile);
    }

    private static List<Integer> sizes(String text) {
        List<Integer> sizes = new ArrayList<>();
        for (String size : text.split("[xX×]", -1)) {
            if (!size.strip().matches("0*[1-9]\\d{0,9}") || Long.parseLong(size.strip()) > Limits.EXTENT) {
                throw new IllegalArgumentException(
                        "expected a number from 1 to " + Limits.EXTENT + " for each axis, as in 128x64");
            }
            sizes.add(Integer.parseInt(size.strip()));
        }
        return List.copyOf(sizes);
    }
}
