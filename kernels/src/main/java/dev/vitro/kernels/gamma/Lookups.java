package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.StoreCode.ALIVE;
import static dev.vitro.kernels.gamma.StoreCode.VALUE;
import static dev.vitro.kernels.ir.Scalar.DOUBLE;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.CFunction;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Writes the functions that seek one term by some of its columns, for presence tests and declared relations. */
final class Lookups implements Expressions.Presences {
    private record Sought(int table, Map<Integer, Domain> columns) {}

    private final GammaUnit unit;
    private final Map<Sought, CFunction> functions = new HashMap<>();

    Lookups(GammaUnit unit) {
        this.unit = unit;
    }

    @Override
    public CExpr test(Expr.Presence presence, Expressions variables) {
        List<Expr> parts = presence.pattern().parts();
        SortedMap<Integer, Operand> known = new TreeMap<>();
        for (int column = 0; column < parts.size(); column++) {
            if (!(parts.get(column) instanceof Expr.Any)) {
                known.put(column, variables.value(parts.get(column)));
            }
        }
        return C.join(
                Operator.OR,
                unit.plan.catalog().tablesOf(presence.pattern()).stream()
                        .map(table -> find(unit.table(table), known).ge(0))
                        .toList());
    }

    /** A live row that has these values, by column, or else -1. */
    CExpr find(TableCode table, SortedMap<Integer, Operand> known) {
        SortedMap<Integer, Domain> domains = new TreeMap<>();
        known.forEach((column, value) -> domains.put(column, value.domain()));
        List<CExpr> arguments = new ArrayList<>(List.of(table.self));
        known.values().forEach(value -> arguments.add(value.code()));
        return functions
                .computeIfAbsent(new Sought(table.number(), domains), unused -> write(table, domains))
                .call(arguments.toArray(CExpr[]::new));
    }

    /** The bucket in which {@link #find} looks. */
    CExpr bucket(TableCode table, SortedMap<Integer, Operand> known) {
        Expressions columns = unit.expressions();
        known.forEach((column, value) -> columns.bind(Table.column(column), value));
        return table.bucket(table.table.indexes().get(table.table.indexOn(known.keySet())), columns);
    }

    private CFunction write(TableCode table, SortedMap<Integer, Domain> domains) {
        Block out = unit.out;
        List<Variable> parameters = new ArrayList<>(List.of(table.self));
        SortedMap<Integer, Operand> known = new TreeMap<>();
        domains.forEach((column, domain) -> {
            Variable value = new Variable("c" + column, domain.isMixed() ? VALUE : domain.reals() ? DOUBLE : LONG);
            parameters.add(value);
            known.put(column, new Operand(domain, value));
        });
        return unit.code.inline(INT, table.functionName("find" + functions.size()), parameters, () -> {
            int index = table.table.indexOn(known.keySet());
            Variable row = new Variable("row", INT);
            List<CExpr> misses = new ArrayList<>();
            known.forEach((column, value) -> {
                CExpr differs = table.read(column, row).differsFrom(value);
                if (table.domain(column).width() == 0 && !table.domain(column).isMixed()) {
                    out.when(differs, () -> out.returns(C.of(-1)));
                } else {
                    misses.add(differs);
                }
            });
            misses.add(table.state(row).bitAnd(ALIVE).not());
            out.loop(
                    row,
                    table.heads(index).at(bucket(table, known)),
                    row.ge(0),
                    row.assign(table.next(index).at(row)),
                    () -> out.when(C.join(Operator.OR, misses).not(), () -> out.returns(row)));
            out.returns(C.of(-1));
        });
    }
}
