package dev.vitro.runtime.cli;

import java.util.List;

/** {@code vitro check}. */
final class CheckCommand implements Command {
    @Override
    public String name() {
        return "check";
    }

    @Override
    public String summary() {
        return "Report a program's errors and warnings. Needs no device.";
    }

    @Override
    public ExitCode execute(List<String> words, Terminal terminal) {
        Invocation.ofCheck(this, words, terminal)
                .ifPresent(checked -> terminal.err().println(checked.file() + ": no errors"));
        return ExitCode.DONE;
    }
}
