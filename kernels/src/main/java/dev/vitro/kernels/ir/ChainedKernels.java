package dev.vitro.kernels.ir;

import java.util.List;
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

    private static final List<String> POSITIONS = List.of("get_global_id", "get_group_id");
    private static final List<String> SIZES = List.of("get_global_size", "get_num_groups");

    private final StringBuilder cases = new StringBuilder();

    /** Rewrites a kernel, if the text defines it. */
    void add(int number, String name, StringBuilder text) {
        Pattern kernel =
                Pattern.compile("^(?:__attribute__.*\\n)?kernel void " + name + "\\(([^)]*)\\)", Pattern.MULTILINE);
        kernel.matcher(text.toString()).results().findFirst().ifPresent(head -> {
            rewrite(name, head, text);
            call(number, name, head.group(1).split(","));
        });
    }

    private static void rewrite(String name, MatchResult head, StringBuilder text) {
        String body = text.substring(head.end(), text.indexOf("\n}\n", head.end()));
        int end = head.end() + body.length();
        for (String function : POSITIONS) {
            body = body.replace(function + "(0)", "vitro_item");
        }
        for (String function : SIZES) {
            body = body.replace(function + "(0)", "vitro_items");
        }
        text.replace(
                head.start(),
                end,
                "__attribute__((noinline))\nstatic void " + name + "(" + head.group(1)
                        + ", ulong vitro_item, ulong vitro_items)" + body.replace("get_local_id(0)", "0"));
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
