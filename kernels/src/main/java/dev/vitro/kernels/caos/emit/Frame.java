package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** What all of a program's kernels share: their arguments, their view of the grid and their loop over tiles. */
record Frame(Library library, Code code) {
    Plan plan() {
        return library.plan();
    }

    int rank() {
        return plan().shape().rank();
    }

    int shift() {
        return plan().schedule().representation().shift();
    }

    /** The second and later axes, each spelt by {@code each}, as a list. */
    String rowAxes(IntFunction<String> each, String separator) {
        return IntStream.range(1, rank()).mapToObj(each).collect(Collectors.joining(separator));
    }

    /** What every kernel over a block takes. */
    Signature signature() {
        List<String> numbers = new ArrayList<>(
                List.of("ulong seed", "int parity", "int now", "int timesteps", "int order", "int steps"));
        for (int axis = 0; axis < rank(); axis++) {
            for (String role : List.of("origin", "start", "end", "tile")) {
                numbers.add("int " + role + "_" + Syntax.axis(axis));
            }
        }
        return new Signature(
                "block",
                List.of("global uchar* grid", "global uchar* spare", "global ulong* partials", "global int* faults"),
                numbers);
    }

    private Signature cellSignature() {
        return signature()
                .extended(
                        "cell",
                        List.of(),
                        IntStream.range(0, plan().fusedMeasures().size())
                                .mapToObj(i -> "ulong " + Totals.probes(i))
                                .toList());
    }

    void defineMacros() {
        code.line("");
        code.line("// A launch covers the cells from start up to end, in tiles. The first stored cell is at origin.");
        cellSignature().define(code);
        String row = rowAxes(
                axis -> "(long)((#) - origin_#) * ".replace("#", Syntax.axis(axis))
                        + plan().layout().pitch(axis),
                " + ");
        code.line("#define ROW(" + rowAxes(Syntax::axis, ", ") + ") (" + row + " - (origin_x >> " + shift() + "))");
    }

    /** A kernel that sees each plane as {@code NAME_now}, after this many passes of the step, and its other copy as {@code NAME_next}. */
    void kernel(String comment, String name, int passesDone, Runnable body) {
        kernel(comment, name, cellSignature(), passesDone, body);
    }

    void kernel(String comment, String name, Signature signature, int passesDone, Runnable body) {
        code.line("").line("// " + comment);
        code.line("__attribute__((reqd_work_group_size(GROUP, 1, 1)))");
        code.block("kernel void " + name + "(" + signature.arguments() + ")", () -> {
            code.line(signature.unpacking() + ";");
            declarePlanes(passesDone);
            body.run();
        });
    }

    void declarePlanes(int passesDone) {
        Layout layout = plan().layout();
        if (!plan().binning().splitFields().isEmpty()) {
            code.line("const int crowded = CROWDED;");
        }
        for (Plane plane : layout.planes()) {
            long even = layout.offset(plane, 0, passesDone);
            long odd = layout.offset(plane, 1, passesDone);
            declarePlane(plane, "_now", even, odd);
            if (layout.otherOffset(plane, even) != even) {
                declarePlane(plane, "_next", layout.otherOffset(plane, even), layout.otherOffset(plane, odd));
            }
        }
    }

    static String now(Plane plane, String position) {
        return plane.name() + "_now + ROW(" + position + ")";
    }

    static String next(Plane plane, String position) {
        return plane.name() + "_next + ROW(" + position + ")";
    }

    /**
     * Gives each worker every so-manyth tile. A tile starts along the first axis at {@code base_x}, a multiple of
     * {@code alignment}, and its cells are those from {@code lo} up to {@code hi}.
     */
    void eachTile(String worker, String workers, int alignment, Runnable body) {
        code.block(
                "for (long tile = " + worker + "; tile < " + countTiles(alignment) + "; tile += " + workers + ")",
                () -> {
                    boundTile();
                    body.run();
                });
    }

    /** Declares the tiles along each axis, and gives their product. */
    String countTiles(int alignment) {
        code.line("const int first_x = start_x & -" + alignment + ";");
        for (int axis = 0; axis < rank(); axis++) {
            code.line(("const int tiles_# = (end_# - " + (axis == 0 ? "first" : "start") + "_# - 1) / tile_# + 1;")
                    .replace("#", Syntax.axis(axis)));
        }
        return "(long)tiles_x * " + rowAxes(axis -> "tiles_" + Syntax.axis(axis), " * ");
    }

    /** Declares the bounds of the tile whose number is {@code tile}. */
    void boundTile() {
        code.line(
                "const int base_x = first_x + tile % tiles_x * tile_x, lo_x = MAX(base_x, start_x), hi_x = base_x + MIN(tile_x, end_x - base_x);");
        String rest = "tile / tiles_x";
        for (int axis = 1; axis < rank(); axis++) {
            code.line(("const int lo_# = start_# + " + rest
                            + " % tiles_# * tile_#, hi_# = lo_# + MIN(tile_#, end_# - lo_#);")
                    .replace("#", Syntax.axis(axis)));
            rest += " / tiles_" + Syntax.axis(axis);
        }
    }

    /** Loops over the axes from {@code outermost} down to {@code innermost}, with the header that {@code loop} gives each. */
    void eachRow(int outermost, int innermost, IntFunction<String> loop, Runnable body) {
        if (outermost < innermost) {
            body.run();
        } else {
            code.block(
                    loop.apply(outermost).replace("#", Syntax.axis(outermost)),
                    () -> eachRow(outermost - 1, innermost, loop, body));
        }
    }

    /** The number that orders the faults of a section, or with -1 of the observers, among those of a launch. */
    String stage(int section) {
        return "const int stage = order + step * " + CaosKernels.stagesPerStep(plan()) + " + " + (section + 1) + ";";
    }

    private void declarePlane(Plane plane, String role, long even, long odd) {
        String type = "global " + plane.element().of(1) + "*";
        String offset = even == odd ? even + "L" : "(parity ? " + odd + "L : " + even + "L)";
        code.line(type + " const " + plane.name() + role + " = (" + type + ")(grid + " + offset + ");");
    }
}
