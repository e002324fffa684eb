package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.Code;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The arguments of a family of kernels: some buffers, and then all the numbers in one struct.
 *
 * @param name that of the struct
 * @param buffers declarations, as are the {@code numbers}
 */
record Signature(String name, List<String> buffers, List<String> numbers) {
    /** The same with more of both. */
    Signature extended(String newName, List<String> moreBuffers, List<String> moreNumbers) {
        return new Signature(
                newName,
                Stream.concat(buffers.stream(), moreBuffers.stream()).toList(),
                Stream.concat(numbers.stream(), moreNumbers.stream()).toList());
    }

    void define(Code code) {
        code.line("typedef struct {");
        numbers.forEach(number -> code.line("  " + number + ";"));
        code.line("} vitro_" + name + ";");
        code.line("#define " + arguments() + " " + String.join(", ", buffers) + ", vitro_" + name + " numbers");
        code.line("#define " + unpacking() + " "
                + numbers.stream()
                        .map(number -> number + " = numbers." + number.substring(number.indexOf(' ') + 1))
                        .collect(Collectors.joining("; ")));
    }

    String arguments() {
        return name.toUpperCase(Locale.ROOT) + "_ARGUMENTS";
    }

    /** The macro that gives each number a variable. */
    String unpacking() {
        return name.toUpperCase(Locale.ROOT) + "_NUMBERS";
    }
}
