package dev.vitro.runtime.gamma.files;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Fault;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import dev.vitro.frontend.source.Span;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.Firings;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

/** Writes each reaction as the rule's line, the terms it matched, an arrow and the terms it made. */
public final class TraceWriter implements Engine.Trace, AutoCloseable {
    private final Path file;
    private final Writer out;
    private final Map<Rule, String> labels = new IdentityHashMap<>();

    public TraceWriter(Path file, Program program, boolean append) {
        this.file = file;
        Map<Span, String> bySpan = labels(program);
        program.rules().forEach(rule -> labels.put(rule, bySpan.get(rule.span())));
        try {
            out = append ? Files.newBufferedWriter(file, StandardOpenOption.APPEND) : Files.newBufferedWriter(file);
        } catch (IOException e) {
            throw FileErrors.creating(file, e);
        }
    }

    /** What traces and statistics call each rule: its line and, unless it is the first there, its column. */
    public static Map<Span, String> labels(Program program) {
        Map<Span, String> labels = new LinkedHashMap<>();
        Set<Integer> lines = new HashSet<>();
        for (Rule rule : program.rules()) {
            labels.computeIfAbsent(
                    rule.span(),
                    span -> "line " + span.line() + (lines.add(span.line()) ? "" : ", column " + span.column()));
        }
        return labels;
    }

    @Override
    public void reaction(Rule rule, Constant[] variables) {
        StringBuilder line = new StringBuilder(labels.get(rule))
                .append(": ")
                .append(Firings.support(rule, variables))
                .append(" ->");
        try {
            rule.products().forEach(product -> line.append(' ').append(product.evaluate(variables)));
        } catch (Fault fault) {
            throw Firings.failure(rule, variables, fault.getMessage());
        }
        write(line.toString());
    }

    @Override
    public void frozenAdded() {
        write("at rest: -> frozen");
    }

    public void flush() {
        try {
            out.flush();
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    @Override
    public void close() {
        try {
            out.close();
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    private void write(String line) {
        try {
            out.append(line).append('\n');
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }
}
