package dev.vitro.kernels.caos.emit;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.caos.plan.Plane;
import dev.vitro.kernels.caos.plan.Schedule;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;

/** Cells in global memory, reached through a pointer to each row. The pointers are set before the loop along the row. */
final class RowPointers implements Cells {
    /** A pointer to element 0 of a plane's row, from the row's position along the second and later axes. */
    interface Rows {
        String of(Plane plane, String position);
    }

    private final Rows source;
    private final Rows target;
    private final Schedule schedule;
    private final Map<String, String> declarations = new LinkedHashMap<>();

    RowPointers(Schedule schedule, Rows source, Rows target) {
        this.schedule = schedule;
        this.source = source;
        this.target = target;
    }

    /** The position of the row at an offset, as the arguments of a row macro. */
    static String position(List<Integer> offset) {
        StringJoiner position = new StringJoiner(", ");
        for (int axis = 1; axis < offset.size(); axis++) {
            position.add(Syntax.plus(Syntax.axis(axis), offset.get(axis)));
        }
        return position.toString();
    }

    @Override
    public String old(Plane plane, List<Integer> offset) {
        return pointer(plane, offset, "_at", source) + "[" + Syntax.plus("i", offset.get(0)) + "]";
    }

    String updated(Plane plane, int row) {
        return pointer(plane, schedule.offsetOfRow(row), "_to", target) + "[i]";
    }

    @Override
    public void store(Body body, Plane plane, int row, int lanes, String value) {
        body.code().line(body.library().vectorAt(plane.element(), lanes, updated(plane, row)) + " = " + value + ";");
    }

    void declare(Code code) {
        declarations.values().forEach(code::line);
    }

    private String pointer(Plane plane, List<Integer> offset, String role, Rows rows) {
        StringBuilder name = new StringBuilder(plane.name() + role);
        for (int along : offset.subList(1, offset.size())) {
            name.append(along < 0 ? "_m" : "_").append(Math.abs(along));
        }
        if (!declarations.containsKey(name.toString())) {
            declarations.put(
                    name.toString(),
                    "global " + plane.element().of(1) + "* const " + name + " = " + rows.of(plane, position(offset))
                            + ";");
        }
        return name.toString();
    }
}
