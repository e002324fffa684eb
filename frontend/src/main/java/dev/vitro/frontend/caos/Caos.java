package dev.vitro.frontend.caos;

import dev.vitro.frontend.caos.check.ProgramChecker;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.syntax.CaosSyntax;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.syntax.DeepStack;
import java.util.List;

/** The CAOS frontend: from text to a checked program. */
public final class Caos {
    private Caos() {}

    /**
     * Checks a program, whose externs may name functions in the linked OpenCL files.
     *
     * @throws dev.vitro.frontend.source.VitroException with every independent error, in source order
     */
    public static Checked<Program> check(Source program, List<Source> linkedOpenCl) {
        return DeepStack.call(() -> ProgramChecker.check(program, CaosSyntax.parse(program), linkedOpenCl));
    }
}
