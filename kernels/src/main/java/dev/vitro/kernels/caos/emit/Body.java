package dev.vitro.kernels.caos.emit;

import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.RandomStream;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Scalar;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * The statements for one vector of cells in each of a few rows. A value is computed once, however many rows ask for it.
 *
 * <p>In scope are the first cell's position ({@code x}, {@code y}, …), the bounds of the cells that the work item
 * answers for ({@code lo_x}, {@code hi_x}, …), the time step {@code t} and the {@code stage} that orders faults.
 */
final class Body {
    private final Library library;
    private final Cells cells;
    private final boolean inHalos;
    private final Code code = new Code();
    private final Map<String, String> values = new HashMap<>();

    /** A body that runs {@code inHalos} may be at positions that have to wrap. */
    Body(Library library, Cells cells, boolean inHalos) {
        this.library = library;
        this.cells = cells;
        this.inHalos = inHalos;
    }

    Library library() {
        return library;
    }

    Plan plan() {
        return library.plan();
    }

    Cells cells() {
        return cells;
    }

    Code code() {
        return code;
    }

    /** A variable that holds an expression's value. */
    String let(String type, String hint, String expression) {
        return expression.chars().allMatch(Character::isJavaIdentifierPart)
                ? expression
                : define(type, hint, expression);
    }

    /** The same, but a copy even of a variable. */
    String define(String type, String hint, String expression) {
        String name = values.get(type + expression);
        if (name == null) {
            name = "v" + values.size() + (hint.isEmpty() ? "" : "_" + Code.safe(hint));
            values.put(type + expression, name);
            // Clang would try to evaluate a chain of `const` variables anew for each, in quadratic time.
            code.line(type + " " + name + " = " + expression + ";");
        }
        return name;
    }

    /** Writes a block, whose variables end with it. */
    void block(String head, Runnable statements) {
        Set<String> outer = Set.copyOf(values.keySet());
        code.block(head, statements);
        values.keySet().retainAll(outer);
    }

    /** The old elements of a plane at an offset from a row. */
    String load(Plane plane, List<Integer> offset, int row, int lanes) {
        return load(plane, cells.old(plane, plan().schedule().fromRow(offset, row)), lanes);
    }

    String load(Plane plane, String element, int lanes) {
        String hint = plan().dataflow().fields().get(plane.field()).attribute().name();
        return define(plane.element().of(lanes), hint, library.vectorAt(plane.element(), lanes, element));
    }

    /** A row's position in the grid along the second or a later axis. */
    String position(int axis, int row) {
        return wrapped(axis, new Syntax(1), unwrapped(axis, row), 0);
    }

    /** Positions along an axis, in units of 2^{@code shift} cells, brought back into the grid. */
    String wrapped(int axis, Syntax syntax, String positions, int shift) {
        String raw = let(syntax.type(Scalar.INT), Syntax.axis(axis), positions);
        if (!inHalos || !plan().shape().isCyclic(axis) || plan().passes().get(0).reach(axis) == 0) {
            return raw;
        }
        int extent = plan().shape().extent(axis) >> shift;
        return let(
                syntax.type(Scalar.INT),
                Syntax.axis(axis),
                raw + " < 0 ? " + raw + " + " + extent + " : " + raw + " >= " + extent + " ? " + raw + " - " + extent
                        + " : " + raw);
    }

    /** Whether the work item answers for a row, as a scalar. */
    String ownsRow(int row) {
        StringJoiner tests = new StringJoiner(" && ", "(", ")");
        for (int axis = 1; axis < plan().shape().rank(); axis++) {
            tests.add(unwrapped(axis, row) + " >= lo_" + Syntax.axis(axis))
                    .add(unwrapped(axis, row) + " < hi_" + Syntax.axis(axis));
        }
        return tests.toString();
    }

    String spot(long place, int row) {
        library.useDraws();
        String deep = "0";
        for (int axis = plan().shape().rank() - 1; axis >= 2; axis--) {
            deep = (deep.equals("0") ? "" : "(" + deep + ") * " + RandomStream.DEEP_MULTIPLIER + "u + ") + "(uint)"
                    + position(axis, row);
        }
        return let(
                "vitro_spot",
                "spot",
                "vitro_spot_at(seed ^ 0x" + Long.toHexString(place) + "ul, " + position(1, row) + ", t, " + deep + ")");
    }

    /** Reports a fault, if {@code any} holds, at the cell that lies {@code lane} cells on. */
    void report(Fault fault, int row, String any, String lane) {
        code.block("if (" + any + ")", () -> {
            code.line("const int cell[] = {x + (" + lane + "), "
                    + RowPointers.position(plan().schedule().offsetOfRow(row)) + "};");
            code.line("vitro_fault(faults, stage, " + library.numberOf(fault) + ", t, cell);");
        });
    }

    private String unwrapped(int axis, int row) {
        return Syntax.plus(Syntax.axis(axis), plan().schedule().offsetOfRow(row).get(axis));
    }
}
