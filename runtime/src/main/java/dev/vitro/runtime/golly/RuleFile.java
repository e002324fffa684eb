package dev.vitro.runtime.golly;

import dev.vitro.runtime.format.FileErrors;
import java.nio.file.Path;
import java.util.List;

/** A {@code .rule} file. */
record RuleFile(String name, Rule rule) {
    static RuleFile read(Path file) {
        List<Line> lines = Line.all(file);
        if (lines.isEmpty() || !lines.get(0).text().startsWith("@RULE")) {
            throw FileErrors.malformed(
                    file, lines.isEmpty() ? 1 : lines.get(0).number(), "a rule file starts with @RULE and its name");
        }
        String name = lines.get(0).text().substring("@RULE".length()).strip();
        // As in Golly, the first of a table and a tree counts.
        for (int i = 1; i < lines.size(); i++) {
            Line heading = lines.get(i).withoutComment();
            if (heading.text().equals("@TABLE")) {
                return new RuleFile(name, TableSection.read(heading, body(lines, i)));
            }
            if (heading.text().equals("@TREE")) {
                return new RuleFile(name, TreeSection.read(heading, body(lines, i)));
            }
        }
        throw FileErrors.malformed(file, "there is no @TABLE or @TREE section");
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
