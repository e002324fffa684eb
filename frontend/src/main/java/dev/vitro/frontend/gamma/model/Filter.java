package dev.vitro.frontend.gamma.model;

import dev.vitro.frontend.source.Span;

/** What a rule asks of one term, which it consumes unless it is kept. */
public record Filter(Pattern pattern, boolean kept, Span span) {
    @Override
    public String toString() {
        return (kept ? "!" : "") + pattern;
    }
}
