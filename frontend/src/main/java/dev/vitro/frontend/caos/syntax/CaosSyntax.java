package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.syntax.Grammar;
import java.util.List;
import java.util.Map;

/** Parses CAOS into its syntax tree. */
public final class CaosSyntax {
    private static final String NO_AGENTS =
            "this needs a kind of agent; declare one after `cell`, as in `agent ant { int heading; }`";
    private static final String NO_LOOPS = "; loop with `foreach (int i in 0..9)` or `while (TEST)`";

    private static final Grammar<CaosParser, CaosParser.ProgramContext> GRAMMAR = new Grammar<>(
            CaosLexer::new,
            CaosParser::new,
            CaosParser::program,
            CaosParser.ID,
            List.of(
                    new Grammar.Phrase(CaosParser.IF, "a statement"),
                    new Grammar.Phrase(CaosParser.ENUM, "a declaration or a section"),
                    new Grammar.Phrase(CaosParser.INTEGER, "a value"),
                    new Grammar.Phrase(CaosParser.STRING, "a name in quotes"),
                    new Grammar.Phrase(CaosParser.INT_TYPE, "a type"),
                    new Grammar.Phrase(CaosParser.ID, "a name")),
            Map.of(
                    "spawn",
                    NO_AGENTS,
                    "for",
                    "CAOS has no `for`" + NO_LOOPS,
                    "do",
                    "CAOS has no `do`" + NO_LOOPS,
                    "continue",
                    "CAOS has no `continue`; skip members with a guard, as in `foreach (int i in 0..9 | i != 4)`"));

    private CaosSyntax() {}

    public static List<Item> parse(Source source) {
        Grammar.Parsed<CaosParser.ProgramContext> parsed = GRAMMAR.parse(source);
        return new ItemBuilder(parsed.spans()).items(parsed.tree());
    }
}
