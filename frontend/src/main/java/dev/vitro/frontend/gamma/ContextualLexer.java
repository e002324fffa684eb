package dev.vitro.frontend.gamma;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.CharStream;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/** The lexer, with the token types that depend on white space and on context: a sign, a call, {@code for}, {@code in} and a test's {@code [}. */
final class ContextualLexer extends GammaLexer {
    private final List<CommonToken> tokens = new ArrayList<>();
    private int next;

    ContextualLexer(CharStream text) {
        super(text);
    }

    @Override
    public Token nextToken() {
        if (tokens.isEmpty()) {
            do {
                tokens.add((CommonToken) super.nextToken());
            } while (tokens.get(tokens.size() - 1).getType() != EOF);
            classify();
        }
        return tokens.get(Math.min(next++, tokens.size() - 1));
    }

    private void classify() {
        int depth = 0;
        int clause = WHEN;
        for (int at = 0; at < tokens.size() - 1; at++) {
            CommonToken token = tokens.get(at);
            switch (token.getType()) {
                case WHEN, IF, THEN, PARAM, INIT, PACKET, RULE, STAGE, REPEAT, SET, LEAST, GREATEST, ONCE -> {
                    clause = token.getType();
                    depth = 0;
                }
                case MINUS -> {
                    boolean amongTerms = depth == 0 && (clause == WHEN || clause == THEN || clause == INIT);
                    if (amongTerms && at > 0 && !touches(at - 1) && touches(at)) {
                        token.setType(GammaParser.SIGN);
                    }
                }
                case NAME -> {
                    if (depth == 0 && clause == INIT && startsLoops(at)) {
                        clause = GammaParser.FOR;
                        token.setType(clause);
                    } else if (depth == 0 && clause == GammaParser.FOR && isWord(at, "in")) {
                        token.setType(GammaParser.IN);
                    } else if (tokens.get(at + 1).getType() == OPEN && touches(at)) {
                        token.setType(GammaParser.CALL);
                    }
                }
                default -> {
                    if (clause == IF && token.getText().equals("[")) {
                        token.setType(GammaParser.SOUGHT);
                    }
                    depth += switch (token.getText()) {
                        case "(", "[" -> 1;
                        case ")", "]" -> -1;
                        default -> 0;
                    };
                }
            }
        }
    }

    private boolean startsLoops(int at) {
        return isWord(at, "for") && (tokens.get(at + 1).getType() == VARIABLE || isWord(at + 2, "in"));
    }

    private boolean isWord(int at, String word) {
        return at < tokens.size() && tokens.get(at).getText().equals(word);
    }

    /** Whether no space follows the token. */
    private boolean touches(int at) {
        return tokens.get(at).getStopIndex() + 1 == tokens.get(at + 1).getStartIndex();
    }
}
