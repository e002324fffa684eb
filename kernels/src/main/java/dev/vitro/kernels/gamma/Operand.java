package dev.vitro.kernels.gamma;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Domain;

/** An OpenCL expression. Its domain gives its type: a Value if it is mixed, else a double or a long. */
record Operand(Domain domain, String code) {
    /** A value of the domain, from its bits and its kind. */
    static Operand of(Domain domain, String kind, String bits) {
        return new Operand(
                domain,
                domain.isMixed()
                        ? "value(" + kind + ", " + bits + ")"
                        : domain.reals() ? "as_double(" + bits + ")" : bits);
    }

    static String literal(long value) {
        return value == Long.MIN_VALUE ? "LONG_MIN" : value < 0 ? "(" + value + "L)" : value + "L";
    }

    String type() {
        return domain.isMixed() ? "Value" : domain.reals() ? "double" : "long";
    }

    String bits() {
        return domain.isMixed() ? code + ".bits" : domain.reals() ? "as_long(" + code + ")" : code;
    }

    String kind() {
        return domain.isMixed() ? code + ".kind" : domain.kind().name();
    }

    String tagged() {
        return domain.isMixed() ? code : "value(" + kind() + ", " + bits() + ")";
    }

    String isIdenticalTo(Operand other) {
        return domain.isMixed() || other.domain.isMixed() || domain.kind() != other.domain.kind()
                ? "identical(" + tagged() + ", " + other.tagged() + ")"
                : code + " == " + other.code;
    }

    /** Computes it once, into a constant of that name. */
    Operand declare(Code out, String name) {
        out.line("const " + type() + " " + name + " = " + code + ";");
        return new Operand(domain, name);
    }
}
