package dev.vitro.runtime.gamma.stages;

import dev.vitro.frontend.gamma.model.Step;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Numbers the stages in the order in which they run, with the repeats written out. */
final class StageSequence {
    private static final long MOST_STAGES = 1_000_000_000_000_000_000L;

    record Entry(long number, Step.Stage stage) {}

    private StageSequence() {}

    /** Refuses counts that are wrong or too large. */
    static long length(List<Step> steps) {
        long length = 0;
        for (Step step : steps) {
            if (step instanceof Step.Repeat repeat) {
                long body = length(repeat.body());
                if (body > 0 && repeat.times() > (MOST_STAGES - length) / body) {
                    throw VitroException.refused(Diagnostic.error(repeat.span(), "this runs more than 10^18 stages"));
                }
                length += repeat.times() * body;
            } else {
                length++;
            }
        }
        return length;
    }

    /** The first stage from a number on that is not to be skipped. */
    static Optional<Entry> first(List<Step> steps, long from, Set<Step.Stage> skipped) {
        return first(steps, 0, from, skipped);
    }

    private static Optional<Entry> first(List<Step> steps, long start, long from, Set<Step.Stage> skipped) {
        long number = start;
        for (Step step : steps) {
            long end = number + length(List.of(step));
            if (step instanceof Step.Stage stage && end > from && !skipped.contains(stage)) {
                return Optional.of(new Entry(number, stage));
            }
            if (step instanceof Step.Repeat repeat && end > Math.max(number, from)) {
                // If the rest of one repetition and all of the next have none, neither has any later one.
                long body = length(repeat.body());
                long current = number + Math.max(0, from - number) / body * body;
                Optional<Entry> found = first(repeat.body(), current, from, skipped)
                        .or(() -> current + body < end
                                ? first(repeat.body(), current + body, from, skipped)
                                : Optional.empty());
                if (found.isPresent()) {
                    return found;
                }
            }
            number = end;
        }
        return Optional.empty();
    }
}
