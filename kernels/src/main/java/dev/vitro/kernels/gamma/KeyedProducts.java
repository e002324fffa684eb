package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.ir.Scalar.INT;

import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * The products of one firing that belong to declared relations. Each has a target: ADDS or IS_HELD, as in store.cl, or
 * the row of the worse term that it replaces.
 */
final class KeyedProducts {
    static final CExpr ADDS = C.named(INT, "ADDS");
    static final CExpr IS_HELD = C.named(INT, "IS_HELD");

    /** @param number its place among all the reaction's products */
    record Product(int number, TableCode table, Variable target) {}

    final List<Product> all = new ArrayList<>();

    private final GammaUnit unit;
    private final Block out;

    KeyedProducts(GammaUnit unit, Reaction reaction) {
        this.unit = unit;
        out = unit.out;
        for (int number = 0; number < reaction.products().size(); number++) {
            TableCode table = unit.table(reaction.products().get(number).table());
            if (table.table.declaration().isPresent()) {
                all.add(new Product(number, table, Variable.named(table.relation() + "_target", INT)));
            }
        }
    }

    /** Declares the targets, given the values of all the products. Of several with one key, only the best counts. */
    void lookUp(List<List<Operand>> values) {
        for (Product product : all) {
            TableCode table = product.table;
            List<Operand> parts = values.get(product.number);
            Variable target = out.let(product.target, unit.lookups.find(table, key(table, parts)));
            out.when(
                    target.ge(0)
                            .and(table.replaces(parts, table.readAll(target)).not()),
                    () -> out.store(target, IS_HELD));
            for (Product earlier : all.subList(0, all.indexOf(product))) {
                List<Operand> rival = values.get(earlier.number);
                if (earlier.table == table) {
                    out.when(
                            table.keysDiffer(parts, rival).not(),
                            () -> out.branch(
                                    table.replaces(parts, rival),
                                    () -> out.store(earlier.target, IS_HELD),
                                    () -> out.store(target, IS_HELD)));
                }
            }
        }
    }

    CExpr anyChanges() {
        return C.join(
                Operator.OR,
                all.stream().map(product -> product.target.ne(IS_HELD)).toList());
    }

    static SortedMap<Integer, Operand> key(TableCode table, List<Operand> parts) {
        SortedMap<Integer, Operand> key = new TreeMap<>();
        table.table.keyColumns().forEach(column -> key.put(column, parts.get(column)));
        return key;
    }
}
