package dev.vitro.frontend.caos;

import dev.vitro.frontend.caos.check.ProgramChecker;
import dev.vitro.frontend.caos.model.Precision;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.syntax.CaosSyntax;
import dev.vitro.frontend.caos.syntax.Item;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.syntax.DeepStack;
import java.util.List;

/** The CAOS frontend: from text to a checked program. */
public final class Caos {
    private Caos() {}

    public static Checked<Program> check(Source program, List<Source> linkedOpenCl) {
        return check(program, linkedOpenCl, Precision.DOUBLE);
    }

    /**
     * Checks a program, whose externs may name functions in the linked OpenCL files.
     *
     * @throws dev.vitro.frontend.source.VitroException with every independent error, in source order
     */
    public static Checked<Program> check(Source program, List<Source> linkedOpenCl, Precision precision) {
        return DeepStack.call(() -> {
            List<Item> items = CaosSyntax.parse(program);
            // First as written, so that an error names the types that the program does.
            Checked<Program> written = ProgramChecker.check(program, items, linkedOpenCl, Precision.DOUBLE);
            return precision == Precision.DOUBLE
                    ? written
                    : ProgramChecker.check(program, items, linkedOpenCl, precision);
        });
    }
}
