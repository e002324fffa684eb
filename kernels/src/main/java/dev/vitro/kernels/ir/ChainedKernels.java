package dev.vitro.kernels.ir;

import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * Turns kernels that run in groups of one into functions, and writes the kernel that calls them as a list of commands says. It
 * works on their text, so that it serves generated kernels and those of {@code .cl} files alike.
 *
 * <p>A command is longs: a header, then one for each buffer or number among the kernel's arguments, then any struct. A buffer is
 * given by its position among those of the launch.
 */
public final class ChainedKernels {
    public static final String KERNEL = "vitro_chain";
    public static final int BUFFERS = 64;

    /** The header holds the kernel's number, its work items, the command's length, and whether the next needs no barrier. */
    public static final int NUMBER = 0;

    public static final int ITEMS = 1;
    public static final int LENGTH = 2;
    public static final int JOINS = 3;
    public static final int HEADER = 4;

    /** The number of the command that fills some ints. Its arguments are a buffer, the first, how many, and their value. */
    public static final int FILL = -1;

    /** The commands follow this many longs for each thread, which start as zero. */
    public static final int COUNTERS = 32;

    /** What a chained kernel, or a macro that it uses, gets in place of OpenCL's functions. */
    private static final List<Map.Entry<String, String>> WORK_ITEM_FUNCTIONS = List.of(
            Map.entry("get_global_id", "vitro_item"),
            Map.entry("get_group_id", "vitro_item"),
            Map.entry("get_global_size", "vitro_items"),
            Map.entry("get_num_groups", "vitro_items"),
            Map.entry("get_local_id", "0"));

    private final StringBuilder cases = new StringBuilder();

    /** Rewrites a kernel, if the text defines it. */
    void add(int number, String name, StringBuilder text) {
        Pattern kernel =
                Pattern.compile("^(?:__attribute__.*\\n)?kernel void " + name + "\\(([^)]*)\\)", Pattern.MULTILINE);
        kernel.matcher(text.toString()).results().findFirst().ifPresent(head -> {
            rewrite(name, head, text);
            call(number, name, expanded(head.group(1), text).split(","));
        });
    }

    /** Parameters that several kernels share may stand in a macro. */
    private static String expanded(String parameters, StringBuilder text) {
        String first = parameters.split(",")[0];
        int macro = text.indexOf("#define " + first + " ");
        if (macro < 0) {
            return parameters;
        }
        String definition = text.substring(text.indexOf(first, macro) + first.length());
        return definition.replace("\\\n", "").lines().findFirst().orElseThrow() + parameters.substring(first.length());
    }

    private static void rewrite(String name, MatchResult head, StringBuilder text) {
        int end = text.indexOf("\n}\n", head.end()) + "\n}\n".length();
        StringBuilder before = new StringBuilder();
        for (Map.Entry<String, String> function : WORK_ITEM_FUNCTIONS) {
            before.append("#define " + function.getKey() + "(axis) " + function.getValue() + "\n");
            text.insert(end, "#undef " + function.getKey() + "\n");
        }
        text.replace(
                head.start(),
                head.end(),
                before + "__attribute__((noinline))\nstatic void " + name + "(" + head.group(1)
                        + ", ulong vitro_item, ulong vitro_items)");
    }

    private void call(int number, String name, String[] parameters) {
        StringJoiner arguments = new StringJoiner(", ", name + "(", ", item, command[" + ITEMS + "]);");
        for (int i = 0; i < parameters.length; i++) {
            String[] words = parameters[i].strip().split("\\s+");
            String word = "command[" + (HEADER + i) + "]";
            boolean isStruct = words[0].endsWith("_numbers");
            arguments.add(
                    parameters[i].contains("*")
                            ? "buffers[" + word + "]"
                            : isStruct ? "STRUCT(" + words[0] + ", " + word + ")" : word);
        }
        cases.append("    case " + number + ": " + arguments + " break;\n");
    }

    /** What {@code chain.cl} leaves to be generated. */
    String dispatcher() {
        StringJoiner parameters = new StringJoiner(", ");
        StringJoiner buffers = new StringJoiner(", ");
        for (int i = 0; i < BUFFERS; i++) {
            parameters.add("global uchar* b" + i);
            buffers.add("b" + i);
        }
        return """
                static void vitro_call(const long* command, global void* const* buffers, ulong item) {
                  switch (command[CHAIN_NUMBER]) {
                %s  }
                }

                __attribute__((reqd_work_group_size(1, 1, 1)))
                kernel void %s(global long* list, int length, int rounds, %s) {
                  global void* const buffers[] = {%s};
                  vitro_run_chain(list, length, rounds, buffers, get_global_id(0), get_global_size(0));
                }

                """.formatted(cases, KERNEL, parameters, buffers);
    }
}
