package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.caos.output.Export;
import dev.vitro.runtime.caos.snapshot.SnapshotFolder;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.PngWriter;
import dev.vitro.runtime.plot.StudyPlot;
import dev.vitro.runtime.plot.TablePlot;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** {@code vitro export}. */
final class ExportCommand implements Command {
    private static final int PLOT_WIDTH = 1280;
    private static final int FRAMES_PER_SECOND = 10;

    /** Apart, so that other commands do not load them. */
    private static final class Own {
        static final Option<Long> TIMESTEP = Option.whole(
                "--timestep", 0, Integer.MAX_VALUE, "The frame to take, or a GIF's last (default: the last).");
        static final Option<Long> SIZE = Option.whole(
                "--size",
                16,
                16384,
                "The most pixels along a side, or a plot's width (default: a pixel for each cell).");
        static final Option<Long> FPS = Option.whole("--fps", 1, 50, "A GIF's frames a second (default 10).");
        static final Option<Boolean> NO_AGENTS = Option.flag("--no-agents", "Leave the agents out of a picture.");
        static final Option<Boolean> LEGEND = Option.flag("--legend", "Say beside a .png what its colours stand for.");
        static final Option<Long> FROM = Option.whole(
                "--from",
                0,
                Integer.MAX_VALUE,
                "For a study's table, average each run from this time step (default: its last row).");
        static final List<Option<?>> ALL = List.of(
                PictureOptions.FIELD,
                TIMESTEP,
                PictureOptions.SLICE,
                SIZE,
                PictureOptions.RANGE,
                FPS,
                NO_AGENTS,
                LEGEND,
                FROM);
    }

    private enum Format {
        PNG(Own.NO_AGENTS, Own.SIZE, PictureOptions.RANGE, Own.LEGEND),
        GIF(Own.NO_AGENTS, Own.SIZE, PictureOptions.RANGE, Own.FPS),
        VTI,
        RLE,
        TIF,
        TIFF,
        ASC,
        CSV;

        private final List<Option<?>> options =
                new ArrayList<>(List.of(PictureOptions.FIELD, Own.TIMESTEP, PictureOptions.SLICE));

        Format(Option<?>... own) {
            options.addAll(List.of(own));
        }

        static Format of(Path file) {
            return Arrays.stream(values())
                    .filter(format -> file.toString().toUpperCase(Locale.ROOT).endsWith("." + format))
                    .findFirst()
                    .orElseThrow(
                            () -> VitroException.refused(Diagnostic.error("cannot tell the format of `" + file + "`")
                                    .withHelp("the file's name ends in .png, .gif, .vti, .tif, .asc, .rle or .csv")));
        }
    }

    @Override
    public String name() {
        return "export";
    }

    @Override
    public String summary() {
        return "Convert a snapshot to .png, .gif, .vti, .tif, .asc, .rle or .csv, or plot an observer's CSV as .png.";
    }

    @Override
    public ExitCode execute(List<String> words, Terminal terminal) {
        Optional<Arguments> read = Arguments.withPaths(this, List.of("SNAPSHOT", "FILE"), Own.ALL, words, terminal);
        if (read.isPresent()) {
            Path source = read.get().path(0);
            Path file = read.get().path(1);
            if (Files.isRegularFile(source)) {
                plot(source, file, read.get(), terminal);
            } else {
                convert(source, file, read.get(), terminal);
            }
        }
        return ExitCode.DONE;
    }

    private static void plot(Path table, Path file, Arguments arguments, Terminal terminal) {
        if (!table.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.[ct]sv")) {
            throw VitroException.refused(Diagnostic.error(table + " is not a snapshot or an observer's table")
                    .withHelp("name the folder of an `observeall`, or the .csv of an `observe`"));
        }
        if (Format.of(file) != Format.PNG) {
            throw VitroException.refused(Diagnostic.error("an observer's table is plotted as a .png"));
        }
        refuseOthers(arguments, List.of(PictureOptions.FIELD, Own.SIZE, Own.FROM), "a plot");
        FileErrors.refuseToOverwrite(file, table);
        int width = arguments.get(Own.SIZE).map(Long::intValue).orElse(PLOT_WIDTH);
        if (StudyPlot.suits(table)) {
            PngWriter.write(
                    file, StudyPlot.of(table, arguments.all(PictureOptions.FIELD), arguments.get(Own.FROM), width));
            return;
        }
        arguments.refuse(List.of(Own.FROM.name()), "the table of one run");
        PngWriter.write(file, TablePlot.of(table, arguments.all(PictureOptions.FIELD), width, terminal.err()::println));
    }

    private static void convert(Path folder, Path file, Arguments arguments, Terminal terminal) {
        Format format = Format.of(file);
        refuseOthers(arguments, format.options, "a ." + format.name().toLowerCase(Locale.ROOT));
        try (SnapshotFolder snapshot = new SnapshotFolder(folder)) {
            snapshot.files().forEach(input -> FileErrors.refuseToOverwrite(file, input));
            Export export = new Export(
                    snapshot,
                    new Export.Choice(
                            entries(snapshot, format, arguments, terminal),
                            arguments.get(Own.TIMESTEP).map(snapshot::frameAt).orElse(snapshot.frames() - 1),
                            arguments.get(PictureOptions.SLICE),
                            arguments.get(Own.SIZE).map(Long::intValue),
                            arguments.get(PictureOptions.RANGE),
                            arguments.get(Own.NO_AGENTS).isEmpty()),
                    terminal.err()::println);
            switch (format) {
                case PNG -> export.png(file, arguments.has(Own.LEGEND));
                case GIF ->
                    export.gif(file, arguments.get(Own.FPS).map(Long::intValue).orElse(FRAMES_PER_SECOND));
                case VTI -> export.vti(file);
                case TIF, TIFF -> export.tif(file);
                case ASC -> export.asc(file);
                case RLE -> export.rle(file);
                case CSV -> export.csv(file);
            }
        }
    }

    private static List<Integer> entries(
            SnapshotFolder snapshot, Format format, Arguments arguments, Terminal terminal) {
        List<String> layers = snapshot.layers();
        List<String> chosen = arguments.all(PictureOptions.FIELD);
        if (format != Format.VTI && chosen.size() > 1) {
            throw VitroException.refused(Diagnostic.error("only a .vti holds several entries"));
        }
        if (format == Format.VTI || !chosen.isEmpty()) {
            return (chosen.isEmpty() ? snapshot.names() : chosen)
                    .stream().map(name -> PictureOptions.field(name, layers)).toList();
        }
        boolean isPicture = format == Format.PNG || format == Format.GIF;
        int first = isPicture ? snapshot.shown() : 0;
        List<String> offered = isPicture ? layers : snapshot.names();
        if (offered.size() > 1) {
            terminal.err()
                    .println("note: taking `" + layers.get(first) + "`; --field chooses among "
                            + String.join(", ", offered));
        }
        return List.of(first);
    }

    private static void refuseOthers(Arguments arguments, List<Option<?>> taken, String result) {
        arguments.refuse(
                Own.ALL.stream()
                        .filter(option -> !taken.contains(option))
                        .map(Option::name)
                        .toList(),
                result);
    }
}
