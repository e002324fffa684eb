package dev.vitro.runtime.cli;

import java.util.List;

/** A word after {@code vitro}. Other modules add theirs as a service of this type. */
public interface Command {
    String name();

    /** One line for the list of commands. */
    String summary();

    /** The options of {@code run} that it would not honour. They are refused, and left out of its help. */
    default List<String> refusedOptions() {
        return List.of();
    }

    /** Acts on the words after the command's name. A {@code VitroException} is shown as its diagnostics. */
    ExitCode execute(List<String> words, Terminal terminal);
}
