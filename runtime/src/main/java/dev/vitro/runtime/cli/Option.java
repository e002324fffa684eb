package dev.vitro.runtime.cli;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import picocli.CommandLine.Model.OptionSpec;

/**
 * An option and the type of its value. Given twice, {@link Arguments#get} takes the last and {@link Arguments#all}
 * both.
 *
 * @param label stands for the value in the help; empty for a flag
 * @param reader throws an {@code IllegalArgumentException} whose message says what was expected
 * @param claims the values that it keeps from a parameter of its name, so that a new option takes no name from a program
 */
public record Option<T>(
        List<String> names, String label, String description, Function<String, T> reader, Predicate<String> claims) {
    Option(List<String> names, String label, String description, Function<String, T> reader) {
        this(names, label, description, reader, value -> true);
    }

    public static Option<Boolean> flag(String name, String description) {
        return new Option<>(List.of(name), "", description, Boolean::valueOf);
    }

    public static <T> Option<T> of(String name, String label, String description, Function<String, T> reader) {
        return new Option<>(List.of(name), label, description, reader);
    }

    static Option<String> text(String name, String label, String description) {
        return of(name, label, description, text -> text);
    }

    public static Option<Path> path(String name, String label, String description) {
        return of(name, label, description, text -> {
            if (text.isEmpty()) {
                throw new IllegalArgumentException("expected a path");
            }
            return Path.of(text);
        });
    }

    /** A whole number between two bounds, both included. It may be written as {@code 1e6}. */
    static Option<Long> whole(String name, long least, long most, String description) {
        return of(name, "N", description, text -> {
            try {
                long value = new BigDecimal(text.strip()).longValueExact();
                if (value >= least && value <= most) {
                    return value;
                }
            } catch (NumberFormatException | ArithmeticException e) {
                throw new IllegalArgumentException("expected a whole number", e);
            }
            throw new IllegalArgumentException("expected a number from " + least + " to " + most);
        });
    }

    /** One of a few words. A parameter of the same name gets any other value. */
    static <T> Option<T> choice(String name, Map<String, T> words, String description) {
        String label = String.join("|", new TreeSet<>(words.keySet()));
        return of(
                        name,
                        label,
                        description,
                        text -> Optional.ofNullable(words.get(text))
                                .orElseThrow(
                                        () -> new IllegalArgumentException("expected " + label.replace("|", " or "))))
                .claiming(words::containsKey);
    }

    /** This option, leaving all other values to a parameter of its name. */
    Option<T> claiming(Predicate<String> values) {
        return new Option<>(names, label, description, reader, values);
    }

    boolean declines(String value) {
        return !claims.test(value);
    }

    /** This option, also spelled with one dash. */
    Option<T> orOneDash() {
        return new Option<>(List.of(name(), name().substring(1)), label, description, reader, claims);
    }

    public String name() {
        return names.get(0);
    }

    T read(String text) {
        try {
            return reader.apply(text);
        } catch (IllegalArgumentException e) {
            throw VitroException.refused(Diagnostic.error(name() + " cannot be `" + text + "`: " + e.getMessage()));
        }
    }

    /** Values stay text until they are asked for, so that picocli needs no reflection. */
    OptionSpec spec() {
        OptionSpec.Builder builder =
                OptionSpec.builder(names.toArray(String[]::new)).description(description);
        return label.isEmpty()
                ? builder.type(boolean.class).arity("0").build()
                : builder.type(String.class).arity("1").paramLabel(label).build();
    }
}
