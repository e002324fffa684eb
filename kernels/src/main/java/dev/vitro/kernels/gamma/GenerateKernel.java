package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.gamma.Parameters.FIRST;
import static dev.vitro.kernels.gamma.StoreCode.ZERO;

import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.Variable;
import java.util.List;
import java.util.function.Consumer;

/** Writes the code that makes the terms of an {@code @init} from their place in its loops. */
record GenerateKernel(GammaUnit unit, int number) {
    Plan.Generator generator() {
        return unit.plan.generators().get(number);
    }

    /** The kernel appends the terms of COUNT places. */
    void write() {
        unit.code.comment("@init of line " + generator().source().span().line());
        Runnable body = () -> {
            Variable from = unit.beginShare();
            generator()
                    .termsByTable()
                    .forEach((table, terms) ->
                            unit.out.update(unit.table(table).get(Field.ROWS), Operator.ADD, from.times(terms)));
            unit.forShare(from, i -> writeInBulk(FIRST.plus(i), i));
        };
        unit.kernel(EntryPoint.GENERATE, body, number);
    }

    /** @param reported the place at which a fault is reported */
    void writeInBulk(CExpr place, CExpr reported) {
        write(place, () -> unit.reportFault(reported), table -> unit.out.call("add_in_bulk", table.self));
    }

    /**
     * Stores each term of a place after its table's last row.
     *
     * @param onFault comes first, if a term could not be made
     * @param complete makes the stored row a part of the table
     */
    void write(CExpr place, Runnable onFault, Consumer<TableCode> complete) {
        List<Plan.Atom> terms = generator().terms();
        Expressions variables = unit.expressions();
        variables.declareLoops(unit.out, generator(), place);
        unit.out.let(FAULT, ZERO);
        List<List<Operand>> values =
                terms.stream().map(term -> variables.compute(unit.out, term)).toList();
        unit.out.when(FAULT, onFault);
        for (int term = 0; term < terms.size(); term++) {
            TableCode table = unit.table(terms.get(term).table());
            table.writeAll(unit.out, table.get(Field.ROWS), values.get(term));
            complete.accept(table);
        }
    }
}
