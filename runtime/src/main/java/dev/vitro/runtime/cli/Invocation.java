package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.DeviceChoice;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.format.SourceFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** A command line that names a program: the program checked, and the options read. */
public record Invocation(Language.Model model, Request request) {

    /**
     * Reads the words of a command that takes the options of {@code run} and its {@code own}.
     *
     * @return nothing if help was asked for, and has been printed
     */
    public static Optional<Invocation> ofRun(
            Command command, List<Option<?>> own, List<String> words, Terminal terminal) {
        return read(command, true, own, words, terminal);
    }

    static Optional<Invocation> ofCheck(Command command, List<String> words, Terminal terminal) {
        return read(command, false, List.of(), words, terminal);
    }

    private static Optional<Invocation> read(
            Command command, boolean runs, List<Option<?>> own, List<String> words, Terminal terminal) {
        boolean help = words.stream().anyMatch(Options.HELP.names()::contains);
        List<Option<?>> options = new ArrayList<>(own);
        options.addAll(runs ? Options.OF_A_RUN : List.of());
        options.add(Options.HELP);
        Function<Language, List<Option<?>>> optionsOf = runs ? Language::options : Language::checkOptions;
        List<String> rest = new ArrayList<>(words);
        Optional<String> named = words.stream()
                .filter(word -> !word.startsWith("-") && Languages.of(word).isPresent())
                .findFirst();
        if (named.isEmpty()) {
            if (!help) {
                throw noProgram(command, words);
            }
            terminal.print(heading(command, "PROGRAM") + section("Options", takenBy(command, options)));
            for (Language language : Languages.ALL) {
                terminal.print(section(
                        "Options for " + language.ending() + " programs", takenBy(command, optionsOf.apply(language))));
            }
            return Optional.empty();
        }
        rest.remove(named.get());
        // Parsing the options to learn the device would take half the time that this saves.
        if (runs && !help && words.stream().noneMatch(word -> word.endsWith("reference"))) {
            DeviceChoice.openDriversEarly();
        }
        Path program = Path.of(named.get());
        Language language = Languages.of(named.get()).orElseThrow();
        options.addAll(0, optionsOf.apply(language));
        Source source = SourceFile.read(program);
        Arguments early = new Arguments(options, rest);
        early.refuse(command.refusedOptions(), "`vitro " + command.name() + "`; use `vitro run`");
        Checked<Language.Model> checked = language.check(source, early);
        checked.warnings().forEach(warning -> terminal.err().println(warning.render()));
        List<Language.Parameter> declared = runs ? checked.program().parameters() : List.of();
        Parameters parameters = new Parameters(declared, options);
        if (help) {
            terminal.print(heading(command, named.get())
                    + section("Parameters", parameters.described())
                    + section("Options", takenBy(command, options)));
            return Optional.empty();
        }
        options.addAll(parameters.options());
        Arguments arguments = new Arguments(options, rest);

        arguments.refuseUnknown();
        List<Source> sources = new ArrayList<>(List.of(source));
        sources.addAll(checked.program().linked());
        Map<String, String> given = parameters.given(arguments);
        Optional<Checkpoint> resumed = new CheckpointOptions(program, sources, arguments).resumed(declared, given);
        Request request = new Request(
                program,
                arguments,
                resumed.map(saved -> saved.identity().parameters()).orElse(given),
                terminal,
                sources,
                resumed);
        request.protect(program);
        return Optional.of(new Invocation(checked.program(), request));
    }

    private static VitroException noProgram(Command command, List<String> words) {
        return VitroException.refused(Diagnostic.error(
                        words.isEmpty() || words.get(0).startsWith("-")
                                ? "`vitro " + command.name() + "` needs a program"
                                : "cannot tell the language of `" + words.get(0) + "`")
                .withHelp("a program's file ends in " + Languages.endings()));
    }

    private static String heading(Command command, String program) {
        return "Usage: vitro " + command.name() + " " + program + " [options]\n" + command.summary() + "\n";
    }

    private static List<Option<?>> takenBy(Command command, List<Option<?>> options) {
        return options.stream()
                .filter(option -> !command.refusedOptions().contains(option.name()))
                .toList();
    }

    private static String section(String title, List<Option<?>> options) {
        return options.isEmpty() ? "" : "\n" + title + ":\n" + Arguments.describe(options);
    }
}
