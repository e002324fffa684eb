package dev.vitro.runtime.gamma.engine;

import dev.vitro.frontend.source.Span;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.Deque;
import java.util.List;
import java.util.Map;

/**
 * What an engine starts from, in a new run or a resumed one.
 *
 * @param terms this rank's share; the engine takes them out, so that the host's copy can be freed
 * @param unmade what {@code @init} has yet to make, on all ranks together
 * @param reactions those of all ranks so far, by rule
 */
public record InitialMemory(Deque<Terms> terms, List<InitRange> unmade, Map<Span, Long> reactions) {}
