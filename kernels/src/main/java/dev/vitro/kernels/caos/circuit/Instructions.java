package dev.vitro.kernels.caos.circuit;

import dev.vitro.kernels.DeviceInfo;
import java.util.List;
import java.util.Map;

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

    private static final Map<Integer, String> OPERATORS = Map.ofEntries(
            Map.entry(NOT, "(~$0)"),
            Map.entry(0xC0, "($0 & $1)"),
            Map.entry(0x30, "($0 & ~$1)"),
            Map.entry(0x0C, "(~$0 & $1)"),
            Map.entry(0xFC, "($0 | $1)"),
            Map.entry(0xF3, "($0 | ~$1)"),
            Map.entry(0xCF, "(~$0 | $1)"),
            Map.entry(0x3C, "($0 ^ $1)"),
            Map.entry(0xCA, "vitro_choose($0, $1, $2)"),
            Map.entry(0xAC, "vitro_choose($0, $2, $1)"),
            Map.entry(0xE2, "vitro_choose($1, $0, $2)"),
            Map.entry(0xB8, "vitro_choose($1, $2, $0)"),
            Map.entry(0xE4, "vitro_choose($2, $0, $1)"),
            Map.entry(0xD8, "vitro_choose($2, $1, $0)"));

    public static Instructions of(DeviceInfo.Kind style) {
        return style == DeviceInfo.Kind.GPU ? TERNARY : SELECTING;
    }

    /** One of a CPU's, in OpenCL. */
    public static String spell(int table, List<String> inputs) {
        String text = OPERATORS.get(table);
        for (int i = 0; i < inputs.size(); i++) {
            text = text.replace("$" + i, inputs.get(i));
        }
        return text;
    }

    boolean has(int table) {
        return this == TERNARY || OPERATORS.containsKey(table);
    }
}
