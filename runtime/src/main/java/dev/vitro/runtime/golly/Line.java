package dev.vitro.runtime.golly;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.InputFile;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A line of a rule file or a pattern file that is not blank, without its padding. */
record Line(Path file, int number, String text) implements RulePosition {
    private static final int MOST_BYTES = 8 << 20;

    /** The lines of a whole file. */
    static List<Line> all(Path file) {
        byte[] bytes = read(file, MOST_BYTES + 1);
        if (bytes.length > MOST_BYTES) {
            throw FileErrors.malformed(file, "a rule file may have at most " + (MOST_BYTES >> 20) + " MiB");
        }
        return split(file, bytes);
    }

    /** The lines at the start of a file, which may be of any size. */
    static List<Line> leading(Path file) {
        return split(file, read(file, MOST_BYTES));
    }

    @Override
    public Diagnostic diagnostic(String problem) {
        return Diagnostic.error(file.toString(), number, problem);
    }

    Line withoutComment() {
        int hash = text.indexOf('#');
        return hash < 0 ? this : new Line(file, number, text.substring(0, hash).strip());
    }

    private static byte[] read(Path file, int most) {
        try (InputStream in = InputFile.stream(file)) {
            return in.readNBytes(most);
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    /** Comments may be in any encoding, so bytes that are not UTF-8 are let through. */
    private static List<Line> split(Path file, byte[] bytes) {
        List<Line> lines = new ArrayList<>();
        String whole = new String(bytes, StandardCharsets.UTF_8).replaceFirst("^\uFEFF", "");
        int number = 0;
        for (String text : (Iterable<String>) whole.lines()::iterator) {
            number++;
            if (!text.isBlank()) {
                lines.add(new Line(file, number, text.strip()));
            }
        }
        return lines;
    }
}
