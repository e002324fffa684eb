package dev.vitro.kernels.gamma;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Relaxation;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes the function in which a driver tries each of its table's roles, until one ends the drive. */
final class Drive {
    private Drive() {}

    /** In a round the function takes the Candidate {@code c} too, and goes on from the turn that it had reached. */
    static void write(Unit unit, TableCode table, boolean inRound) {
        Code out = unit.out;
        List<Role> roles = unit.rolesOf(table.number());
        Function<Role, String> attempt =
                role -> guards(unit, role, inRound) + "role" + unit.number(role) + "(s, row" + (inRound ? ", c)" : ")");
        out.line("");
        String head = "INLINE bool drive_" + table.name() + "(Store* s, int row, int state"
                + (inRound ? ", global Candidate* c)" : ")");
        out.block(head, () -> {
            String first = first(roles);
            if (first.equals("0") && !inRound) {
                out.line("return " + roles.stream().map(attempt).collect(Collectors.joining(" || ")) + ";");
                return;
            }
            out.line("const int first = " + first + ";");
            out.block(
                    "for (int turn = " + (inRound ? "c->turn" : "0") + "; turn < " + roles.size() + "; turn++)", () -> {
                        if (inRound) {
                            out.line("c->turn = turn;");
                        }
                        out.block("switch ((uint)(first + turn) % " + roles.size() + ")", () -> {
                            for (int turn = 0; turn < roles.size(); turn++) {
                                out.line("case " + turn + ": if (" + attempt.apply(roles.get(turn))
                                        + ") return true; break;");
                            }
                        });
                    });
            out.line("return false;");
        });
    }

    /** Passes over a role if the driver's state says that it can hold no match without another driver. */
    static String guards(Unit unit, Role role, boolean inRound) {
        StringBuilder guards = new StringBuilder();
        if (!unit.small && !unit.schedule.leads(unit.plan, role)) {
            guards.append("!(state & LEADS) && ");
        }
        if (Relaxation.of(unit.plan, role.table())
                .filter(way -> way.excuses(role))
                .isPresent()) {
            guards.append("!(state & RELAXED) && ");
        }
        if (!unit.small && !inRound && unit.schedule.mayDelegate(unit.plan, role)) {
            int bit = 1 << unit.rolesOf(role.table()).indexOf(role);
            guards.append("!(state & EXCUSED && " + unit.table(role.table()).field("excused") + " & " + bit + ") && ");
        }
        return guards.toString();
    }

    /** The roles that consume the driver come first and compete evenly. Now and then any starts, so no rule starves. */
    private static String first(List<Role> roles) {
        long consuming = roles.stream().filter(role -> !role.driver().kept()).count();
        String usual = consuming > 1 ? "roll(s, " + consuming + ")" : "0";
        boolean oneRule =
                roles.stream().allMatch(role -> role.reaction() == roles.get(0).reaction());
        if (oneRule || consuming == roles.size()) {
            return usual;
        }
        String any = "roll(s, " + roles.size() + ")";
        return consuming == 0 ? any : "roll(s, 16) ? " + usual + " : " + any;
    }
}
