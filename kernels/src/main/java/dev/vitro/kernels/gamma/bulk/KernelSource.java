package dev.vitro.kernels.gamma.bulk;

import dev.vitro.kernels.Algorithms;
import dev.vitro.kernels.ir.Signature;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.List;

/** A program with one kernel. */
public record KernelSource(String name, Signature signature, String text) {
    static KernelSource of(TranslationUnit code, String name, List<Variable> parameters, Runnable body) {
        Signature signature = Signature.of(name, parameters);
        code.kernel(name, signature, body);
        return new KernelSource(name, signature, code.source());
    }

    /** The kernels that are the same for every program. */
    public static String shared() {
        TranslationUnit code = new TranslationUnit();
        Algorithms.includeIn(code);
        code.include(KernelSource.class, "rows.cl");
        return code.source();
    }
}
