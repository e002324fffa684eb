package dev.vitro.runtime.cli;

import dev.vitro.runtime.api.Report;
import dev.vitro.runtime.api.Settings;
import java.util.List;

/** {@code vitro run}. */
final class RunCommand implements Command {
    @Override
    public String name() {
        return "run";
    }

    @Override
    public String summary() {
        return "Run a program.";
    }

    @Override
    public ExitCode execute(List<String> words, Terminal terminal) {
        return Invocation.ofRun(this, List.of(StudyOptions.SWEEP_FILE), words, terminal)
                .map(RunCommand::run)
                .orElse(ExitCode.DONE);
    }

    private static ExitCode run(Invocation invocation) {
        Arguments arguments = invocation.arguments();
        Terminal terminal = invocation.terminal();
        Settings settings = invocation.settings().ranks(terminal.ranks()).standardOutput(terminal.out());
        arguments.get(CaosLanguage.OUT).ifPresent(settings::out);
        arguments.get(Options.STATS).ifPresent(settings::stats);
        arguments.get(Options.CHECKPOINT).ifPresent(settings::checkpoint);
        arguments.get(Options.CHECKPOINT_EVERY).ifPresent(settings::checkpointEvery);
        arguments.get(StudyOptions.SEEDS).map(Long::intValue).ifPresent(settings::seeds);
        arguments.all(StudyOptions.SWEEP).forEach(sweep -> settings.sweep(sweep.parameter(), sweep.values()));
        arguments.all(StudyOptions.SWEEP_FILE).forEach(settings::sweepFile);
        boolean quiet = arguments.has(Options.QUIET);
        boolean showProgress = arguments.has(Options.SHOW_PROGRESS) || terminal.interactive() && !quiet;
        Report report;
        try (TerminalMonitor monitor = new TerminalMonitor(terminal, showProgress)) {
            report = invocation.model().run(settings, monitor);
        }
        report.outcome().stopped().ifPresent(reason -> terminal.err().println("stopped: " + reason));
        if (!quiet) {
            terminal.err().print(report.summary());
        }
        return report.outcome().stopped().isPresent() ? ExitCode.STOPPED : ExitCode.DONE;
    }
}
