package dev.vitro.runtime.golly;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What a pattern file says about its rule.
 *
 * @param rule as Golly takes it, with any grid after a colon
 * @param oddGeneration whether the pattern was saved at an odd generation
 */
record PatternHeader(String rule, RulePosition place, boolean oddGeneration) {
    private static final String LIFE = "B3/S23";
    private static final Pattern RLE_RULE = Pattern.compile("(?i)x\\s*+=.*?rule\\s*+=\\s*+(\\S+?),?(?:\\s.*)?");
    private static final Pattern OLD_RLE_RULE = Pattern.compile("#r\\s++(\\S++).*");
    private static final Pattern TAGGED_RULE = Pattern.compile("#R\\s++(\\S++).*");
    private static final Pattern ODD_GENERATION = Pattern.compile("(?:#CXRLE.*Gen=|#G\\s++)-?\\d*[13579](?:\\s.*)?");
    private static final Pattern MCELL_GOLLY = Pattern.compile("#GOLLY\\s++(\\S++).*");
    private static final Pattern MCELL_GAME = Pattern.compile("#GAME\\s++(.*)");
    private static final Pattern MCELL_RULE = Pattern.compile("#RULE\\s++(\\S++).*");
    private static final Pattern MCELL_BOARD = Pattern.compile("#BOARD\\s++(\\d++x\\d++)");
    private static final Pattern MCELL_WRAP = Pattern.compile("#WRAP\\s++(1)");
    private static final List<String> MCELL_GAMES = List.of("Life", "Generations", "Larger than Life");

    static PatternHeader read(Path file) {
        List<Line> lines = Line.leading(file);
        Line life = new Line(file, 1, LIFE);
        String first = lines.isEmpty() ? "" : lines.get(0).text();
        Line rule;
        if (first.startsWith("#MCell")) {
            rule = mcell(lines).orElse(life);
        } else if (first.startsWith("[M2]") || first.startsWith("#Life")) {
            rule = find(lines, TAGGED_RULE).orElse(life);
        } else {
            // Here `#R` would give a position.
            rule = find(lines, RLE_RULE).or(() -> find(lines, OLD_RLE_RULE)).orElse(life);
        }
        return new PatternHeader(
                rule.text(),
                rule,
                lines.stream()
                        .anyMatch(line -> ODD_GENERATION.matcher(line.text()).matches()));
    }

    private static Optional<Line> mcell(List<Line> lines) {
        Optional<Line> own = find(lines, MCELL_GOLLY);
        Optional<Line> game = find(lines, MCELL_GAME);
        if (own.isEmpty()
                && game.isPresent()
                && !MCELL_GAMES.contains(game.get().text())) {
            throw game.get()
                    .error("Golly has no rules of MCell's family "
                            + RulePosition.quoted(game.get().text()));
        }
        String grid = find(lines, MCELL_BOARD)
                .map(board -> (find(lines, MCELL_WRAP).isPresent() ? ":T" : ":P")
                        + board.text().replace('x', ','))
                .orElse("");
        return own.or(() -> find(lines, MCELL_RULE))
                .map(rule ->
                        rule.text().contains(":") ? rule : new Line(rule.file(), rule.number(), rule.text() + grid));
    }

    /** The first line that matches, cut down to the pattern's group. */
    private static Optional<Line> find(List<Line> lines, Pattern pattern) {
        for (Line line : lines) {
            Matcher parts = pattern.matcher(line.text());
            if (parts.matches()) {
                return Optional.of(new Line(line.file(), line.number(), parts.group(1)));
            }
        }
        return Optional.empty();
    }
}
