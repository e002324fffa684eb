package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.cluster.JobFailure;
import dev.vitro.runtime.cluster.Launcher;
import dev.vitro.runtime.opencl.BuildFailure;
import dev.vitro.runtime.opencl.Drivers;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.stream.Collectors;
import org.jocl.CL;
import org.jocl.CLException;

/** The {@code vitro} command. */
public final class Main {
    private static final List<Command> BUILT_IN = List.of(
            new RunCommand(),
            new CheckCommand(),
            new EmitCommand(),
            new ExportCommand(),
            new ImportCommand(),
            new DevicesCommand());

    private Main() {}

    public static void main(String[] words) {
        Interrupt interrupt = new Interrupt();
        Runtime.getRuntime().addShutdownHook(new Thread(interrupt::onShutdown, "interrupt"));
        Terminal terminal = new Terminal(
                System.in,
                new FileOutputStream(FileDescriptor.out),
                new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8),
                Boolean.getBoolean("vitro.interactive"),
                interrupt);
        ExitCode code = ExitCode.FAILED;
        try {
            Optional<Launcher> launcher = Launcher.detect(System.getenv());
            code = launcher.isPresent()
                    ? Ranks.execute(launcher.get(), List.of(words), terminal)
                    : execute(List.of(words), terminal);
        } finally {
            interrupt.commandEnded(code);
        }
        Drivers.awaitOpening();
        System.exit(code.ordinal());
    }

    /** Runs a command line, and explains on the terminal any failure that is not a defect of Vitro. */
    public static ExitCode execute(List<String> words, Terminal terminal) {
        try {
            ExitCode code = dispatch(words, terminal);
            terminal.ranks().barrier();
            return code;
        } catch (VitroException e) {
            return end(
                    terminal,
                    e.kind() == VitroException.Kind.REFUSED ? ExitCode.REFUSED : ExitCode.FAILED,
                    e.getMessage());
        } catch (JobFailure e) {
            return end(terminal, ExitCode.values()[e.exitCode()], e.getMessage());
        } catch (CLException e) {
            return fail(
                    terminal,
                    "the OpenCL driver failed with " + CL.stringFor_errorCode(e.getStatus()),
                    "try a smaller problem, or another device with --device");
        } catch (BuildFailure e) {
            return fail(
                    terminal,
                    "the OpenCL driver could not build the kernels:\n" + e.getMessage(),
                    "`vitro emit` prints their source; --device reference needs none");
        } catch (OutOfMemoryError e) {
            return fail(
                    terminal,
                    "out of memory; Java may use " + (Runtime.getRuntime().maxMemory() >> 20) + " MiB",
                    "try a smaller problem, or raise the limit as in VITRO_JAVA_OPTIONS=-Xmx64g");
        }
    }

    private static ExitCode fail(Terminal terminal, String message, String help) {
        return end(
                terminal,
                ExitCode.FAILED,
                Diagnostic.error(message).withHelp(help).render());
    }

    private static ExitCode end(Terminal terminal, ExitCode code, String message) {
        return ExitCode.values()[terminal.ranks().fail(code.ordinal(), message, terminal.err())];
    }

    private static ExitCode dispatch(List<String> words, Terminal terminal) {
        if (words.isEmpty()) {
            terminal.err().print(usage());
            return ExitCode.REFUSED;
        }
        String name = words.get(0);
        if (name.equals("help") || Options.HELP.names().contains(name)) {
            terminal.print(usage());
            return ExitCode.DONE;
        }
        if (name.equals("--version")) {
            terminal.print("vitro " + Main.class.getPackage().getImplementationVersion() + "\n");
            return ExitCode.DONE;
        }
        // Looking for services opens every jar, which a built-in command need not wait for.
        return named(name, BUILT_IN)
                .or(() -> named(name, allCommands()))
                .orElseThrow(() -> unknown(name))
                .execute(words.subList(1, words.size()), terminal);
    }

    private static Optional<Command> named(String name, List<Command> commands) {
        return commands.stream().filter(command -> command.name().equals(name)).findFirst();
    }

    private static List<Command> allCommands() {
        List<Command> commands = new ArrayList<>(BUILT_IN);
        ServiceLoader.load(Command.class).forEach(commands::add);
        return commands;
    }

    private static VitroException unknown(String name) {
        if (name.equals("view")) {
            return VitroException.refused(Diagnostic.error("this Vitro was built without the viewer")
                    .withHelp("build it without VITRO_HEADLESS; `vitro export` makes pictures with no window"));
        }
        String help = Language.of(name).isPresent()
                ? "to run it: vitro run " + name
                : Suggestions.nearest(
                                name, allCommands().stream().map(Command::name).toList())
                        .map(near -> "did you mean `" + near + "`?")
                        .orElse("`vitro --help` lists the commands");
        return VitroException.refused(
                Diagnostic.error("there is no command `" + name + "`").withHelp(help));
    }

    private static String usage() {
        return "Usage: vitro COMMAND [PROGRAM] [options]\n\n"
                + allCommands().stream()
                        .map(command -> String.format("  %-9s %s\n", command.name(), command.summary()))
                        .collect(Collectors.joining())
                + "\n`vitro run PROGRAM --help` lists the options and the program's parameters.\n";
    }
}
