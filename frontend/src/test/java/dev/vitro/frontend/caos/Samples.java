package dev.vitro.frontend.caos;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.List;

/** Programs for the frontend's tests. */
public final class Samples {
    private Samples() {}

    public static String resource(String name) {
        try (InputStream in = Samples.class.getResourceAsStream("/caos/" + name)) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** A standard program, with declarations before it and sections from its fourth line. */
    public static String standard(String declarations, String sections) {
        return declarations + " enum e { no, yes }; enum other { one }; param int n = 8;\n"
                + "grid X:n:left<.>right:cyclic, Y:4:up<.>down:static;\n"
                + "cell { int count; e flag; float u; int f[3]; }\n"
                + sections;
    }

    public static String behaviour(String statements) {
        return standard("", "behaviour { " + statements + " }");
    }

    public static Program check(String text) {
        return Caos.check(new Source("p.caos", text), List.of()).program();
    }

    /** The errors, or else the warnings. */
    public static List<Diagnostic> diagnostics(String text) {
        try {
            return Caos.check(new Source("p.caos", text), List.of()).warnings();
        } catch (VitroException refusal) {
            return refusal.diagnostics();
        }
    }
}
