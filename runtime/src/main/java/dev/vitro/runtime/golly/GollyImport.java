package dev.vitro.runtime.golly;

import dev.vitro.frontend.syntax.Grammar;
import dev.vitro.runtime.format.PatternOutline;
import dev.vitro.runtime.format.PatternScanner;
import dev.vitro.runtime.golly.ProgramWriter.Extent;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Turns Golly's rules into CAOS programs. */
public final class GollyImport {
    private static final Pattern RULE_FILE = Pattern.compile("(?is).*\\.rule(\\.gz)?");
    private static final Pattern PATTERN_FILE = Pattern.compile("(?is).*\\.(rle|cells|mc|mcl|lif|life)(\\.gz)?");
    private static final List<String> BUILT_INTO_GOLLY = List.of("JvN29", "Nobili32", "Hutton32");
    private static final int LONGEST_RULE = 1000;

    private final List<Path> folders;

    /** @param ruleFolders where to look for a named rule before Golly's own folders */
    public GollyImport(List<Path> ruleFolders) {
        Path home = Path.of(System.getProperty("user.home"));
        folders = Stream.concat(
                        ruleFolders.stream(),
                        Stream.of(
                                home.resolve(".golly/Rules"),
                                home.resolve("Library/Application Support/Golly/Rules"),
                                Path.of("/usr/local/share/golly/Rules"),
                                Path.of("/usr/share/golly/Rules")))
                .toList();
    }

    /** The program for a rule string, a rule's name, or the path of a rule file or a pattern file. */
    public String program(String source) {
        if (RULE_FILE.matcher(source).matches()) {
            RuleFile file = RuleFile.read(Path.of(source));
            return write(file.name(), file.rule(), Universe.UNBOUNDED, Extent.NONE, new Line(Path.of(source), 1, ""));
        }
        if (PATTERN_FILE.matcher(source).matches()) {
            Path file = Path.of(source);
            return program(PatternHeader.read(file), file.toAbsolutePath().getParent(), extent(file));
        }
        return program(new PatternHeader(source.strip(), RulePosition.COMMAND_LINE, false), Path.of("."), Extent.NONE);
    }

    private String program(PatternHeader header, Path beside, Extent pattern) {
        RulePosition place = header.place();
        if (header.rule().length() > LONGEST_RULE) {
            throw place.error("a rule may have at most " + LONGEST_RULE + " characters");
        }
        String[] parts = header.rule().split(":", 2);
        Universe universe = parts.length == 1 ? Universe.UNBOUNDED : Universe.parse(parts[1], place);
        TransitionRule rule = new RuleString(place, header.oddGeneration())
                .parse(parts[0])
                .orElseGet(() -> RuleFile.read(find(parts[0], beside, place)).rule());
        return write(header.rule(), rule, universe.fitted(rule, place), pattern, place);
    }

    private static String write(
            String title, TransitionRule rule, Universe universe, Extent pattern, RulePosition place) {
        String program = new ProgramWriter(rule, universe, pattern).program(title);
        if (program.length() > Grammar.MOST_CHARACTERS) {
            throw RuleTree.tooLarge(place);
        }
        return program;
    }

    private Path find(String name, Path beside, RulePosition place) {
        List<Path> searched = new ArrayList<>(folders);
        searched.add(0, beside);
        // Golly files a rule such as B3/S23 under B3_S23. A name therefore never leads out of a folder.
        Optional<Path> found = Optional.of(name.replaceAll("[/\\\\]", "_"))
                .filter(stem -> stem.matches("[^\\p{C}<>\"|?*]+"))
                .flatMap(stem -> searched.stream()
                        .map(folder -> folder.resolve(stem + ".rule"))
                        .filter(Files::isRegularFile)
                        .findFirst());
        if (found.isPresent()) {
            return found.get();
        }
        if (BUILT_INTO_GOLLY.stream().anyMatch(name::equalsIgnoreCase)) {
            throw place.error(
                    RulePosition.quoted(name) + " is built into Golly, and has no rule file",
                    "name the folder of a table or tree for it with --rules");
        }
        throw place.error(
                RulePosition.quoted(name) + " is not a rule string, and no rule file has that name",
                "write a rule as in B3/S23, 345/2/4 or R5,C0,M1,S34..58,B34..45,NM, or name its folder with --rules; looked in "
                        + searched.stream()
                                .filter(Files::isDirectory)
                                .map(Path::toString)
                                .collect(Collectors.joining(", ")));
    }

    private static Extent extent(Path file) {
        try (PatternScanner runs = PatternScanner.open(file)) {
            PatternOutline outline = runs.outline();
            return new Extent(room(outline.across()), room(outline.down()));
        }
    }

    /** The cells that a pattern covers once it is centred, which goes by its stated size even if its cells pass that. */
    private static long room(PatternOutline.Side side) {
        return Math.max(side.size(), 2 * side.reach() - side.size());
    }
}
