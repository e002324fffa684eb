package dev.vitro.runtime.gamma.bulk;

import dev.vitro.runtime.gamma.engine.Engine;

/** A stratum on its way to rest. */
interface StratumRun {
    /** Does a bounded amount of work. */
    Engine.State advance(long mostReactions);
}
