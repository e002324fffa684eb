package dev.vitro.kernels.gamma;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Writes code that brings into a CPU's cache the rows that the next drivers will look up. A search through large
 * tables is a chain of misses, each waiting for the last; going one link deeper for a whole group of drivers at a time
 * lets their misses overlap. It changes nothing, so it cannot affect the result.
 */
final class Scout {
    private static final int MOST_LOOKUPS = 3;

    private final Unit unit;
    private final Code out;
    private final Role role;
    private final Scalars scalars;

    private Scout(Unit unit, Role role) {
        this.unit = unit;
        this.role = role;
        out = unit.out;
        scalars = new Scalars(unit.plan.names());
    }

    /** The roles of the table that have anything to scout. */
    static List<Role> roles(Unit unit, TableCode table) {
        return unit.rolesOf(table.number()).stream()
                .filter(role ->
                        unit.schedule.isCpu() && !unit.small && !lookups(role).isEmpty())
                .toList();
    }

    /** The function {@code scout_TABLE}, for the drivers that come next from the backlog or from the ring. */
    static void write(Unit unit, TableCode table) {
        Code out = unit.out;
        List<Role> roles = roles(unit, table);
        // A head and a row for each lookup, and one more row of a chain.
        int deepest = 1
                + 2
                        * roles.stream()
                                .mapToInt(role -> lookups(role).size())
                                .max()
                                .orElseThrow();
        out.line("");
        out.block("INLINE void scout_" + table.name() + "(Store* s, Table* t, bool from_backlog)", () -> {
            out.line("const int group = scouting_group(t, from_backlog);").line("if (group <= 0) return;");
            out.line("for (int depth0 = 0; depth0 <= " + deepest + "; depth0++)");
            out.block("for (int i = 0; i < group; i++)", () -> {
                out.line(
                        "const int row0 = from_backlog ? t->cursor + i : RING(t)[(t->front + i) & (t->capacity - 1)];");
                out.block("if (depth0 == 0)", () -> {
                    table.touch(out, "row0");
                    out.line("continue;");
                });
                out.line("const int state = STATE(t)[row0];").line("int fault = 0;");
                for (Role role : roles) {
                    out.block(
                            "if (" + Drive.guards(unit, role, false) + "state & (from_backlog ? WAITING : ALIVE))",
                            () -> new Scout(unit, role).writeStep(0, 0));
                }
            });
        });
    }

    /** The steps that follow one another from the driver by keys that vary. */
    private static List<Integer> lookups(Role role) {
        return IntStream.range(1, role.steps().size())
                .filter(index -> !role.slot(role.steps().get(index))
                        .pattern()
                        .variables()
                        .isEmpty())
                .takeWhile(index -> role.steps().get(index).access() instanceof Role.Lookup)
                .limit(MOST_LOOKUPS)
                .boxed()
                .toList();
    }

    /** The row of this step is in the cache, and so many more links may be followed as its {@code depthK} says. */
    private void writeStep(int index, int lookupsDone) {
        if (lookupsDone == lookups(role).size()) {
            return;
        }
        Reaction.Slot slot = role.slot(role.steps().get(index));
        TableCode own = unit.table(slot.table());
        for (int column = 0; column < slot.parts().size(); column++) {
            if (slot.parts().get(column) instanceof Expr.Variable variable) {
                scalars.variables().putIfAbsent(variable, own.read(own.in(), column, "row" + index));
            }
        }
        int following = lookups(role).get(lookupsDone);
        Role.Lookup lookup = (Role.Lookup) role.steps().get(following).access();
        TableCode table = unit.table(role.slot(role.steps().get(following)).table());
        String head = "head" + following;
        String row = "row" + following;
        String depth = "depth" + following;
        String next = table.next(table.in(), lookup.index()) + "[" + row + "]";
        out.line("global const int* " + head + " = " + table.heads(table.in(), lookup.index()) + " + "
                + TableCode.bucket(table.in(), lookup.key(), scalars) + ";");
        out.line("if (depth" + index + " == 1) TOUCH(" + head + ");");
        out.block(
                "else for (int " + row + " = *" + head + ", " + depth + " = depth" + index + " - 2; " + row + " >= 0; "
                        + row + " = " + next + ", " + depth + "--)",
                () -> {
                    out.block("if (" + depth + " == 0)", () -> {
                        table.touch(out, row);
                        out.line("TOUCH(&" + next + ");").line("break;");
                    });
                    writeStep(following, lookupsDone + 1);
                });
    }
}
