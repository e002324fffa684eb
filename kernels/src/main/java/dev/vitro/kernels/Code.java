package dev.vitro.kernels;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Objects;

/** OpenCL source under construction, indented by its blocks. */
public final class Code {
    private final StringBuilder text = new StringBuilder();
    private int depth;

    /** The text of a {@code .cl} resource that lies beside a class. */
    public static String resource(Class<?> owner, String name) {
        try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A user's name reduced to characters that are safe in an identifier or a comment. Names may collide. */
    public static String safe(String name) {
        StringBuilder safe = new StringBuilder();
        for (char c : name.toCharArray()) {
            safe.append(c < 128 && Character.isLetterOrDigit(c) ? c : '_');
        }
        return safe.toString();
    }

    public Code line(String line) {
        if (!line.isEmpty()) {
            text.append("  ".repeat(depth)).append(line);
        }
        text.append('\n');
        return this;
    }

    /** A user's text as a comment, which no character of it can end or continue. */
    public Code comment(String text) {
        return line("// " + text.replaceAll("[\\p{Cntrl}\\\\\\u0085\\u2028\\u2029]|\\?(?=\\?)", " "));
    }

    /** Adds several lines at the present depth. */
    public Code lines(String lines) {
        lines.lines().forEach(this::line);
        return this;
    }

    /** Writes {@code head}, then whatever {@code body} writes, between braces. */
    public Code block(String head, Runnable body) {
        line(head.isEmpty() ? "{" : head + " {");
        depth++;
        body.run();
        depth--;
        return line("}");
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
