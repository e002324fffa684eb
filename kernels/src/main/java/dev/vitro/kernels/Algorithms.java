package dev.vitro.kernels;

import dev.vitro.kernels.ir.TranslationUnit;

/** Device code that knows neither language: prefix sums, sorting and compaction. */
public final class Algorithms {
    private Algorithms() {}

    public static void includeIn(TranslationUnit unit) {
        unit.include(Algorithms.class, "scan.cl");
        unit.include(Algorithms.class, "sort.cl");
        unit.include(Algorithms.class, "compact.cl");
    }
}
