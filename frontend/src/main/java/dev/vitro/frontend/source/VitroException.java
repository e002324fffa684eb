package dev.vitro.frontend.source;

import java.util.List;
import java.util.stream.Collectors;

/** A failure that is explained to the user by its diagnostics, never by a stack trace. */
public final class VitroException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public enum Kind {
        /** A wrong program, option or input file. */
        REFUSED,
        /** The run went wrong after it started. */
        FAILED
    }

    private final Kind kind;
    private final transient List<Diagnostic> diagnostics;

    private VitroException(Kind kind, List<Diagnostic> diagnostics) {
        super(diagnostics.stream().map(Diagnostic::render).collect(Collectors.joining("\n")));
        this.kind = kind;
        this.diagnostics = List.copyOf(diagnostics);
    }

    public static VitroException refused(List<Diagnostic> diagnostics) {
        return new VitroException(Kind.REFUSED, diagnostics);
    }

    public static VitroException refused(Diagnostic diagnostic) {
        return refused(List.of(diagnostic));
    }

    public static VitroException failed(Diagnostic diagnostic) {
        return new VitroException(Kind.FAILED, List.of(diagnostic));
    }

    public Kind kind() {
        return kind;
    }

    public List<Diagnostic> diagnostics() {
        return diagnostics;
    }
}
