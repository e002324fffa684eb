package dev.vitro.frontend.syntax;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import org.antlr.v4.runtime.BaseErrorListener;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CharStreams;
import org.antlr.v4.runtime.Lexer;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Recognizer;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.Vocabulary;

/** A source's tokens, and the errors in text that makes no token: the first on each line. */
final class TokenizedSource extends BaseErrorListener {
    static final int MOST_ERRORS = 20;

    private final Spans spans;
    private final Lexer lexer;
    private final List<Token> tokens = new ArrayList<>();
    private final SortedMap<Integer, Diagnostic> errors = new TreeMap<>();

    TokenizedSource(Function<CharStream, Lexer> newLexer, Spans spans) {
        this.spans = spans;
        lexer = newLexer.apply(CharStreams.fromString(spans.source().text()));
        lexer.removeErrorListeners();
        lexer.addErrorListener(this);
        Token token;
        do {
            token = lexer.nextToken();
            Span span = spans.of(token);
            if (span.source().text().startsWith("/*", span.start())) {
                errors.put(
                        token.getLine(),
                        Diagnostic.error(span, "this comment never ends").withHelp("close it with `*/`"));
                throw VitroException.refused(errors());
            }
            tokens.add(token);
        } while (token.getType() != Token.EOF);
    }

    /** The last one marks the end of the file. */
    List<Token> tokens() {
        return tokens;
    }

    Vocabulary vocabulary() {
        return lexer.getVocabulary();
    }

    List<Diagnostic> errors() {
        return List.copyOf(errors.values());
    }

    SortedMap<Integer, Diagnostic> errorsByLine() {
        return new TreeMap<>(errors);
    }

    @Override
    public void syntaxError(
            Recognizer<?, ?> recognizer, Object symbol, int line, int column, String text, RecognitionException cause) {
        if (errors.containsKey(line)) {
            return;
        }
        errors.put(line, explain(spans.between(lexer._tokenStartCharIndex, lexer._tokenStartCharIndex + 1)));
        if (errors.size() == MOST_ERRORS) {
            throw VitroException.refused(errors());
        }
    }

    private static Diagnostic explain(Span span) {
        int character = span.text().codePointAt(0);
        if (character == '"') {
            return Diagnostic.error(span, "this text has no closing `\"` on its line, or holds an unknown escape");
        }
        String code = String.format(Locale.ROOT, "U+%04X", character);
        boolean visible = !Character.isISOControl(character)
                && !Character.isSpaceChar(character)
                && Character.getType(character) != Character.FORMAT;
        Diagnostic error = Diagnostic.error(
                span,
                "unexpected character "
                        + (!visible ? code : "`" + span.text() + "`" + (character < 128 ? "" : " (" + code + ")")));
        return switch (character) {
            case '\'', '\u2018', '\u2019', '\u201C', '\u201D' -> error.withHelp("text goes between plain `\"` marks");
            case '\u2212', '\u2013', '\u2014' -> error.withHelp("write a plain `-`");
            case '\u02C6' -> error.withHelp("write a plain `^`");
            case '\u00A0' -> error.withHelp("write a plain space");
            case '#' -> error.withHelp("a comment starts with `//`");
            case 0, '\uFFFD' -> error.withHelp("save the file as UTF-8");
            default -> error;
        };
    }
}
