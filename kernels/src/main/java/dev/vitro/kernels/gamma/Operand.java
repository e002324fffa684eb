package dev.vitro.kernels.gamma;

import static dev.vitro.kernels.gamma.StoreCode.VALUE;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.DOUBLE;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Variable;

/** A value in a kernel. Its domain gives its type: a Value if it is mixed, else a double or a long. */
public record Operand(Domain domain, CExpr code) {
    /** A value of the domain, from its kind and its bits. */
    public static Operand of(Domain domain, CExpr kind, CExpr bits) {
        return new Operand(
                domain,
                domain.isMixed() ? C.call(VALUE, "value", kind, bits) : domain.reals() ? bits.bitsAs(DOUBLE) : bits);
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
