package dev.vitro.frontend.syntax;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.VitroException;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.TokenStream;

/**
 * A grammar, and the words in which its syntax errors are explained.
 *
 * <p>The start rule is {@code item* EOF}, so that parsing can resume at any item. The lexer skips white space and
 * comments, and needs no rule for stray characters. Keywords and punctuation are single literals.
 *
 * @param nameToken the token type of an identifier
 * @param phrases what to say is expected, the first that applies
 * @param foreignWords words that other languages reserve, each with the message for a syntax error that it causes
 */
public record Grammar<P extends Parser, T extends ParserRuleContext>(
        Function<CharStream, Lexer> lexer,
        Function<TokenStream, P> parser,
        Function<P, T> start,
        int nameToken,
        List<Phrase> phrases,
        Map<String, String> foreignWords) {
    public static final int MOST_CHARACTERS = 1 << 20;

    /** Counts the levels of the parse tree, so a sum of n terms is n deep. */
    public static final int MOST_NESTING = 1000;

    public Grammar(
            Function<CharStream, Lexer> lexer,
            Function<TokenStream, P> parser,
            Function<P, T> start,
            int nameToken,
            List<Phrase> phrases) {
        this(lexer, parser, start, nameToken, phrases, Map.of());
    }

    /** Where a token of this type could stand, a message says "expected" and the wording, such as "a value". */
    public record Phrase(int token, String wording) {}

    /** A parse tree without errors, and the means to place its parts in the source. */
    public record Parsed<T>(T tree, Spans spans) {}

    /** Parses the source, or refuses it with all its independent syntax errors. */
    public Parsed<T> parse(Source source) {
        if (source.text().length() > MOST_CHARACTERS) {
            throw VitroException.refused(Diagnostic.error(source.name() + " has "
                    + source.text().length() + " characters; a program may have " + MOST_CHARACTERS));
        }
        Spans spans = new Spans(source);
        TokenizedSource tokenized = new TokenizedSource(lexer, spans);
        ParseAttempt<T> attempt = ParseAttempt.of(this, tokenized.tokens(), spans, false);
        if (!attempt.succeeded()) {
            ParseAttempt<T> withContext = ParseAttempt.of(this, tokenized.tokens(), spans, true);
            if (!withContext.succeeded()) {
                boolean needsContext = withContext.reached() != attempt.reached();
                throw VitroException.refused(
                        new ErrorRecovery(this, tokenized, spans, needsContext).explain(withContext));
            }
            attempt = withContext;
        }
        if (!tokenized.errors().isEmpty()) {
            throw VitroException.refused(tokenized.errors());
        }
        attempt.refuseDeepTree(spans);
        return new Parsed<>(attempt.tree(), spans);
    }
}
