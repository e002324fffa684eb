package dev.vitro.viewer.play;

import dev.vitro.runtime.cli.Invocation;
import java.util.List;

/** A running program. */
public sealed interface LiveRun extends Subject permits CaosRun, GammaRun {
    /** A parameter and its present value. */
    record Setting(String name, String value, String description) {}

    List<Setting> settings();

    ProgramFile file();

    /**
     * Changes to another version of the program, or to other parameters. If that fails, the run is as it was.
     *
     * @return whether the state was kept; if not, the run has started again
     */
    boolean change(Invocation next);
}
