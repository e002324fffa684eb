package dev.vitro.frontend.gamma;

import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.syntax.Grammar;
import java.util.List;

/** Reads Gamma programs. */
public final class Gamma {
    private static final Grammar<GammaParser, GammaParser.ProgramContext> SYNTAX = new Grammar<>(
            ContextualLexer::new,
            GammaParser::new,
            GammaParser::program,
            GammaParser.NAME,
            List.of(
                    new Grammar.Phrase(GammaParser.INTEGER, "a term or a value"),
                    new Grammar.Phrase(GammaParser.WHEN, "`when` or a word such as `@init` or `@stage`"),
                    new Grammar.Phrase(GammaParser.PARAMETER, "a parameter such as `$n`"),
                    new Grammar.Phrase(GammaParser.IN, "`in`"),
                    new Grammar.Phrase(GammaParser.NAME, "a name")));

    private Gamma() {}

    /**
     * Checks a program, or refuses it with all its errors.
     *
     * @param hasInput whether terms will also come from outside the program, so that any filter may match
     */
    public static Checked<Program> check(Source source, boolean hasInput) {
        Grammar.Parsed<GammaParser.ProgramContext> parsed = SYNTAX.parse(source);
        Program program = new Checker(parsed.spans()).check(parsed.tree());
        return new Checked<>(program, Warnings.of(program, hasInput));
    }
}
