package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.caos.model.Evaluator;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.VitroException;
import java.util.List;

/** How often an observer fires, judged from a few stretches of the run. It guides the schedule, never the results. */
final class Cadence {
    /** The steps in a stretch, and the gap of an observer that fires once in each or less. */
    static final int RARE = 64;

    private Cadence() {}

    /** The steps from one firing to the next, where they are closest. */
    static int gap(Setup setup, Observer observer) {
        Expr when = observer instanceof Observer.Series series
                ? series.when()
                : observer instanceof Observer.Snapshot snapshot ? snapshot.when() : null;
        if (when == null) {
            return 1;
        }
        int most = 1;
        for (long first : new long[] {1, setup.timesteps() / 2, setup.timesteps() - RARE}) {
            int firings = 0;
            for (long timestep = Math.max(1, first); timestep < Math.min(first + RARE, setup.timesteps()); timestep++) {
                firings += fires(setup, when, (int) timestep) ? 1 : 0;
            }
            most = Math.max(most, firings);
        }
        return RARE / most;
    }

    private static boolean fires(Setup setup, Expr when, int timestep) {
        try {
            return new Evaluator(setup, timestep, List.of()).holds(when);
        } catch (VitroException reportedWhenReached) {
            return false;
        }
    }
}
