package dev.vitro.frontend.source;

/** The characters of a source from {@code start} up to {@code end}, as indices into its text. */
public record Span(Source source, int start, int end) {
    /** The line of the first character, from 1. */
    public int line() {
        return 1
                + (int) source.text()
                        .chars()
                        .limit(start)
                        .filter(c -> c == '\n')
                        .count();
    }

    /** The column of the first character, in code points from 1. */
    public int column() {
        return 1 + source.text().codePointCount(lineStart(), start);
    }

    /** The index at which the first character's line starts. */
    int lineStart() {
        return source.text().lastIndexOf('\n', start - 1) + 1;
    }

    public String text() {
        return source.text().substring(start, end);
    }

    @Override
    public String toString() {
        return source.name() + ":" + line() + ":" + column();
    }
}
