package dev.vitro.frontend.source;

import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Something to tell the user about a program, an option or a data file. */
public record Diagnostic(Severity severity, Position position, String message, Optional<String> help) {
    private static final int QUOTED_EACH_SIDE = 160;

    public enum Severity {
        ERROR,
        WARNING
    }

    /** Where the cause lies. */
    public sealed interface Position {}

    /** In a text that is at hand, so that its line can be quoted. */
    public record InSource(Span span) implements Position {}

    /** On a line of a streamed file. */
    public record OnLine(String file, long line) implements Position {}

    public record Nowhere() implements Position {}

    public static Diagnostic error(Span span, String message) {
        return new Diagnostic(Severity.ERROR, new InSource(span), message, Optional.empty());
    }

    public static Diagnostic error(String file, long line, String message) {
        return new Diagnostic(Severity.ERROR, new OnLine(file, line), message, Optional.empty());
    }

    public static Diagnostic error(String message) {
        return new Diagnostic(Severity.ERROR, new Nowhere(), message, Optional.empty());
    }

    public static Diagnostic warning(Span span, String message) {
        return new Diagnostic(Severity.WARNING, new InSource(span), message, Optional.empty());
    }

    /** Sorts diagnostics that all lie in one source, and drops repeats. */
    public static List<Diagnostic> inSourceOrder(List<Diagnostic> diagnostics) {
        if (diagnostics.size() < 2) {
            return List.copyOf(diagnostics);
        }
        return diagnostics.stream()
                .distinct()
                .sorted(Comparator.comparingInt(each -> ((InSource) each.position).span.start()))
                .toList();
    }

    public Diagnostic withHelp(String fix) {
        return new Diagnostic(severity, position, message, Optional.of(fix));
    }

    /** The lines to print, without a final line end. Control characters from a file never reach the terminal. */
    public String render() {
        return lines().replaceAll("[\\p{Cc}&&[^\t\n]]", "?");
    }

    private String lines() {
        String headline = severity.name().toLowerCase(Locale.ROOT) + ": " + message;
        String advice = help.map(fix -> "\n  help: " + fix).orElse("");
        if (position instanceof InSource in) {
            return in.span() + ": " + headline + "\n" + quote(in.span()) + advice;
        }
        if (position instanceof OnLine on) {
            return on.file() + ":" + on.line() + ": " + headline + advice;
        }
        return headline + advice;
    }

    private static String quote(Span span) {
        String text = span.source().text();
        int lineEnd = text.indexOf('\n', span.start());
        lineEnd = lineEnd < 0 ? text.length() : lineEnd;
        int from = Math.max(span.lineStart(), span.start() - QUOTED_EACH_SIDE);
        int to = Math.min(lineEnd, span.start() + QUOTED_EACH_SIDE);
        String before = (from > span.lineStart() ? "..." : "") + text.substring(from, span.start());
        String line = before + text.substring(span.start(), to) + (to < lineEnd ? "..." : "");
        String number = Integer.toString(span.line());
        // Tabs stay tabs, so that the caret lines up at any tab width.
        String indent = before.replaceAll("[^\t]", " ");
        int width = Math.max(1, text.codePointCount(span.start(), Math.min(span.end(), to)));
        return " " + number + " | " + line.stripTrailing() + "\n " + " ".repeat(number.length()) + " | " + indent
                + "^".repeat(width);
    }
}
