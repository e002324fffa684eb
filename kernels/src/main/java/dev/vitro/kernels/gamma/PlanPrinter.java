package dev.vitro.kernels.gamma;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Ranking;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.gamma.plan.Table;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** Puts a plan into words. */
final class PlanPrinter {
    private PlanPrinter() {}

    static List<String> lines(Plan plan, Schedule schedule) {
        List<String> out = new ArrayList<>();
        out.add("Join plan, for the " + schedule + " schedule. Column c0 is the relation.");
        for (Table table : plan.tables()) {
            out.add("");
            out.add("Table " + table.number() + ", " + table.shape() + ": "
                    + table.columns().stream().map(PlanPrinter::type).collect(Collectors.joining(", ")));
            for (int index = 0; index < table.indexes().size(); index++) {
                out.add("  index " + index + " on " + table.indexes().get(index));
            }
            table.declaration()
                    .ifPresent(declaration ->
                            out.add("  " + declaration.kind() + ", by index " + table.indexOn(table.keyColumns())));
            Ranking.of(plan, table.number())
                    .ifPresent(ranking -> out.add("  the " + (ranking.falls() ? "least " : "greatest ")
                            + Table.column(ranking.column()) + " drives first"));
            if (!table.summarised().isEmpty()) {
                out.add("  summaries of " + columns(table.summarised()) + ", rows sorted by " + columns(table.order()));
            }
        }
        for (Reaction reaction : plan.reactions()) {
            out.add("");
            out.add("Line " + reaction.source().span().line() + ": " + reaction.source());
            searches(plan, schedule, reaction).forEach(search -> out.add("  " + search));
        }
        return out;
    }

    static List<String> searches(Plan plan, Schedule schedule, Reaction reaction) {
        List<String> out = new ArrayList<>();
        for (Role role : plan.roles()) {
            if (role.reaction() == reaction) {
                String kind = reaction.isWide() ? "only role" : schedule.leads(plan, role) ? "leading role" : "role";
                out.add(kind + ": " + search(role));
            }
        }
        plan.enumerations().stream()
                .filter(role -> role.reaction() == reaction)
                .forEach(role -> out.add("each match once: " + search(role)));
        plan.exchanges().stream()
                .filter(exchange -> exchange.reaction() == reaction)
                .forEach(exchange -> out.add("strided pass: " + search(exchange)));
        return out;
    }

    private static String search(Role role) {
        StringJoiner steps = new StringJoiner("; ");
        for (Role.Step step : role.steps()) {
            String how = "given " + role.slot(step);
            if (step.access() instanceof Role.Lookup lookup) {
                how = "look up " + role.slot(step) + " in index " + lookup.index() + " by " + lookup.key()
                        + (lookup.cells() == 1 ? "" : " and the next cells, " + lookup.cells() + " in all");
            } else if (step.access() instanceof Role.Scan scan) {
                how = "scan for " + role.slot(step) + (scan.summaryTests().isEmpty() ? "" : " through summaries");
            }
            steps.add(how + (step.tests().isEmpty() ? "" : ", test " + step.tests()));
        }
        long inPlace = role.overwrites().stream().filter(OptionalInt::isPresent).count();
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
