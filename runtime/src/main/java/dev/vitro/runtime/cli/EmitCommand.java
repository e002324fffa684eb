package dev.vitro.runtime.cli;

import dev.vitro.runtime.api.Stage;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;

/** {@code vitro emit}. */
final class EmitCommand implements Command {
    @Override
    public String name() {
        return "emit";
    }

    @Override
    public String summary() {
        return "Print the OpenCL that `run` would build with the same options, or an earlier stage.";
    }

    @Override
    public List<String> refusedOptions() {
        return List.of(
                StudyOptions.SWEEP.name(),
                StudyOptions.SEEDS.name(),
                Options.CHECKPOINT.name(),
                Options.CHECKPOINT_EVERY.name());
    }

    @Override
    public ExitCode execute(List<String> words, Terminal terminal) {
        Map<String, Stage> stages = new HashMap<>();
        Stream.of(Stage.values()).forEach(each -> stages.put(each.name().toLowerCase(Locale.ROOT), each));
        Option<Stage> stage = Option.choice("--stage", stages, "What to print (default: opencl).");
        Invocation.ofRun(this, List.of(stage), words, terminal)
                .ifPresent(invocation -> terminal.print(invocation
                        .model()
                        .emit(
                                invocation.settings(),
                                invocation.arguments().get(stage).orElse(Stage.OPENCL))));
        return ExitCode.DONE;
    }
}
