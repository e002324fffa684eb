package dev.vitro.kernels.gamma;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.gamma.plan.Table;
import java.util.List;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Puts a plan into words, as OpenCL comments. */
final class Explain {
    private Explain() {}

    static String plan(Plan plan, Schedule schedule) {
        Code out = new Code();
        out.comment("Join plan, for the " + schedule + " schedule. Column c0 is the relation.");
        for (Table table : plan.tables()) {
            out.line("//");
            out.comment("Table " + table.number() + ", " + table.shape() + ": "
                    + table.columns().stream().map(Explain::type).collect(Collectors.joining(", ")));
            for (int index = 0; index < table.indexes().size(); index++) {
                out.comment("  index " + index + " on " + table.indexes().get(index));
            }
            if (!table.summarised().isEmpty()) {
                out.comment(
                        "  summaries of " + columns(table.summarised()) + ", rows sorted by " + columns(table.order()));
            }
        }
        for (Reaction reaction : plan.reactions()) {
            out.line("//").comment("Line " + reaction.source().span().line() + ": " + reaction.source());
            for (Role role : plan.roles()) {
                if (role.reaction() == reaction) {
                    out.comment("  " + (schedule.leads(plan, role) ? "leading role" : "role") + ": " + search(role));
                }
            }
            plan.sweeps().stream()
                    .filter(sweep -> sweep.reaction() == reaction)
                    .forEach(sweep -> out.comment("  sweep: " + search(sweep)));
        }
        return out.toString();
    }

    private static String search(Role role) {
        StringJoiner steps = new StringJoiner("; ");
        for (Role.Step step : role.steps()) {
            String how = "given " + role.slot(step);
            if (step.access() instanceof Role.Lookup lookup) {
                how = "look up " + role.slot(step) + " in index " + lookup.index() + " by " + lookup.key();
            } else if (step.access() instanceof Role.Scan scan) {
                how = "scan for " + role.slot(step) + (scan.boxScreens().isEmpty() ? "" : " through summaries");
            }
            steps.add(how + (step.tests().isEmpty() ? "" : ", test " + step.tests()));
        }
        long inPlace = role.hosts().stream().filter(OptionalInt::isPresent).count();
        return steps + (inPlace == 0 ? "" : "; " + inPlace + " in place");
    }

    private static String type(Domain domain) {
        if (domain.isMixed()) {
            return "tagged";
        }
        if (domain.width() == 0) {
            return "constant";
        }
        return switch (domain.kind()) {
            case INTEGER -> "int" + Byte.SIZE * domain.width();
            case REAL -> "double";
            case NAME -> "name";
        };
    }

    private static List<Expr.Variable> columns(List<Integer> columns) {
        return columns.stream().map(Table::column).toList();
    }
}
