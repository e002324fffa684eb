package dev.vitro.runtime.cli;

import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.api.Solution;
import dev.vitro.runtime.checkpoint.Checkpoints;
import java.util.Optional;
import java.util.OptionalLong;

/** What happens between a Gamma run's rounds: progress is shown, checkpoints are saved, and all ranks stop together. */
final class GammaRounds {
    private final Request request;
    private final Monitor monitor;
    private final Optional<Checkpoints> checkpoints;
    private final Solution solution;
    private long due;

    GammaRounds(Request request, Monitor monitor, Optional<Checkpoints> checkpoints, Solution solution) {
        this.request = request;
        this.monitor = monitor;
        this.checkpoints = checkpoints;
        this.solution = solution;
        due = checkpoints.map(each -> each.dueAfter(solution.rounds())).orElse(Long.MAX_VALUE);
        // A run that is saved as it goes is also saved as it starts, as its input may not be there to be read again.
        due = due < Long.MAX_VALUE && request.resumed().isEmpty() ? 0 : due;
    }

    /** Collective: whether to stop. */
    boolean pause() {
        monitor.progress("reactions", solution.reactions(), OptionalLong.empty(), solution.size() + " terms");
        if (due < Long.MAX_VALUE && solution.rounds() >= due) {
            save();
        }
        return request.ranks().any(monitor.stopRequested());
    }

    /** Collective: saves the run, if there is a folder for that. */
    void save() {
        checkpoints.ifPresent(each -> {
            each.save(solution::save);
            due = each.dueAfter(solution.rounds());
        });
    }
}
