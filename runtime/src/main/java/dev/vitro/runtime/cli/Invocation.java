package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.api.Model;
import dev.vitro.runtime.api.Settings;
import dev.vitro.runtime.opencl.Drivers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * A command line that names a program: the program checked, and the options read.
 *
 * @param parameters the text given for each parameter that was set
 */
public record Invocation(
        Path file, Model model, Arguments arguments, Map<String, String> parameters, Terminal terminal) {
    /** The options in the terms of the API, apart from those that only {@code vitro run} honours. */
    public Settings settings() {
        Settings settings = new Settings().notices(terminal.err()::println).standardInput(terminal.in());
        parameters.forEach(settings::parameter);
        arguments.get(Options.SEED).ifPresent(settings::seed);
        arguments.get(Options.DEVICE).ifPresent(settings::device);
        arguments.get(Options.SCHEDULE).ifPresent(settings::schedule);
        arguments.get(Options.RESUME).ifPresent(settings::resume);
        Language.of(file.toString()).orElseThrow().configure(settings, arguments);
        return settings;
    }

    /** The same with one parameter set. */
    public Invocation with(String parameter, String value) {
        Map<String, String> changed = new LinkedHashMap<>(parameters);
        changed.put(parameter, value);
        return new Invocation(file, model, arguments, changed, terminal);
    }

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
                .filter(word -> !word.startsWith("-") && Language.of(word).isPresent())
                .findFirst();
        if (named.isEmpty()) {
            if (!help) {
                throw noProgram(command, words);
            }
            terminal.print(heading(command, "PROGRAM") + section("Options", takenBy(command, options)));
            for (Language language : Language.all()) {
                terminal.print(section(
                        "Options for " + language.ending() + " programs", takenBy(command, optionsOf.apply(language))));
            }
            return Optional.empty();
        }
        rest.remove(named.get());
        // Parsing the options to learn the device would take half the time that this saves.
        if (runs && !help && words.stream().noneMatch(word -> word.endsWith("reference"))) {
            Drivers.openEarly();
        }
        Path program = Path.of(named.get());
        Language language = Language.of(named.get()).orElseThrow();
        options.addAll(0, optionsOf.apply(language));

        Arguments early = new Arguments(options, rest);
        early.refuse(command.refusedOptions(), "`vitro " + command.name() + "`; use `vitro run`");
        Model model = language.compile(program, early);
        model.warnings().forEach(terminal.err()::println);
        List<Model.Parameter> declared = runs ? model.declarations() : List.of();
        ParameterOptions parameters = new ParameterOptions(declared, options);
        if (help) {
            terminal.print(heading(command, named.get())
                    + section("Parameters", parameters.described())
                    + section("Tables", runs ? tablesOf(model) : List.of())
                    + section("Options", takenBy(command, options)));
            return Optional.empty();
        }
        options.addAll(parameters.options());
        for (String table : model.tables().keySet()) {
            String option = "--" + table;
            if (options.stream().noneMatch(known -> known.name().equals(option))
                    && rest.stream().anyMatch(word -> word.split("=", 2)[0].equals(option))) {
                throw VitroException.refused(Diagnostic.error("`" + table + "` is a table, which comes from a file")
                        .withHelp("write --infile " + table + "=FILE"));
            }
        }
        Arguments arguments = new Arguments(options, parameters.route(rest));

        arguments.refuseUnknown();
        return Optional.of(new Invocation(program, model, arguments, parameters.given(arguments), terminal));
    }

    private static List<Option<?>> tablesOf(Model model) {
        return model.tables().entrySet().stream()
                .<Option<?>>map(table -> Option.text("--infile " + table.getKey(), "FILE", table.getValue()))
                .toList();
    }

    private static VitroException noProgram(Command command, List<String> words) {
        return VitroException.refused(Diagnostic.error(
                        words.isEmpty() || words.get(0).startsWith("-")
                                ? "`vitro " + command.name() + "` needs a program"
                                : "cannot tell the language of `" + words.get(0) + "`")
                .withHelp("a program's file ends in "
                        + Language.all().stream().map(Language::ending).collect(Collectors.joining(" or "))));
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
