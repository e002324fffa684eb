package dev.vitro.runtime.gamma.engine;

import dev.vitro.runtime.gamma.terms.Terms;
import java.util.Deque;

/** An engine that can run its stage again on other terms, with the kernels that it has built. Its reactions add up. */
public interface ReusableEngine extends Engine {
    /** Drops every term. */
    void clear();

    /** Takes this rank's terms out of the queue, once it has been cleared. Its {@code @once} rules start anew. */
    void refill(Deque<Terms> terms);
}
