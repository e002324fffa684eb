package dev.vitro.frontend.syntax;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.CommonTokenStream;
import org.antlr.v4.runtime.ListTokenSource;
import org.antlr.v4.runtime.Parser;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;
import org.antlr.v4.runtime.tree.ErrorNode;
import org.antlr.v4.runtime.tree.ParseTreeListener;
import org.antlr.v4.runtime.tree.TerminalNode;

/**
 * One run of a parser, up to its first error.
 *
 * @param tree null if there was an error
 * @param reached how many tokens were accepted
 * @param openRules where each unfinished rule began, innermost first and without the start rule
 */
record ParseAttempt<T extends ParserRuleContext>(T tree, int reached, List<Integer> openRules) {
    /** Prediction without the full context starts much faster, and rarely fails on a correct program. */
    static <P extends Parser, T extends ParserRuleContext> ParseAttempt<T> of(
            Grammar<P, T> grammar, List<Token> tokens, Spans spans, boolean fullContext) {
        P parser = grammar.parser().apply(new CommonTokenStream(new ListTokenSource(tokens)));
        parser.removeErrorListeners();
        parser.setErrorHandler(new StopAtFirstError());
        parser.addParseListener(new DepthGuard(spans));
        parser.getInterpreter().setPredictionMode(fullContext ? PredictionMode.LL : PredictionMode.SLL);
        try {
            return new ParseAttempt<>(grammar.start().apply(parser), tokens.size(), List.of());
        } catch (ParseCancellationException cancelled) {
            RecognitionException error = (RecognitionException) cancelled.getCause();
            List<Integer> starts = new ArrayList<>();
            for (var rule = (ParserRuleContext) error.getCtx(); rule.getParent() != null; rule = rule.getParent()) {
                starts.add(rule.start.getTokenIndex());
            }
            return new ParseAttempt<>(null, error.getOffendingToken().getTokenIndex(), starts);
        }
    }

    boolean succeeded() {
        return tree != null;
    }

    /** A chain of left-associative operators deepens the tree without deepening the parser's stack. */
    void refuseDeepTree(Spans spans) {
        List<ParserRuleContext> level = List.of(tree);
        for (int depth = 1; !level.isEmpty(); depth++) {
            if (depth > Grammar.MOST_NESTING) {
                throw tooDeep(spans.of(level.get(0).start));
            }
            List<ParserRuleContext> below = new ArrayList<>();
            for (ParserRuleContext rule : level) {
                below.addAll(rule.getRuleContexts(ParserRuleContext.class));
            }
            level = below;
        }
    }

    private static VitroException tooDeep(Span span) {
        return VitroException.refused(
                Diagnostic.error(span, "this is nested more than " + Grammar.MOST_NESTING + " levels deep")
                        .withHelp("split it into smaller parts; each operator in a chain counts as a level"));
    }

    private static final class StopAtFirstError extends BailErrorStrategy {
        @Override
        public void reportError(Parser parser, RecognitionException error) {
            // ErrorRecovery words the error, so ANTLR's message is never built.
        }
    }

    private static final class DepthGuard implements ParseTreeListener {
        private final Spans spans;
        private int depth;

        DepthGuard(Spans spans) {
            this.spans = spans;
        }

        @Override
        public void enterEveryRule(ParserRuleContext rule) {
            if (++depth > Grammar.MOST_NESTING) {
                throw tooDeep(spans.of(rule.start));
            }
        }

        @Override
        public void exitEveryRule(ParserRuleContext rule) {
            depth--;
        }

        @Override
        public void visitTerminal(TerminalNode node) {}

        @Override
        public void visitErrorNode(ErrorNode node) {}
    }
}
