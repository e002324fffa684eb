package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.source.VitroException;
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

    public boolean has(Option<?> option) {
        return parsed.hasMatchedOption(option.name());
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
        if (parsed.unmatched().isEmpty()) {
            options.forEach(this::all);
            return;
        }
        String word = parsed.unmatched().get(0);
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
