package dev.vitro.runtime.cli;

import dev.vitro.runtime.api.Model;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A program's parameters as options. */
final class ParameterOptions {
    private final List<Model.Parameter> declared;
    private final Map<String, Option<?>> taken = new HashMap<>();

    ParameterOptions(List<Model.Parameter> declared, List<Option<?>> otherOptions) {
        this.declared = declared;
        otherOptions.forEach(option -> taken.put(option.name(), option));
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

    /** The words, with {@code --param} for each value that an option of a parameter's name {@link Option#declines}. */
    List<String> route(List<String> words) {
        List<String> routed = new ArrayList<>(words);
        for (Model.Parameter parameter : declared) {
            Option<?> option = taken.get("--" + parameter.name());
            for (int i = 0; option != null && i < routed.size(); i++) {
                String[] sides = routed.get(i).split("=", 2);
                boolean apart = sides.length == 1 && i + 1 < routed.size();
                String value = apart ? routed.get(i + 1) : sides[sides.length - 1];
                if (sides[0].equals(option.name()) && option.declines(value)) {
                    routed.subList(i, apart ? i + 2 : i + 1).clear();
                    routed.add(i, Options.PARAM.name() + "=" + parameter.name() + "=" + value);
                }
            }
        }
        return routed;
    }

    /** The text given for each parameter that was set. */
    Map<String, String> given(Arguments arguments) {
        Map<String, String> given = new LinkedHashMap<>();
        for (Model.Parameter parameter : declared) {
            arguments.get(option(parameter)).ifPresent(value -> given.put(parameter.name(), value));
        }
        arguments.all(Options.PARAM).forEach(setting -> given.put(setting.getKey(), setting.getValue()));
        return given;
    }

    private boolean isFree(Model.Parameter parameter) {
        return !taken.containsKey("--" + parameter.name());
    }

    private Option<String> option(Model.Parameter parameter) {
        return Option.text(
                (isFree(parameter) ? "--" : "--param ") + parameter.name(),
                parameter.type(),
                (parameter.description() + " (default " + parameter.defaultValue() + ")").strip());
    }
}
