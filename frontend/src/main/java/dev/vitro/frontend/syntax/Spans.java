package dev.vitro.frontend.syntax;

import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.Span;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Turns ANTLR's positions, which count code points, into spans of a source. */
public final class Spans {
    private final Source source;

    /** Each code point's index in the text; empty if the two never differ. */
    private final int[] indices;

    Spans(Source source) {
        this.source = source;
        String text = source.text();
        int codePoints = text.codePointCount(0, text.length());
        indices = new int[codePoints == text.length() ? 0 : codePoints + 1];
        for (int i = 1; i < indices.length; i++) {
            indices[i] = text.offsetByCodePoints(indices[i - 1], 1);
        }
    }

    public Span of(Token token) {
        return of(token, token);
    }

    public Span of(TerminalNode node) {
        return of(node.getSymbol());
    }

    public Span of(ParserRuleContext context) {
        return of(context.start, context.stop == null ? context.start : context.stop);
    }

    public Span of(Token first, Token last) {
        return between(first.getStartIndex(), last.getStopIndex() + 1);
    }

    Span after(Token token) {
        return between(token.getStopIndex() + 1, token.getStopIndex() + 1);
    }

    Span between(int start, int end) {
        return new Span(source, index(start), index(Math.max(start, end)));
    }

    Source source() {
        return source;
    }

    private int index(int codePoint) {
        return indices.length == 0
                ? Math.min(codePoint, source.text().length())
                : indices[Math.min(codePoint, indices.length - 1)];
    }
}
