package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.graph.Fold;
import dev.vitro.kernels.caos.graph.Measure;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The reductions that one kernel makes. A work item keeps a total, as 64 bits, for each fold at each step; its group
 * publishes them as partial results, which {@code vitro_finish} folds.
 *
 * @param rows of a body, each of which has its own accumulator for a total that rounds. Which rows share a body
 *     depends on the step's place in its launch, and the total must not.
 */
record Totals(Library library, List<Measure> measures, int rows) {
    Totals(Library library, List<Measure> measures) {
        this(library, measures, 1);
    }

    /** Defines the folds on bits, and lists the program's totals. */
    static void define(Code code, Library library) {
        code.line("");
        code.block("INLINE ulong vitro_fold(int fold, ulong a_bits, ulong b_bits)", () -> {
            for (Fold fold : Fold.values()) {
                Scalar type = totalType(library, fold);
                code.block("if (fold == " + fold.ordinal() + ")", () -> {
                    code.line("const " + type.of(1) + " a = " + fromBits(type, "a_bits") + ", b = "
                            + fromBits(type, "b_bits") + ";");
                    code.line("return " + toBits(type, fold.combine("a", "b")) + ";");
                });
            }
            code.line("return 0;");
        });
        List<Fold> folds = new Totals(library, library.measures()).folds();
        code.line(folds.stream()
                .map(fold -> "" + fold.ordinal())
                .collect(Collectors.joining(", ", "constant int vitro_folds[] = {", "};")));
        code.line(folds.stream()
                .map(fold -> identityBits(library, fold))
                .collect(Collectors.joining(", ", "constant ulong vitro_identities[] = {", "};")));
    }

    private static Scalar totalType(Library library, Fold fold) {
        return fold.isReal() ? library.realTotal() : fold == Fold.MAGNITUDE ? Scalar.ULONG : Scalar.LONG;
    }

    private static String toBits(Scalar type, String value) {
        return type == Scalar.FLOAT ? "(ulong)as_uint(" + value + ")" : "as_ulong(" + value + ")";
    }

    private static String fromBits(Scalar type, String bits) {
        return type == Scalar.FLOAT ? "as_float((uint)" + bits + ")" : "as_" + type.of(1) + "(" + bits + ")";
    }

    private static String identityBits(Library library, Fold fold) {
        Value identity = fold.identity();
        long bits = !fold.isReal()
                ? identity.asLong()
                : library.realTotal() == Scalar.DOUBLE
                        ? Double.doubleToLongBits(identity.asDouble())
                        : Integer.toUnsignedLong(Float.floatToIntBits((float) identity.asDouble()));
        return "0x" + Long.toHexString(bits) + "ul";
    }

    /** The variable whose bits say at which of a launch's steps a fused observer is asked for. */
    static String probes(int fusedMeasure) {
        return "probes_" + fusedMeasure;
    }

    static String isProbed(int fusedMeasure) {
        return "(" + probes(fusedMeasure) + " >> step & 1)";
    }

    /** Folds a vector's halves together until some lanes are left, and gives the variable that holds those. */
    static String halve(Code code, Fold fold, Scalar type, String vector, int lanes, int left) {
        String rest = vector;
        for (int half = lanes / 2; half >= left; half /= 2) {
            code.line("const " + type.of(half) + " " + vector + "_" + half + " = "
                    + fold.combine(rest + ".lo", rest + ".hi") + ";");
            rest = vector + "_" + half;
        }
        return rest;
    }

    /** The accumulator of each of a measure's folds for a row. */
    List<String> accumulators(int measure, int row) {
        List<Fold> folds = measures.get(measure).folds();
        return IntStream.range(0, folds.size())
                .mapToObj(i -> "sofar" + measure + "_" + i + (rowsApart(folds.get(i)) > 1 ? "_row" + row : ""))
                .toList();
    }

    private int rowsApart(Fold fold) {
        return fold.rounds() ? rows : 1;
    }

    void declare(Code code, int mostSteps) {
        List<Fold> folds = folds();
        if (!folds.isEmpty()) {
            code.line("local ulong shared[GROUP];");
            code.line("ulong totals[" + mostSteps + "][" + folds.size() + "];");
            code.block("for (int step = 0; step < steps; step++)", () -> {
                for (int i = 0; i < folds.size(); i++) {
                    code.line("totals[step][" + i + "] = " + identityBits(library, folds.get(i)) + ";");
                }
            });
        }
    }

    /** Declares the accumulators of a measure's chosen folds. */
    void open(Code code, int measure, Evaluation evaluation, Predicate<Fold> chosen) {
        List<Fold> folds = measures.get(measure).folds();
        for (int i = 0; i < folds.size(); i++) {
            Fold fold = folds.get(i);
            Syntax syntax = evaluation.accumulatorSyntax(library, fold);
            Scalar type = evaluation.accumulator(library, i, fold);
            for (int row = 0; chosen.test(fold) && row < rowsApart(fold); row++) {
                code.line(syntax.type(type) + " " + accumulators(measure, row).get(i) + " = "
                        + syntax.literal(type, fold.identity()) + ";");
            }
        }
    }

    /** Adds to the present step's totals what {@code loop} folds into the accumulators that it is given. */
    void accumulate(Code code, int measure, Evaluation evaluation, Consumer<List<String>> loop) {
        open(code, measure, evaluation, any -> true);
        loop.accept(accumulators(measure, 0));
        close(code, measure, evaluation, any -> true);
    }

    /** Folds those accumulators into the present step's totals. */
    void close(Code code, int measure, Evaluation evaluation, Predicate<Fold> chosen) {
        List<Fold> folds = measures.get(measure).folds();
        int first = new Totals(library, measures.subList(0, measure)).folds().size();
        for (int i = 0; i < folds.size(); i++) {
            Fold fold = folds.get(i);
            Scalar type = totalType(library, fold);
            Syntax syntax = evaluation.accumulatorSyntax(library, fold);
            String total = "totals[step][" + (first + i) + "]";
            for (int row = 0; chosen.test(fold) && row < rowsApart(fold); row++) {
                String accumulator = accumulators(measure, row).get(i);
                String wide = accumulator + "_wide";
                code.line("const " + syntax.type(type) + " " + wide + " = "
                        + syntax.convert(evaluation.accumulator(library, i, fold), type, accumulator) + ";");
                String one = halve(code, fold, type, wide, syntax.lanes(), 1);
                code.line(total + " = vitro_fold(" + fold.ordinal() + ", " + total + ", " + toBits(type, one) + ");");
            }
        }
    }

    /** Publishes the totals of the first {@code steps} steps. */
    void publish(Code code, String steps) {
        List<Fold> folds = folds();
        if (!folds.isEmpty()) {
            code.block("for (int step = 0; step < " + steps + "; step++)", () -> {
                for (int i = 0; i < folds.size(); i++) {
                    String partial = "partials + (step * " + folds.size() + " + " + i
                            + ") * get_num_groups(0) + get_group_id(0)";
                    code.line("vitro_publish(" + partial + ", " + folds.get(i).ordinal() + ", totals[step][" + i
                            + "], shared);");
                }
            });
        }
    }

    /** The same for a fused pass, which publishes nothing if no observer is asked for. */
    void publishProbed(Code code) {
        publish(
                code,
                IntStream.range(0, measures.size())
                        .mapToObj(Totals::probes)
                        .collect(Collectors.joining(" | ", "((", ") != 0 ? steps : 0)")));
    }

    /** Publishes the present step's totals as those of a band, whichever thread has swept it, and starts them afresh. */
    void publishBand(Code code) {
        List<Fold> folds = folds();
        for (int i = 0; i < folds.size(); i++) {
            String total = "totals[step][" + i + "]";
            code.line("partials[(step * " + folds.size() + " + " + i + ") * bands + tile] = " + total + ";");
            code.line(total + " = " + identityBits(library, folds.get(i)) + ";");
        }
    }

    private List<Fold> folds() {
        return measures.stream().flatMap(measure -> measure.folds().stream()).toList();
    }
}
