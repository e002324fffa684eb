package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** A parsed command line. */
public final class Arguments {
    private static final int HELP_WIDTH = 100;

    private final List<Option<?>> options;
    private final CommandLine.ParseResult parsed;

    /** Words that fit no option are kept for {@link #refuseUnknown}. */
    Arguments(List<Option<?>> options, List<String> words) {
        this.options = options;
        try {
            parsed = parser(options).parseArgs(words.toArray(String[]::new));
        } catch (CommandLine.MissingParameterException e) {
            OptionSpec option = (OptionSpec) e.getMissing().get(0);
            throw VitroException.refused(Diagnostic.error(option.longestName() + " needs a value")
                    .withHelp("write " + option.longestName() + "=" + option.paramLabel()));
        } catch (CommandLine.ParameterException e) {
            throw VitroException.refused(Diagnostic.error(e.getMessage()));
        }
    }

    /**
     * Reads the words of a command that takes a path for each of its {@code operands}, and no program.
     *
     * @return nothing if help was asked for, and has been printed
     */
    public static Optional<Arguments> withPaths(
            Command command, List<String> operands, List<Option<?>> options, List<String> words, Terminal terminal) {
        String usage = "vitro " + command.name() + " " + String.join(" ", operands) + " [options]";
        if (words.stream().anyMatch(Options.HELP.names()::contains)) {
            terminal.print("Usage: " + usage + "\n" + command.summary() + "\n\nOptions:\n" + describe(options));
            return Optional.empty();
        }
        Arguments arguments = new Arguments(options, words);
        arguments.refuseUnknown(operands.size());
        if (arguments.parsed.unmatched().size() < operands.size()) {
            throw VitroException.refused(Diagnostic.error("the command is " + usage));
        }
        return Optional.of(arguments);
    }

    /** One of the operands of {@link #withPaths}. */
    public Path path(int operand) {
        return Path.of(operand(operand));
    }

    /** An operand as it was typed, for one that need not be a path. */
    String operand(int operand) {
        return parsed.unmatched().get(operand);
    }

    public boolean has(Option<?> option) {
        return parsed.hasMatchedOption(option.name());
    }

    /** Refuses those of the named options that were given, as they do not apply to something. */
    public void refuse(List<String> names, String something) {
        for (String name : names) {
            if (parsed.hasMatchedOption(name)) {
                throw VitroException.refused(Diagnostic.error(name + " does not apply to " + something));
            }
        }
    }

    /** The last value given. */
    public <T> Optional<T> get(Option<T> option) {
        return all(option).stream().reduce((earlier, later) -> later);
    }

    /** Every value given, in order. */
    public <T> List<T> all(Option<T> option) {
        return has(option)
                ? parsed.matchedOption(option.name()).originalStringValues().stream()
                        .map(option::read)
                        .toList()
                : List.of();
    }

    /** Refuses the first word that fits no option, and any value that its option cannot read. */
    void refuseUnknown() {
        refuseUnknown(0);
    }

    private void refuseUnknown(int operands) {
        int taken = 0;
        while (taken < Math.min(operands, parsed.unmatched().size())
                && !parsed.unmatched().get(taken).startsWith("-")) {
            taken++;
        }
        if (parsed.unmatched().size() == taken) {
            options.forEach(this::all);
            return;
        }
        String word = parsed.unmatched().get(taken);
        if (!word.startsWith("-")) {
            throw VitroException.refused(Diagnostic.error("unexpected argument `" + word + "`")
                    .withHelp("options take the form --name=value"));
        }
        String name = word.split("=", 2)[0];
        List<String> known =
                options.stream().map(option -> option.name().substring(2)).toList();
        throw VitroException.refused(Diagnostic.error("there is no option or parameter `" + name + "`")
                .withHelp(Suggestions.nearest(name.replaceFirst("^-+", ""), known)
                        .map(near -> "did you mean `--" + near + "`?")
                        .orElse("--help lists them")));
    }

    /** The lines of the help that describe some options. */
    static String describe(List<Option<?>> options) {
        List<Option<?>> byFullName = new ArrayList<>();
        for (Option<?> option : options) {
            byFullName.add(new Option<>(List.of(option.name()), option.label(), option.description(), option.reader()));
        }
        CommandSpec spec = parser(byFullName).getCommandSpec();
        spec.usageMessage().sortOptions(false).width(HELP_WIDTH).longOptionsMaxWidth(28);
        return new CommandLine.Help(spec, CommandLine.Help.defaultColorScheme(CommandLine.Help.Ansi.OFF)).optionList();
    }

    private static CommandLine parser(List<Option<?>> options) {
        CommandSpec spec = CommandSpec.create().interpolateVariables(false);
        options.forEach(option -> spec.addOption(option.spec()));
        spec.parser()
                .expandAtFiles(false)
                .posixClusteredShortOptionsAllowed(false)
                .overwrittenOptionsAllowed(true)
                .unmatchedArgumentsAllowed(true);
        return new CommandLine(spec);
    }
}
