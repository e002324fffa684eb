package dev.vitro.runtime.cli;

import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.format.FileErrors;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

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
        Stopwatch stopwatch = new Stopwatch();
        return Invocation.ofRun(this, List.of(), words, terminal)
                .map(invocation -> run(invocation.model(), invocation.request(), stopwatch))
                .orElse(ExitCode.DONE);
    }

    private static ExitCode run(Language.Model model, Request request, Stopwatch stopwatch) {
        Arguments arguments = request.arguments();
        Terminal terminal = request.terminal();
        boolean quiet = arguments.has(Options.QUIET);
        Optional<Path> stats =
                arguments.get(Options.STATS).filter(file -> request.ranks().isFirst());
        stats.ifPresent(FileErrors::requireWritable);
        boolean showProgress = arguments.has(Options.SHOW_PROGRESS) || terminal.interactive() && !quiet;
        Outcome outcome;
        try (TerminalMonitor monitor = new TerminalMonitor(terminal, stopwatch, showProgress)) {
            monitor.enter(Monitor.Phase.PREPARE);
            outcome = StudyOptions.askForStudy(arguments)
                    ? new Study(model, request).run(monitor)
                    : model.run(request, monitor);
        }
        // No run is reported as done while another rank may yet fail.
        request.ranks().barrier();
        Report report = new Report(outcome, request.seed(), request.ranks().size(), stopwatch.seconds());
        outcome.stopped().ifPresent(reason -> terminal.err().println("stopped: " + reason));
        if (!quiet) {
            terminal.err().print(report.summary());
        }
        stats.ifPresent(report::writeStatistics);
        return outcome.stopped().isPresent() ? ExitCode.STOPPED : ExitCode.DONE;
    }
}
