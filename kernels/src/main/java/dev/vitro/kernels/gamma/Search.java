package dev.vitro.kernels.gamma;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * Writes the nested loops in which a driver looks for partners. Step k's term is in {@code rowK}, and the label
 * {@code nextK} gives it up for the next one. The function around them returns false if there is no match.
 */
final class Search {
    /** What a kernel does in the course of a search. */
    interface Use {
        /** @param overflowed an int that is not zero if a test reached an overflow */
        void matched(Scalars variables, String overflowed);

        /** Leaves the function, as the probes have run out. */
        void exhausted(int step);

        /** Whether the outermost loop goes on after the driver has been overwritten, and so reads it anew each time. */
        default boolean carriesOn() {
            return false;
        }

        /** Whether the loops start from where the Candidate {@code c} says. */
        default boolean resumes() {
            return false;
        }
    }

    private final Unit unit;
    private final Code out;
    private final Role role;
    private final Use use;
    private final Scalars scalars;
    private final List<String> overflows = new ArrayList<>();

    private Search(Unit unit, Role role, Use use) {
        this.unit = unit;
        this.role = role;
        this.use = use;
        out = unit.out;
        scalars = new Scalars(unit.plan.names());
    }

    static void write(Unit unit, Role role, String name, String moreParameters, Use use) {
        unit.out.line("");
        unit.out.comment("Line " + role.reaction().source().span().line() + ", from " + role.driver() + ": "
                + role.reaction().source());
        unit.out.block("INLINE bool " + name + "(Store* s, int row0" + moreParameters + ")", () -> {
            new Search(unit, role, use).writeBody();
            unit.out.line("return false;");
        });
    }

    /** The domain that each variable has in the search: that of the column it is first read from. */
    static Map<Expr.Variable, Domain> domains(Unit unit, Role role) {
        Map<Expr.Variable, Domain> domains = new LinkedHashMap<>();
        for (Role.Step step : role.steps()) {
            List<Expr> parts = role.slot(step).parts();
            for (int column = 0; column < parts.size(); column++) {
                if (parts.get(column) instanceof Expr.Variable variable) {
                    domains.putIfAbsent(
                            variable, unit.table(role.slot(step).table()).domain(column));
                }
            }
        }
        return domains;
    }

    private void writeBody() {
        out.line("int fault = 0;");
        if (role.steps().size() > 2) {
            Map<Integer, Integer> needed = new TreeMap<>();
            role.reaction().slots().forEach(slot -> needed.merge(slot.table(), 1, Integer::sum));
            needed.forEach((table, terms) ->
                    out.line("if (" + unit.table(table).field("live") + " < " + terms + ") return false;"));
        }
        writeStep(0);
    }

    private void writeStep(int index) {
        if (index == role.steps().size()) {
            use.matched(scalars, overflows.isEmpty() ? "0" : String.join(" | ", overflows));
            return;
        }
        Role.Step step = role.steps().get(index);
        TableCode table = unit.table(role.slot(step).table());
        if (step.access() instanceof Role.Lookup lookup) {
            writeLookup(index, table, lookup);
        } else if (step.access() instanceof Role.Scan scan) {
            writeScan(index, table, scan);
        } else {
            writeChecks(index, "return false;");
            writeStep(index + 1);
        }
    }

    private void writeLookup(int index, TableCode table, Role.Lookup lookup) {
        String row = "row" + index;
        String head = "head" + index;
        String next = table.next(table.in(), lookup.index());
        boolean spread = role.steps().get(index).spread();
        out.line("global const int* " + head + " = " + table.heads(table.in(), lookup.index()) + " + "
                + TableCode.bucket(table.in(), lookup.key(), scalars) + ";");
        // In a round, terms of one chain pair off best by each starting from itself.
        List<Expr> keyOfDriver = role.table() != table.number()
                ? List.of()
                : table.index(lookup.index()).stream()
                        .map(part -> part.replace(leaf -> leaf instanceof Expr.Variable column
                                ? role.driver().parts().get(column.index())
                                : leaf))
                        .toList();
        String start = !spread
                ? "*" + head
                : use.resumes() && keyOfDriver.equals(lookup.key()) ? "row0" : "wander(s, " + next + ", *" + head + ")";
        String first = writeStart(index, start);
        String advance =
                spread ? "around(" + head + ", " + next + ", " + row + ", start" + index + ")" : next + "[" + row + "]";
        out.block(
                "for (int " + row + " = " + first + "; " + row + " >= 0; " + row + " = " + advance + ")",
                () -> writeLoopBody(index, table, () -> {}));
    }

    private void writeScan(int index, TableCode table, Role.Scan scan) {
        String cursor = "scan" + index;
        Screens screens = new Screens(out, table, scan, scalars, cursor, unit.schedule.isCpu());
        if (!unit.small) {
            screens.writeInvariants();
        }
        Role.Step step = role.steps().get(index);
        // Among identical terms one work item takes the newest, which leaves no hole.
        boolean identical = !use.resumes()
                && scan.columns().keySet().stream()
                        .allMatch(variable -> variable.index() < 0
                                && table.domain(scan.columns().get(variable)).width() == 0);
        String first = writeStart(
                index,
                !step.spread()
                        ? "0"
                        : identical ? "MOST(0, " + table.field("count") + " - 1)" : "pick(s, " + table.in() + ")");
        out.block(
                "for (Scan " + cursor + " = scan_at(" + table.in() + ", " + first + ", start" + index + "); scanning(&"
                        + cursor + "); " + cursor + ".row++)",
                () -> {
                    out.line("const int row" + index + " = " + cursor + ".row;");
                    writeLoopBody(index, table, unit.small ? () -> {} : screens::writeSkip);
                });
    }

    /** Declares where the loop starts, and gives the row that it looks at first. */
    private String writeStart(int index, String start) {
        if (!use.resumes()) {
            out.line("const int start" + index + " = " + start + ";");
            return "start" + index;
        }
        String stood = "stood" + index;
        out.line("const int " + stood + " = resumed(c, " + index + ");");
        out.line("const int start" + index + " = " + stood + " >= 0 ? c->starts[" + index + "] : " + start + ";");
        return stood + " >= 0 ? " + stood + " : start" + index;
    }

    private void writeLoopBody(int index, TableCode table, Runnable skip) {
        out.block("if (--s->fuel < s->overdraft)", () -> use.exhausted(index));
        skip.run();
        StringJoiner unusable = new StringJoiner(" || ");
        earlierInTable(index).forEach(earlier -> unusable.add("row" + index + " == row" + earlier));
        out.line("if (" + unusable.add("!(STATE(" + table.in() + ")[row" + index + "] & ALIVE)") + ") continue;");
        if (index == 1 && use.carriesOn()) {
            scalars.variables().clear();
            writeChecks(0, "return true;");
        }
        writeChecks(index, "continue;");
        writeStep(index + 1);
        if (role.steps().get(index).once()) {
            out.line("break;");
        }
        out.line("next" + index + ":;");
    }

    private List<Integer> earlierInTable(int index) {
        int table = role.slot(role.steps().get(index)).table();
        return IntStream.range(0, index)
                .filter(earlier -> role.slot(role.steps().get(earlier)).table() == table)
                .boxed()
                .toList();
    }

    private void writeChecks(int index, String reject) {
        Role.Step step = role.steps().get(index);
        TableCode table = unit.table(role.slot(step).table());
        List<Expr> parts = role.slot(step).parts();
        for (int column = 0; column < parts.size(); column++) {
            Operand cell = table.read(table.in(), column, "row" + index);
            if (parts.get(column) instanceof Expr.Variable variable
                    && !scalars.variables().containsKey(variable)) {
                scalars.declare(out, variable, cell);
            } else if (!cell.code().equals(scalars.value(parts.get(column)).code())
                    || !cell.domain().equals(scalars.value(parts.get(column)).domain())) {
                out.line("if (!(" + cell.isIdenticalTo(scalars.value(parts.get(column))) + ")) " + reject);
            }
        }
        for (Expr test : step.tests()) {
            String code = scalars.test(test);
            if (code.contains("&fault")) {
                // An overflow counts only if the match is completed.
                String overflow = "overflow" + overflows.size();
                overflows.add(overflow);
                out.line("fault = 0;")
                        .line("if (!" + code + " ? fault != OVERFLOW : fault == UNDEFINED) " + reject)
                        .line("const int " + overflow + " = fault;");
            } else {
                out.line("if (!" + code + ") " + reject);
            }
        }
    }
}
