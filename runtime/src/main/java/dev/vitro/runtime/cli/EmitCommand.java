package dev.vitro.runtime.cli;

import java.util.List;

/** {@code vitro emit}. */
final class EmitCommand implements Command {
    @Override
    public String name() {
        return "emit";
    }

    @Override
    public String summary() {
        return "Print the OpenCL that `run` would build with the same options.";
    }

    @Override
    public List<String> refusedOptions() {
        return List.of(
                StudyOptions.SWEEP.name(),
                StudyOptions.SEEDS.name(),
                CheckpointOptions.FOLDER.name(),
                CheckpointOptions.EVERY.name());
    }

    @Override
    public ExitCode execute(List<String> words, Terminal terminal) {
        Invocation.ofRun(this, List.of(), words, terminal)
                .ifPresent(invocation -> terminal.print(invocation.model().emit(invocation.request())));
        return ExitCode.DONE;
    }
}
