package dev.vitro.runtime.golly;

import dev.vitro.runtime.format.FileErrors;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** A {@code .rule} file. */
record RuleFile(String name, TransitionRule rule) {
    static RuleFile read(Path file) {
        List<Line> lines = Line.all(file);
        if (lines.isEmpty() || !lines.get(0).text().startsWith("@RULE")) {
            throw FileErrors.malformed(
                    file, lines.isEmpty() ? 1 : lines.get(0).number(), "a rule file starts with @RULE and its name");
        }
        String name = lines.get(0).text().substring("@RULE".length()).strip();
        // As in Golly, the first of a table and a tree counts.
        int start = find(lines, "@TABLE", "@TREE")
                .orElseThrow(() -> FileErrors.malformed(file, "there is no @TABLE or @TREE section"));
        Line heading = lines.get(start).withoutComment();
        RuleTree tree = heading.text().equals("@TABLE")
                ? TableSection.read(heading, body(lines, start))
                : TreeSection.read(heading, body(lines, start));
        List<Line> colours = find(lines, "@COLORS").map(at -> body(lines, at)).orElse(List.of());
        return new RuleFile(
                name,
                tree.withColours(ColoursSection.read(colours, tree.states().count())));
    }

    private static Optional<Integer> find(List<Line> lines, String... headings) {
        return IntStream.range(1, lines.size())
                .filter(i ->
                        List.of(headings).contains(lines.get(i).withoutComment().text()))
                .boxed()
                .findFirst();
    }

    private static List<Line> body(List<Line> lines, int heading) {
        return lines.stream()
                .skip(heading + 1L)
                .takeWhile(line -> !line.text().startsWith("@"))
                .map(Line::withoutComment)
                .filter(line -> !line.text().isEmpty())
                .toList();
    }
}
