package dev.vitro.runtime.caos.blocks;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.opencl.Binary;
import dev.vitro.runtime.opencl.BuildFailure;
import dev.vitro.runtime.opencl.Queue;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds a program's kernels, and explains a mistake in a linked file at its own line. */
final class ProgramBuilder {
    private ProgramBuilder() {}

    static Binary build(Queue queue, CaosKernels kernels, Plan plan, boolean fastMath) {
        int bytes = (plan.dataflow().hasAgents() ? kernels.agents() : kernels.cells()).bytes();
        if (bytes > plan.device().parameterBytes()) {
            throw VitroException.refused(Diagnostic.error("this program's kernels need " + bytes
                            + " bytes of arguments, and " + plan.device().name() + " takes "
                            + plan.device().parameterBytes())
                    .withHelp("use fewer axes or kinds of agent, or --device reference"));
        }
        String options = fastMath
                ? "-cl-mad-enable -cl-unsafe-math-optimizations"
                : plan.device().exactFloatDivision() ? "-cl-fp32-correctly-rounded-divide-sqrt" : "";
        try {
            return queue.build(kernels.source(), options);
        } catch (BuildFailure failure) {
            List<Diagnostic> mistakes =
                    inLinkedFiles(failure.getMessage(), plan.dataflow().setup().program());
            if (mistakes.isEmpty()) {
                throw failure;
            }
            throw VitroException.refused(mistakes);
        }
    }

    private static List<Diagnostic> inLinkedFiles(String log, Program program) {
        List<Diagnostic> mistakes = new ArrayList<>();
        for (int i = 0; i < program.linkedSources().size(); i++) {
            Matcher error = Pattern.compile(CaosKernels.linkedName(i) + ":(\\d+):\\d+[^:]*: (?:error: )?(.*)")
                    .matcher(log);
            while (error.find()) {
                String file = program.linkedSources().get(i).name();
                mistakes.add(Diagnostic.error(
                        file, Long.parseLong(error.group(1)), "this OpenCL does not compile: " + error.group(2)));
            }
        }
        return mistakes;
    }
}
