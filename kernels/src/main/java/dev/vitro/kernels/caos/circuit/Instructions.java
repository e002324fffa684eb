package dev.vitro.kernels.caos.circuit;

import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import java.util.List;

/**
 * The Boolean functions that a processor computes in one instruction. Each is named by its truth table on the inputs
 * {@code 0xF0}, {@code 0xCC} and {@code 0xAA}, as NVIDIA's {@code lop3} names it.
 */
public enum Instructions {
    /** A GPU's: any function of three inputs. */
    TERNARY,
    /** A CPU's: and and or with one input perhaps complemented, exclusive or, not and bitwise select. */
    SELECTING;

    static final List<Integer> INPUTS = List.of(0xF0, 0xCC, 0xAA);
    static final int NOT = 0x0F;

    private static final List<Integer> ON_CPUS =
            List.of(NOT, 0xC0, 0x30, 0x0C, 0xFC, 0xF3, 0xCF, 0x3C, 0xCA, 0xAC, 0xE2, 0xB8, 0xE4, 0xD8);

    /** One of a CPU's, on its inputs. */
    public static CExpr selecting(int table, List<CExpr> inputs) {
        CExpr a = inputs.get(0);
        CExpr b = inputs.get(Math.min(1, inputs.size() - 1));
        CExpr c = inputs.get(inputs.size() - 1);
        return switch (table) {
            case NOT -> a.complement();
            case 0xC0 -> a.bitAnd(b);
            case 0x30 -> a.bitAnd(b.complement());
            case 0x0C -> a.complement().bitAnd(b);
            case 0xFC -> a.bitOr(b);
            case 0xF3 -> a.bitOr(b.complement());
            case 0xCF -> a.complement().bitOr(b);
            case 0x3C -> a.bitXor(b);
            case 0xCA -> choose(a, b, c);
            case 0xAC -> choose(a, c, b);
            case 0xE2 -> choose(b, a, c);
            case 0xB8 -> choose(b, c, a);
            case 0xE4 -> choose(c, a, b);
            case 0xD8 -> choose(c, b, a);
            default -> throw new IllegalArgumentException("a CPU has no instruction " + table);
        };
    }

    private static CExpr choose(CExpr condition, CExpr then, CExpr otherwise) {
        return C.call(condition.type(), "vitro_choose", condition, then, otherwise);
    }

    boolean has(int table) {
        return this == TERNARY || ON_CPUS.contains(table);
    }
}
