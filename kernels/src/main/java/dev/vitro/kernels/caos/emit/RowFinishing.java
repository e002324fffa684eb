package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.caos.plan.Schedule;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Writes what follows a CPU's sweep of some rows: whole vectors have overrun into boundary cells, or skipped them. */
record RowFinishing(Frame frame) {
    /**
     * Restores the boundary cells among the rows just swept.
     *
     * @param target the rows that were written
     * @param handsOn whether, at the last step, the tile's own cells go on from there to the grid
     */
    void write(Plane plane, RowPointers.Rows target, boolean handsOn) {
        Code code = frame.code();
        Schedule schedule = frame.plan().schedule();
        String position = frame.rowAxes(this::position, ", ");
        String outside = tests(
                axis -> hasBoundary(axis) ? "(uint)# >= " + frame.plan().shape().extent(axis) : "", " || ");
        if (!handsOn && outside.isEmpty() && !hasBoundary(0)) {
            return;
        }
        String first = Syntax.axis(schedule.rowAxis());
        code.block("for (int row = " + first + "; row < " + first + " + " + schedule.rows() + "; row++)", () -> {
            String pointer = "global " + plane.element().of(1) + "* const ";
            code.line(pointer + "fresh = " + target.of(plane, position) + ";");
            code.line(pointer + "fixed = " + Frame.now(plane, position) + ";");
            if (!outside.isEmpty()) {
                code.line("if (" + outside + ") " + copy(plane, "fresh", "fixed", "from_i", "i - from_i"));
            }
            if (hasBoundary(0)) {
                restoreEnds(plane);
            }
            if (handsOn) {
                code.line("if (steps_left == 0 && " + tests(axis -> "# >= lo_# && # < hi_#", " && ") + ") "
                        + copy(plane, Frame.next(plane, position), "fresh", "first_i", "end_i - first_i"));
            }
        });
    }

    private void restoreEnds(Plane plane) {
        Plan plan = frame.plan();
        Code code = frame.code();
        Representation representation = plan.schedule().representation();
        int extent = plan.shape().extent(0);
        int depth = representation.elements(plan.boundary(0));
        int end = representation.elements(extent);
        if (plan.schedule().isFused()) {
            code.line("if (from_i == 0) " + copy(plane, "fresh", "fixed", "" + -depth, "" + depth));
        }
        code.block("if (i >= " + end + ")", () -> {
            if (extent % representation.cellsPerElement() != 0) {
                String inside = "0x" + Integer.toHexString((1 << extent) - 1) + "u";
                code.line(("fresh[#] = (fresh[#] & " + inside + ") | (fixed[#] & ~" + inside + ");")
                        .replace("#", "" + (end - 1)));
            }
            code.line(copy(
                    plane,
                    "fresh",
                    "fixed",
                    "" + end,
                    "" + (representation.elements(extent + plan.boundary(0)) - end)));
        });
    }

    private String position(int axis) {
        return axis == frame.plan().schedule().rowAxis() ? "row" : Syntax.axis(axis);
    }

    private boolean hasBoundary(int axis) {
        return !frame.plan().shape().isCyclic(axis) && frame.plan().boundary(axis) > 0;
    }

    private String tests(IntFunction<String> test, String separator) {
        return IntStream.range(1, frame.rank())
                .mapToObj(axis ->
                        test.apply(axis).replace("_#", "_" + Syntax.axis(axis)).replace("#", position(axis)))
                .filter(each -> !each.isEmpty())
                .collect(Collectors.joining(separator));
    }

    private static String copy(Plane plane, String to, String from, String first, String count) {
        return "vitro_copy(" + to + " + " + first + ", " + from + " + " + first + ", (" + count + ") * "
                + plane.element().bytes() + ");";
    }
}
