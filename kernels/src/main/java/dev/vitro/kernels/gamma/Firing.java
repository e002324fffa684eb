package dev.vitro.kernels.gamma;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Writes the parts of one reaction's firing, for a match whose rows are in {@code row0}, {@code row1} and so on. */
final class Firing {
    private final Unit unit;
    private final Code out;
    private final Role role;
    private final Scalars scalars;
    private final List<OptionalInt> hosts;
    private final List<List<Operand>> values = new ArrayList<>();

    /** @param loosens whether a row may be overwritten although a summary covers what changes */
    Firing(Unit unit, Role role, Scalars scalars, boolean loosens) {
        this.unit = unit;
        this.role = role;
        this.scalars = scalars;
        out = unit.out;
        hosts = new ArrayList<>(role.hosts());
        for (int product = 0; product < hosts.size() && !loosens; product++) {
            if (hosts.get(product).isPresent()
                    && !Collections.disjoint(changes(product), table(product).summarised())) {
                hosts.set(product, OptionalInt.empty());
            }
        }
    }

    /** What is done with a product, or with a consumed row, of a table. */
    interface RowAction {
        void write(TableCode table, String row, Runnable store);
    }

    /** Computes the products. Afterwards {@code fault} says whether they, or the test, went wrong. */
    void compute(String overflowed) {
        out.line("fault = " + overflowed + ";");
        for (Plan.Atom product : role.reaction().products()) {
            values.add(scalars.compute(out, product, "made" + values.size()));
        }
    }

    /** Writes down the reaction and its variables, for a trace, a message or a later kernel. */
    static void record(Code out, Role role, Scalars scalars) {
        out.line("s->record[0] = " + role.reaction().number() + ";");
        scalars.variables()
                .forEach((variable, value) -> out.line("s->record[" + (2 + 2 * variable.index()) + "] = " + value.kind()
                        + ", s->record[" + (3 + 2 * variable.index()) + "] = " + value.bits() + ";"));
    }

    /** The variables of a record. */
    static Scalars recall(Unit unit, Role role) {
        Scalars scalars = new Scalars(unit.plan.names());
        Search.domains(unit, role).forEach((variable, domain) -> {
            int at = 2 + 2 * variable.index();
            scalars.declare(
                    unit.out, variable, Operand.of(domain, "s->record[" + at + "]", "s->record[" + (at + 1) + "]"));
        });
        return scalars;
    }

    /** How many rows each table gains. */
    Map<Integer, Integer> newRows() {
        Map<Integer, Integer> rows = new TreeMap<>();
        for (int product = 0; product < hosts.size(); product++) {
            if (hosts.get(product).isEmpty()) {
                rows.merge(table(product).number(), 1, Integer::sum);
            }
        }
        return rows;
    }

    void forOverwritten(RowAction action) {
        for (int product = 0; product < hosts.size(); product++) {
            if (hosts.get(product).isPresent()) {
                TableCode table = table(product);
                String row = row(hosts.get(product).getAsInt());
                List<Integer> changes = changes(product);
                List<Operand> parts = values.get(product);
                action.write(
                        table, row, () -> changes.forEach(column -> table.write(out, column, row, parts.get(column))));
            }
        }
    }

    /** The action declares the row before it stores the product there. */
    void forAdded(RowAction action) {
        for (int product = 0; product < hosts.size(); product++) {
            if (hosts.get(product).isEmpty()) {
                TableCode table = table(product);
                String row = "added" + product;
                List<Operand> parts = values.get(product);
                action.write(table, row, () -> table.writeAll(out, row, parts));
            }
        }
    }

    void forRemoved(BiConsumer<TableCode, String> action) {
        for (Role.Step step : role.steps()) {
            if (!role.slot(step).kept() && !hosts.contains(OptionalInt.of(step.slot()))) {
                action.accept(unit.table(role.slot(step).table()), row(step.slot()));
            }
        }
    }

    private List<Integer> changes(int product) {
        return role.reaction()
                .slots()
                .get(hosts.get(product).getAsInt())
                .differences(role.reaction().products().get(product));
    }

    private TableCode table(int product) {
        return unit.table(role.reaction().products().get(product).table());
    }

    private String row(int slot) {
        return "row" + role.steps().stream().map(Role.Step::slot).toList().indexOf(slot);
    }
}
