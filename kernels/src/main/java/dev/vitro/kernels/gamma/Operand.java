package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.StoreCode.VALUE;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.DOUBLE;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Range;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Variable;
import java.util.List;

/** A value in a kernel. Its domain gives its type: a Value if it is mixed, else a double or a long. */
public record Operand(Domain domain, CExpr code) {
    /** A value of the domain, from its kind and its bits. */
    public static Operand of(Domain domain, CExpr kind, CExpr bits) {
        return new Operand(
                domain,
                domain.isMixed() ? C.call(VALUE, "value", kind, bits) : domain.reals() ? bits.bitsAs(DOUBLE) : bits);
    }

    /** The value of a generator's loop at a place among its combinations. */
    public static Operand ofLoop(Plan.Generator generator, int loop, CExpr place) {
        List<Range> loops = generator.loops();
        CExpr steps = place.to(ULONG).dividedBy(Plan.Generator.count(loops.subList(loop + 1, loops.size())));
        CExpr step = loop == 0 ? steps : steps.modulo(Plan.Generator.count(List.of(loops.get(loop))));
        return new Operand(
                Domain.of(loops.get(loop)),
                C.of(loops.get(loop).least()).plus(step).to(LONG));
    }

    public CExpr bits() {
        return domain.isMixed() ? code.member("bits", LONG) : domain.reals() ? code.bitsAs(LONG) : code;
    }

    public CExpr kind() {
        return domain.isMixed() ? code.member("kind", INT) : StoreCode.constant(domain.kind());
    }

    public CExpr tagged() {
        return domain.isMixed() ? code : C.call(VALUE, "value", kind(), bits());
    }

    public CExpr differsFrom(Operand other) {
        return domain.isMixed() || other.domain.isMixed() || domain.kind() != other.domain.kind()
                ? C.call(BOOL, "identical", tagged(), other.tagged()).not()
                : code.ne(other.code);
    }

    /** Computes it once, into a variable that is named after the text. */
    Operand declare(Block out, String name) {
        return new Operand(domain, out.let(Variable.named(name, code.type()), code));
    }
}
