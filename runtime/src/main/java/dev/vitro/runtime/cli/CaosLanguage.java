package dev.vitro.runtime.cli;

import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Source;
import dev.vitro.runtime.api.CaosProgram;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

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
                    "The initial state: a snapshot folder, or ATTRIBUTE=FILE (npy, csv, png, rle, cells). Repeatable.")
            .orOneDash();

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

    @Override
    public String ending() {
        return ".caos";
    }

    @Override
    public List<Option<?>> options() {
        return List.of(TIMESTEPS, DIMSIZES, INFILE, OUT, LINK, PSIZES, FAST_MATH);
    }

    @Override
    public List<Option<?>> checkOptions() {
        return List.of(LINK);
    }

    @Override
    public Checked<Model> check(Source source, Arguments arguments) {
        CaosProgram program = CaosProgram.compile(source, arguments.all(LINK));
        return new Checked<>(new CaosModel(program), program.checked().warnings());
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
