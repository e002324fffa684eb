package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.gamma.StoreCode.IMPROVED;
import static dev.vitro.kernels.gamma.StoreCode.LEADS;
import static dev.vitro.kernels.gamma.StoreCode.RECORD;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;
import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Relaxation;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** Writes the parts of one reaction's firing. */
final class Firing {
    /** What is done with a product. */
    interface RowAction {
        /** @param store writes the product's values in the row */
        void write(TableCode table, Variable row, Runnable store);
    }

    final KeyedProducts keyed;

    private final boolean mayWiden;
    private final GammaUnit unit;
    private final Block out;
    private final Role role;
    private final List<Variable> rows;
    private final Expressions variables;
    private final List<OptionalInt> overwrites;
    private final List<List<Operand>> values = new ArrayList<>();

    /**
     * @param rows those of the match, by step
     * @param mayWiden whether a row may be overwritten although a summary covers what changes
     */
    Firing(GammaUnit unit, Role role, List<Variable> rows, Expressions variables, boolean mayWiden) {
        this.unit = unit;
        this.role = role;
        this.rows = rows;
        this.variables = variables;
        this.mayWiden = mayWiden;
        out = unit.out;
        keyed = new KeyedProducts(unit, role.reaction());
        overwrites = new ArrayList<>(role.overwrites());
        for (int product = 0; product < overwrites.size() && !mayWiden; product++) {
            if (overwrites.get(product).isPresent()
                    && !Collections.disjoint(changes(product), table(product).summarised())) {
                overwrites.set(product, OptionalInt.empty());
            }
        }
    }

    /** Computes the products. Afterwards FAULT says whether they, or the test, went wrong. */
    void compute(CExpr overflowed) {
        out.store(FAULT, overflowed);
        role.reaction().products().forEach(product -> values.add(variables.compute(out, product)));
    }

    /** Once the products are computed, looks up those of declared relations, and runs the body if it can fire. */
    void whenAble(Runnable body) {
        keyed.lookUp(values);
        if (role.reaction().mayChangeNothing()) {
            out.when(keyed.anyChanges().or(changesUndeclared()).or(FAULT), body);
        } else {
            body.run();
        }
    }

    /** The computed values of a product. */
    List<Operand> parts(int product) {
        return values.get(product);
    }

    /** Writes down the reaction and its variables, for a trace, a message or a later kernel. */
    static void record(Block out, Search search) {
        out.store(RECORD.at(0), C.of(search.role.reaction().number()));
        search.variables.variables().forEach((variable, value) -> {
            int at = GammaKernels.placeInRecord(variable.index());
            out.store(RECORD.at(at), value.kind());
            out.store(RECORD.at(at + 1), value.bits());
        });
    }

    /** The variables of a record. Each has the domain of the column that the search first read it from. */
    static Expressions recall(GammaUnit unit, Role role) {
        Expressions variables = unit.expressions();
        for (Role.Step step : role.steps()) {
            List<Expr> parts = role.slot(step).parts();
            for (int column = 0; column < parts.size(); column++) {
                if (parts.get(column) instanceof Expr.Variable variable
                        && !variables.variables().containsKey(variable)) {
                    int at = GammaKernels.placeInRecord(variable.index());
                    Domain domain = unit.table(role.slot(step).table()).domain(column);
                    variables.declare(unit.out, variable, Operand.of(domain, RECORD.at(at), RECORD.at(at + 1)));
                }
            }
        }
        return variables;
    }

    /** How many rows each table gains, at most. */
    Map<Integer, Integer> newRows() {
        Map<Integer, Integer> gains = new TreeMap<>();
        for (int product = 0; product < overwrites.size(); product++) {
            if (overwrites.get(product).isEmpty()) {
                gains.merge(table(product).number(), 1, Integer::sum);
            }
        }
        return gains;
    }

    void forOverwritten(RowAction action) {
        for (int product = 0; product < overwrites.size(); product++) {
            if (overwrites.get(product).isPresent()) {
                TableCode table = table(product);
                Variable row = row(overwrites.get(product).getAsInt());
                List<Integer> changes = changes(product);
                List<Operand> parts = values.get(product);
                action.write(
                        table, row, () -> changes.forEach(column -> table.write(out, column, row, parts.get(column))));
            }
        }
        for (KeyedProducts.Product product : keyed.all) {
            TableCode table = product.table();
            int last = table.table.shape().arity();
            Variable row = product.target();
            if (improvesInPlace(table)) {
                Runnable store = () ->
                        table.write(out, last, row, parts(product.number()).get(last));
                out.when(row.ge(0), () -> action.write(table, row, store));
            }
        }
    }

    /** The action declares the row before it stores the product there. */
    void forAdded(RowAction action) {
        for (int product = 0; product < overwrites.size(); product++) {
            if (overwrites.get(product).isEmpty()) {
                TableCode table = table(product);
                Variable row = Variable.named("new_" + table.relation(), INT);
                List<Operand> parts = values.get(product);
                Runnable add = () -> action.write(table, row, () -> table.writeAll(out, row, parts));
                int number = product;
                keyed.all.stream()
                        .filter(own -> own.number() == number)
                        .map(own -> improvesInPlace(table)
                                ? own.target().eq(KeyedProducts.ADDS)
                                : own.target().ne(KeyedProducts.IS_HELD))
                        .findAny()
                        .ifPresentOrElse(adds -> out.when(adds, add), add);
            }
        }
    }

    void forRemoved(BiConsumer<TableCode, Variable> action) {
        for (Role.Step step : role.steps()) {
            if (!role.slot(step).kept() && !overwrites.contains(OptionalInt.of(step.slot()))) {
                action.accept(unit.table(role.slot(step).table()), row(step.slot()));
            }
        }
        for (KeyedProducts.Product product : keyed.all) {
            if (product.table().table.keepsBest() && !improvesInPlace(product.table())) {
                out.when(product.target().ge(0), () -> action.accept(product.table(), product.target()));
            }
        }
    }

    /** See requeue in store.cl. A reaction that improves a row overwrites no other. */
    CExpr skippingStates() {
        for (int product = 0; product < role.overwrites().size(); product++) {
            Optional<Relaxation> way = Relaxation.of(role, product);
            if (way.isPresent() && way.equals(Relaxation.of(unit.plan, way.get().table()))) {
                boolean skipsLeader = unit.roles.stream()
                        .anyMatch(other -> way.get().skips(other) && unit.schedule.leads(unit.plan, other));
                return skipsLeader ? IMPROVED : IMPROVED.bitOr(LEADS);
            }
        }
        return ZERO;
    }

    private boolean improvesInPlace(TableCode table) {
        int last = table.table.shape().arity();
        return table.table.keepsBest()
                && (mayWiden || !table.summarised().contains(last))
                && table.table.indexes().stream()
                        .noneMatch(key -> Expr.variablesOf(key).contains(Table.column(last)));
    }

    /** Whether some term is consumed more or less often than it is made. Each table gets as many as it gives. */
    private CExpr changesUndeclared() {
        List<Reaction.Slot> consumed =
                role.reaction().slots().stream().filter(slot -> !slot.kept()).toList();
        List<CExpr> balances = new ArrayList<>();
        for (Reaction.Slot slot : consumed) {
            List<CExpr> copies = new ArrayList<>();
            for (Reaction.Slot other : consumed) {
                if (other.table() == slot.table()) {
                    copies.add(identical(
                                    slot,
                                    other.parts().stream().map(variables::value).toList())
                            .negated());
                }
            }
            for (int product = 0; product < values.size(); product++) {
                if (table(product).number() == slot.table()) {
                    copies.add(identical(slot, values.get(product)));
                }
            }
            balances.add(C.join(Operator.ADD, copies).ne(0));
        }
        return C.join(Operator.OR, balances);
    }

    /** 1 or 0. */
    private CExpr identical(Reaction.Slot slot, List<Operand> parts) {
        List<CExpr> differences = new ArrayList<>();
        for (int column = 0; column < parts.size(); column++) {
            Operand own = variables.value(slot.parts().get(column));
            if (!own.equals(parts.get(column))) {
                differences.add(own.differsFrom(parts.get(column)));
            }
        }
        return C.join(Operator.OR, differences).select(ZERO, C.of(1));
    }

    private List<Integer> changes(int product) {
        return role.reaction()
                .slots()
                .get(overwrites.get(product).getAsInt())
                .differences(role.reaction().products().get(product));
    }

    private TableCode table(int product) {
        return unit.table(role.reaction().products().get(product).table());
    }

    private Variable row(int slot) {
        return rows.get(role.steps().stream().map(Role.Step::slot).toList().indexOf(slot));
    }
}
