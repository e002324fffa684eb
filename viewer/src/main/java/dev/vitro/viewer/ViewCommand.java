package dev.vitro.viewer;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.api.CaosProgram;
import dev.vitro.runtime.caos.snapshot.SnapshotFolder;
import dev.vitro.runtime.cli.Arguments;
import dev.vitro.runtime.cli.Command;
import dev.vitro.runtime.cli.ExitCode;
import dev.vitro.runtime.cli.Invocation;
import dev.vitro.runtime.cli.Option;
import dev.vitro.runtime.cli.PictureOptions;
import dev.vitro.runtime.cli.Terminal;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.PngWriter;
import dev.vitro.runtime.plot.Area;
import dev.vitro.viewer.play.Camera;
import dev.vitro.viewer.play.CaosRun;
import dev.vitro.viewer.play.CaptureFolder;
import dev.vitro.viewer.play.GammaRun;
import dev.vitro.viewer.play.GridState;
import dev.vitro.viewer.play.GridSubject;
import dev.vitro.viewer.play.Look;
import dev.vitro.viewer.play.Player;
import dev.vitro.viewer.play.ProgramFile;
import dev.vitro.viewer.play.Renderer;
import dev.vitro.viewer.play.Replay;
import dev.vitro.viewer.play.Speed;
import dev.vitro.viewer.play.Subject;
import dev.vitro.viewer.window.Viewer;
import dev.vitro.viewer.window.Window;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** {@code vitro view}, which the command line finds as a service. */
public final class ViewCommand implements Command {
    @Override
    public String name() {
        return "view";
    }

    @Override
    public String summary() {
        return "Run a program in a window, or replay a snapshot folder.";
    }

    @Override
    public List<String> refusedOptions() {
        return ViewOptions.OF_RUN_ONLY;
    }

    @Override
    public ExitCode execute(List<String> words, Terminal terminal) {
        if (terminal.ranks().size() > 1) {
            throw VitroException.refused(Diagnostic.error("the window runs in one process")
                    .withHelp("use `vitro run` under MPI, then view the snapshot folder that it writes"));
        }
        boolean namesProgram = words.stream().anyMatch(word -> word.matches("(?is)[^-].*\\.(caos|gamma)"));
        if (!namesProgram && words.stream().anyMatch(word -> !word.startsWith("-"))) {
            replay(words, terminal);
        } else {
            Supplier<Terminal> repeatable = repeatable(words, terminal);
            Supplier<Optional<Invocation>> reader =
                    () -> Invocation.ofRun(this, ViewOptions.OWN, words, repeatable.get());
            reader.get()
                    .ifPresent(invocation -> run(invocation, () -> reader.get().orElseThrow()));
        }
        return ExitCode.DONE;
    }

    private void replay(List<String> words, Terminal terminal) {
        List<Option<?>> options = new ArrayList<>(ViewOptions.OWN);
        options.add(ViewOptions.OUT);
        Arguments.withPaths(this, List.of("SNAPSHOT"), options, words, terminal).ifPresent(arguments -> {
            Path folder = arguments.path(0);
            if (Files.isRegularFile(folder)) {
                throw VitroException.refused(Diagnostic.error(folder + " is not a program or a snapshot folder")
                        .withHelp("a program's file ends in .caos or .gamma"));
            }
            String name = String.valueOf(folder.toAbsolutePath().normalize().getFileName());
            try (SnapshotFolder snapshot = new SnapshotFolder(folder);
                    CaptureFolder captures = new CaptureFolder(arguments.get(ViewOptions.OUT), name)) {
                show(name, () -> new Replay(snapshot, new Renderer(captures)), arguments, terminal);
            }
        });
    }

    private static void run(Invocation invocation, Supplier<Invocation> reader) {
        Arguments arguments = invocation.arguments();
        String name = invocation.file().getFileName().toString();
        ProgramFile file = new ProgramFile(invocation.file(), reader);
        if (invocation.model() instanceof CaosProgram) {
            try (CaptureFolder captures =
                    new CaptureFolder(arguments.get(ViewOptions.OUT), name.substring(0, name.lastIndexOf('.')))) {
                show(
                        name,
                        () -> new CaosRun(invocation, file, new Renderer(captures)),
                        arguments,
                        invocation.terminal());
            }
        } else {
            arguments.refuse(List.of("--out", "--field", "--slice", "--range"), "a Gamma program's window");
            show(name, () -> new GammaRun(invocation, file), arguments, invocation.terminal());
        }
    }

    private static void show(String name, Supplier<Subject> opener, Arguments arguments, Terminal terminal) {
        Optional<Path> screenshot = arguments.get(ViewOptions.SCREENSHOT);
        screenshot.ifPresent(FileErrors::requireWritable);
        try (Window window = new Window(
                        arguments.get(ViewOptions.WINDOW).orElse(Window.USUAL), arguments.get(ViewOptions.DENSITY));
                Subject subject = opener.get();
                Player player = new Player(
                        subject,
                        arguments
                                .get(ViewOptions.SPEED)
                                .orElse(screenshot.isPresent() ? Speed.FULL : Speed.toWatch(subject.length())),
                        firstLook(subject, arguments),
                        terminal.err(),
                        window::wake);
                Viewer viewer = new Viewer(window, player, name)) {
            if (screenshot.isPresent()) {
                player.runToEnd();
                PngWriter.write(screenshot.get(), viewer.screenshot());
            } else {
                player.start(!arguments.has(ViewOptions.PAUSED));
                // Ctrl-C then closes the window in order, which completes a recording.
                terminal.interrupt().defer();
                viewer.run(terminal.interrupt()::requested);
            }
        }
    }

    private static Look firstLook(Subject subject, Arguments arguments) {
        String field = "";
        Map<Integer, Integer> depths = new HashMap<>();
        if (subject instanceof GridSubject grid) {
            GridState.Outline outline = grid.renderer().outline();
            List<String> names = outline.names();
            field = arguments
                    .get(PictureOptions.FIELD)
                    .map(name -> names.get(PictureOptions.field(name, names)))
                    .orElse("");
            if (arguments.has(PictureOptions.RANGE)) {
                grid.renderer()
                        .fixRange(
                                names.get(outline.numberOf(field)),
                                arguments.get(PictureOptions.RANGE).orElseThrow());
            }
            Box slice = outline.axes().slice(2, arguments.get(PictureOptions.SLICE));
            IntStream.range(2, slice.rank()).forEach(axis -> depths.put(axis, slice.start(axis)));
        }
        return new Look(field, depths, Camera.WHOLE, new Area(0, 0, 1, 1), 1, Optional.empty());
    }

    /** Terminals that each give all of standard input, since a run that starts again reads its terms again. */
    private static Supplier<Terminal> repeatable(List<String> words, Terminal terminal) {
        if (words.stream().noneMatch(word -> word.equals("-") || word.endsWith("=-"))) {
            return () -> terminal;
        }
        try {
            byte[] input = terminal.in().readAllBytes();
            return () -> new Terminal(
                    new ByteArrayInputStream(input),
                    terminal.out(),
                    terminal.err(),
                    terminal.interactive(),
                    terminal.interrupt());
        } catch (IOException e) {
            throw FileErrors.reading(Path.of("standard input"), e);
        }
    }
}
