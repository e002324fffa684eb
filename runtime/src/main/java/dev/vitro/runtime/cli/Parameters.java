package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A program's parameters as options. */
final class Parameters {
    private final List<Language.Parameter> declared;
    private final Set<String> taken = new HashSet<>();

    Parameters(List<Language.Parameter> declared, List<Option<?>> otherOptions) {
        this.declared = declared;
        otherOptions.forEach(option -> taken.add(option.name()));
    }

    /** An option for each parameter whose name is free. */
    List<Option<?>> options() {
        return declared.stream()
                .filter(this::isFree)
                .<Option<?>>map(this::option)
                .toList();
    }

    /** Every parameter, for the help. */
    List<Option<?>> described() {
        return declared.stream().<Option<?>>map(this::option).toList();
    }

    /** The text given for each parameter that was set. */
    Map<String, String> given(Arguments arguments) {
        Map<String, String> given = new LinkedHashMap<>();
        for (Language.Parameter parameter : declared) {
            arguments.get(option(parameter)).ifPresent(value -> given.put(parameter.name(), value));
        }
        List<String> names = declared.stream().map(Language.Parameter::name).toList();
        for (Map.Entry<String, String> setting : arguments.all(Options.PARAM)) {
            requireDeclared(setting.getKey(), names);
            given.put(setting.getKey(), setting.getValue());
        }
        return given;
    }

    static void requireDeclared(String name, List<String> names) {
        Suggestions.positionOf(
                name,
                names,
                () -> Diagnostic.error("the program has no parameter `" + name + "`")
                        .withHelp("--help lists its parameters"));
    }

    private boolean isFree(Language.Parameter parameter) {
        return !taken.contains("--" + parameter.name());
    }

    private Option<String> option(Language.Parameter parameter) {
        return Option.text(
                (isFree(parameter) ? "--" : "--param ") + parameter.name(),
                parameter.type(),
                (parameter.description() + " (default " + parameter.defaultValue() + ")").strip());
    }
}
