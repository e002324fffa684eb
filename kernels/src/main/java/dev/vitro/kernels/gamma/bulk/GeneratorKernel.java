package dev.vitro.kernels.gamma.bulk;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.kernels.gamma.Expressions;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Makes the terms of some places in the loops of a large {@code @init}, one work item for each place. */
public final class GeneratorKernel {
    public static final Variable FIRST = new Variable("first", LONG);
    public static final Variable COUNT = new Variable("count", INT);

    /** One int, which is lowered to any place, counted from FIRST, whose terms cannot be made. */
    public static final Variable FAILED = new Variable("failed", INT.global());

    /** By table, where its rows go. */
    public final Map<Integer, Variable> outputs = new TreeMap<>();

    public final KernelSource source;

    public GeneratorKernel(Schema schema, Plan.Generator generator) {
        generator.termsByTable().keySet().forEach(table -> outputs.put(table, new Variable("rows", INT.global())));
        List<Variable> parameters = new ArrayList<>(List.of(FIRST, COUNT, FAILED));
        parameters.addAll(outputs.values());
        TranslationUnit code = schema.unit();
        source = KernelSource.of(code, "generate", parameters, () -> write(schema, generator, code.body()));
    }

    private void write(Schema schema, Plan.Generator generator, Block out) {
        Variable place = out.let("place", C.GLOBAL_ID.to(INT));
        out.when(place.ge(COUNT), out::returns);
        out.let(FAULT, C.of(0));
        Expressions variables = schema.expressions();
        variables.declareLoops(out, generator, FIRST.plus(place));
        Map<Integer, Integer> written = new HashMap<>();
        for (Plan.Atom term : generator.terms()) {
            RowFormat format = schema.format(term.table());
            CExpr row = place.times(generator.termsByTable().get(term.table()))
                    .plus(written.merge(term.table(), 1, Integer::sum) - 1);
            format.store(out, outputs.get(term.table()), row, format.encode(variables.compute(out, term)));
        }
        out.when(FAULT, () -> out.call("atomic_min", FAILED, place));
    }
}
