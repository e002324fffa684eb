package dev.vitro.runtime.api;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/**
 * What a run did, for the closing summary and {@code --stats}.
 *
 * @param parts how many parts the work was split into
 * @param done a few words for the summary, such as "100 steps of 256 x 256 cells"
 * @param work the number of units that the rate counts
 * @param unit in the plural, such as "cell updates"
 * @param output the file or folder that holds the results
 * @param stopped why the run stopped before its end, which gives exit code 3
 * @param figures the language's own statistics
 */
public record Outcome(
        String device,
        String schedule,
        int parts,
        String done,
        double work,
        String unit,
        Optional<Path> output,
        Optional<String> stopped,
        List<Figure> figures) {

    Outcome endedWith(Optional<Path> results, Optional<String> reason) {
        return new Outcome(device, schedule, parts, done, work, unit, results, reason, figures);
    }

    /** A member of the statistics' JSON object. */
    public sealed interface Figure {}

    public record Count(String name, long value) implements Figure {}

    public record Lines(String name, List<String> lines) implements Figure {}

    public record Group(String name, List<Figure> members) implements Figure {}
}
