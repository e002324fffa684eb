package dev.vitro.kernels.gamma;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Range;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Writes the code that makes the terms of an {@code @init} from their place in its loops. */
final class GenerateKernel {
    private final Unit unit;
    private final Code out;
    private final Plan.Generator generator;
    private final List<List<Operand>> values = new ArrayList<>();

    GenerateKernel(Unit unit, Plan.Generator generator) {
        this.unit = unit;
        this.generator = generator;
        out = unit.out;
    }

    /** The kernel {@code generateN}, which appends the terms of {@code count} places. */
    void write(int number) {
        out.line("");
        out.comment("@init of line " + generator.source().span().line());
        out.block(unit.kernel("generate" + number, "long first, int count, int share"), () -> {
            out.line("const int from = get_global_id(0) * share;").line("if (from >= count) return;");
            unit.loadStore();
            generator
                    .termsByTable()
                    .forEach(
                            (table, terms) -> out.line(unit.table(table).field("count") + " += from * " + terms + ";"));
            out.block("for (int i = from; i < LEAST(from + share, count); i++)", () -> writeInBulk("first + i", "i"));
        });
    }

    void writeInBulk(String place, String faulty) {
        compute(place);
        out.line("if (fault) atomic_min(ledger + L_FAULTY, (int)(" + faulty + "));");
        store(GenerateKernel::mark);
    }

    /** Completes a row that is added in bulk. */
    static String mark(TableCode table) {
        return "STATE(" + table.in() + ")[" + table.field("count") + "++] = " + table.field("mark") + ";";
    }

    /** Afterwards {@code fault} says whether a term could not be made. */
    void compute(String place) {
        Scalars scalars = new Scalars(unit.plan.names());
        long inner = generator.count();
        for (int loop = 0; loop < generator.loops().size(); loop++) {
            Range range = generator.loops().get(loop);
            long length = range.most() - range.least() + 1;
            inner /= length;
            String step =
                    "(ulong)(" + place + ")" + (inner > 1 ? " / " + inner : "") + (loop > 0 ? " % " + length : "");
            Operand value = new Operand(Domain.of(range), Operand.literal(range.least()) + " + " + step);
            Operand declared = value.declare(out, "loop" + loop);
            for (Plan.Atom term : generator.terms()) {
                for (Expr.Variable variable : term.pattern().variables()) {
                    if (variable.index() == loop) {
                        scalars.bind(variable, declared);
                    }
                }
            }
        }
        out.line("int fault = 0;");
        for (Plan.Atom term : generator.terms()) {
            values.add(scalars.compute(out, term, "made" + values.size()));
        }
    }

    /** Stores each term after its table's last row, and then writes the statement that completes that row. */
    void store(Function<TableCode, String> complete) {
        for (int term = 0; term < values.size(); term++) {
            TableCode table = unit.table(generator.terms().get(term).table());
            table.writeAll(out, table.field("count"), values.get(term));
            out.line(complete.apply(table));
        }
    }
}
