package dev.vitro.kernels;

/** Device code that knows neither language: prefix sums, sorting and compaction. */
public final class Algorithms {
    private Algorithms() {}

    public static String source() {
        return Code.resource(Algorithms.class, "scan.cl")
                + Code.resource(Algorithms.class, "sort.cl")
                + Code.resource(Algorithms.class, "compact.cl");
    }
}
