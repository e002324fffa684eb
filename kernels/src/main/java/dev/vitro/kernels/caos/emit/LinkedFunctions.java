package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Joins the user's OpenCL files to the kernels. The files come last and are called through wrappers, so that none of
 * their names or macros meets one of the kernels'.
 */
final class LinkedFunctions {
    private LinkedFunctions() {}

    static String wrapper(int function) {
        return "vitro_linked" + function;
    }

    static void declare(Code code, Program program) {
        for (int i = 0; i < program.linked().size(); i++) {
            code.line(signature(i, program.linked().get(i)) + ";");
        }
    }

    static String appendedTo(String kernels, Program program) {
        if (program.linkedSources().isEmpty()) {
            return kernels;
        }
        Code code = new Code();
        Pattern.compile("#define (\\w+)")
                .matcher(kernels)
                .results()
                .forEach(macro -> code.line("#undef " + macro.group(1)));
        for (int i = 0; i < program.linkedSources().size(); i++) {
            code.line("#line 1 \"" + CaosKernels.linkedName(i) + "\"")
                    .lines(program.linkedSources().get(i).text().replace("\uFEFF", ""))
                    .line("");
        }
        code.line("#line 1 \"wrappers\"");
        for (int i = 0; i < program.linked().size(); i++) {
            Symbol.Linked function = program.linked().get(i);
            String arguments = IntStream.range(0, function.arguments().size())
                    .mapToObj(n -> "vitro_" + n)
                    .collect(Collectors.joining(", "));
            code.line(signature(i, function) + " { return " + function.name() + "(" + arguments + "); }");
        }
        return kernels + code;
    }

    private static String signature(int number, Symbol.Linked function) {
        StringJoiner arguments = new StringJoiner(", ", "(", ")").setEmptyValue("(void)");
        for (int i = 0; i < function.arguments().size(); i++) {
            arguments.add(Scalar.holding(function.arguments().get(i), Range.ANY).of(1) + " vitro_" + i);
        }
        return "static " + Scalar.holding(function.type(), Range.ANY).of(1) + " " + wrapper(number) + arguments;
    }
}
