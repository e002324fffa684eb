package dev.vitro.frontend.syntax;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.Suggestions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.antlr.v4.runtime.CommonToken;
import org.antlr.v4.runtime.Token;

/**
 * Explains syntax errors by repairing them, after Burke and Fisher (1987). At each error it tries small edits of the
 * tokens, and the one that lets the parser read furthest names the mistake. If none helps, the smallest enclosing
 * construct is dropped. Parsing goes on from the repaired tokens, so one mistake makes one message.
 */
final class ErrorRecovery {
    private static final List<String> PUNCTUATION = List.of(";", ")", "]", "}", ",", ":", "=", "(", "{", "[");

    /** An edit is judged on this many following tokens, and is taken if the parser accepts {@link #MIN_PROGRESS} of them. */
    private static final int LOOKAHEAD = 40;

    private static final int MIN_PROGRESS = 4;

    private final Grammar<?, ?> grammar;
    private final Spans spans;
    private final boolean fullContext;
    private final Map<String, Integer> literals = new LinkedHashMap<>();
    private final SortedMap<Integer, Diagnostic> errors;
    private List<Token> tokens;

    /** The tokens that trials may still read, which bounds the time spent on a huge program. */
    private long budget = 2_000_000;

    /** Replaces the tokens from {@code from} up to {@code to}. */
    private record Edit(int from, int to, List<Token> replacement, Supplier<Diagnostic> explanation) {}

    ErrorRecovery(Grammar<?, ?> grammar, TokenizedSource tokenized, Spans spans, boolean fullContext) {
        this.grammar = grammar;
        this.spans = spans;
        this.fullContext = fullContext;
        tokens = tokenized.tokens();
        errors = tokenized.errorsByLine();
        for (int type = 1; type <= tokenized.vocabulary().getMaxTokenType(); type++) {
            String quoted = tokenized.vocabulary().getLiteralName(type);
            if (quoted != null) {
                literals.put(quoted.substring(1, quoted.length() - 1), type);
            }
        }
    }

    /** The errors in source order, at most one on a line. */
    List<Diagnostic> explain(ParseAttempt<?> first) {
        ParseAttempt<?> attempt = first;
        for (int round = 0; round < TokenizedSource.MOST_ERRORS && !attempt.succeeded(); round++) {
            List<Integer> open = attempt.openRules();
            int item = open.isEmpty() ? attempt.reached() : open.get(open.size() - 1);
            int at = attempt.reached();
            Optional<Diagnostic> foreign = foreignWord(item, at);
            Optional<Edit> edit = foreign.isPresent()
                    ? Optional.empty()
                    : best(edits(item, at), item, at).or(() -> endOfLine(item, at));
            Diagnostic error =
                    edit.isPresent() ? edit.get().explanation().get() : foreign.orElseGet(() -> unexpected(item, at));
            errors.putIfAbsent(((Diagnostic.InSource) error.position()).span().line(), error);
            edit = edit.or(() -> drop(item, at, open));
            if (edit.isEmpty()) {
                break;
            }
            tokens = edited(0, edit.get(), tokens.size());
            budget -= tokens.size();
            attempt = ParseAttempt.of(grammar, tokens, spans, fullContext);
        }
        return List.copyOf(errors.values());
    }

    private Optional<Diagnostic> foreignWord(int item, int at) {
        return tokens.subList(Math.max(item, at - 2), at + 1).stream()
                .filter(word -> grammar.foreignWords().containsKey(word.getText()))
                .findFirst()
                .map(word ->
                        Diagnostic.error(spans.of(word), grammar.foreignWords().get(word.getText())));
    }

    /** The first of the edits that get the parser furthest, if that is far enough past the given token. */
    private Optional<Edit> best(List<Edit> edits, int item, int past) {
        Edit best = null;
        int furthest = past + MIN_PROGRESS - 1;
        for (Edit edit : edits) {
            int reached = trial(item, edit, past + LOOKAHEAD);
            if (reached > furthest) {
                best = edit;
                furthest = reached;
            }
        }
        return Optional.ofNullable(best);
    }

    /** A `;` at the end of a line needs less progress, since the next line may lack one too. */
    private Optional<Edit> endOfLine(int item, int at) {
        boolean possible = at > 0
                && literals.containsKey(";")
                && tokens.get(at).getLine() > tokens.get(at - 1).getLine();
        return possible ? best(List.of(insertion(";", at)), item, at - MIN_PROGRESS / 2) : Optional.empty();
    }

    private Edit insertion(String mark, int at) {
        return new Edit(at, at, List.of(token(literals.get(mark), at)), () -> missing(mark, at));
    }

    /** The likeliest mistakes come first. */
    private List<Edit> edits(int item, int at) {
        List<Edit> edits = new ArrayList<>();
        for (int index = Math.max(item, at - 2); index <= at; index++) {
            misspeltKeyword(index).ifPresent(edits::add);
        }
        Token found = tokens.get(at);
        for (String mark : PUNCTUATION) {
            if (at > 0 && literals.containsKey(mark)) {
                edits.add(insertion(mark, at));
            }
        }
        Supplier<Diagnostic> plain = () -> unexpected(item, at);
        if (found.getType() != Token.EOF) {
            if (isKeyword(found.getText())) {
                edits.add(new Edit(
                        at,
                        at + 1,
                        List.of(token(grammar.nameToken(), at)),
                        () -> plain.get().withHelp(describe(found) + " is a reserved word; choose another name")));
            }
            edits.add(new Edit(at, at + 1, List.of(), plain));
            for (String mark : PUNCTUATION) {
                if (literals.containsKey(mark)) {
                    edits.add(new Edit(
                            at,
                            at + 1,
                            List.of(token(literals.get(mark), at)),
                            () -> Diagnostic.error(
                                    spans.of(found), "expected `" + mark + "`, found " + describe(found))));
                }
            }
        }
        for (Grammar.Phrase phrase : grammar.phrases()) {
            edits.add(new Edit(at, at, List.of(token(phrase.token(), at)), plain));
        }
        return edits;
    }

    private Optional<Edit> misspeltKeyword(int index) {
        Token word = tokens.get(index);
        if (word.getType() != grammar.nameToken()) {
            return Optional.empty();
        }
        List<String> keywords =
                literals.keySet().stream().filter(this::isKeyword).toList();
        return Suggestions.nearest(word.getText(), keywords)
                .map(keyword -> new Edit(
                        index,
                        index + 1,
                        List.of(token(literals.get(keyword), index)),
                        () -> Suggestions.offer(
                                Diagnostic.error(spans.of(word), "unknown word " + describe(word)),
                                word.getText(),
                                List.of(keyword))));
    }

    /** Drops an unfinished construct, up to the nearest place outside its braces where another could start. */
    private Optional<Edit> drop(int item, int at, List<Integer> openRules) {
        SortedMap<Integer, List<Edit>> byEnd = new TreeMap<>();
        for (int from : new LinkedHashSet<>(openRules.isEmpty() ? List.of(at) : openRules)) {
            int depth = 0;
            int ends = 0;
            for (int to = from + 1; to < tokens.size() && depth >= 0 && ends < MIN_PROGRESS && budget-- > 0; to++) {
                Token last = tokens.get(to - 1);
                depth += last.getText().equals("{") ? 1 : last.getText().equals("}") ? -1 : 0;
                boolean boundary = List.of(";", "}").contains(last.getText())
                        || tokens.get(to).getLine() > last.getLine();
                if (to > at && depth == 0 && boundary) {
                    ends++;
                    byEnd.computeIfAbsent(to, end -> new ArrayList<>())
                            .add(new Edit(from, to, List.of(), () -> unexpected(item, at)));
                }
            }
        }
        for (Map.Entry<Integer, List<Edit>> end : byEnd.entrySet()) {
            Optional<Edit> edit = best(end.getValue(), item, end.getKey());
            if (edit.isPresent()) {
                return edit;
            }
        }
        return Optional.empty();
    }

    private Diagnostic missing(String mark, int at) {
        Token before = tokens.get(at - 1);
        return Diagnostic.error(spans.after(before), "expected `" + mark + "` before " + describe(tokens.get(at)))
                .withHelp("add `" + mark + "` after " + describe(before));
    }

    private Diagnostic unexpected(int item, int at) {
        Token found = tokens.get(at);
        Span span = found.getType() == Token.EOF && at > 0 ? spans.after(tokens.get(at - 1)) : spans.of(found);
        return Diagnostic.error(
                span,
                expectation(item, at)
                        .map(wanted -> "expected " + wanted + ", found " + describe(found))
                        .orElse(describe(found) + " does not belong here"));
    }

    private Optional<String> expectation(int item, int at) {
        for (Grammar.Phrase phrase : grammar.phrases()) {
            if (fits(phrase.token(), item, at)) {
                return Optional.of(phrase.wording());
            }
        }
        List<String> fitting = literals.keySet().stream()
                .filter(literal -> fits(literals.get(literal), item, at))
                .toList();
        List<String> words = new ArrayList<>();
        for (String literal : fitting) {
            if (fitting.size() <= MIN_PROGRESS
                    || isKeyword(literal)
                    || PUNCTUATION.indexOf(literal) >= 0 && !"([".contains(literal)) {
                words.add("`" + literal + "`");
            }
        }
        if (fitting.size() > MIN_PROGRESS && fitting.contains("*")) {
            words.add("an operator");
        }
        if (words.size() < 2) {
            return words.stream().findFirst();
        }
        String last = words.remove(words.size() - 1);
        return Optional.of(String.join(", ", words) + " or " + last);
    }

    private boolean fits(int type, int item, int at) {
        return trial(item, new Edit(at, at, List.of(token(type, at)), null), at) >= at;
    }

    /** The index of the first token that the parser refuses after the edit; very large if it refuses none. */
    private int trial(int item, Edit edit, int limit) {
        if (budget < 0) {
            return -1;
        }
        List<Token> window = edited(item, edit, Math.min(limit, tokens.size()));
        if (limit < tokens.size()) {
            window.add(tokens.get(tokens.size() - 1));
        }
        budget -= window.size();
        ParseAttempt<?> attempt = ParseAttempt.of(grammar, window, spans, fullContext);
        if (attempt.succeeded() || limit < tokens.size() && attempt.reached() == window.size() - 1) {
            return Integer.MAX_VALUE;
        }
        int afterEdit =
                attempt.reached() - (edit.from() - item) - edit.replacement().size();
        return afterEdit < 0 ? -1 : edit.to() + afterEdit;
    }

    private List<Token> edited(int first, Edit edit, int end) {
        List<Token> result = new ArrayList<>(tokens.subList(first, edit.from()));
        result.addAll(edit.replacement());
        result.addAll(tokens.subList(edit.to(), end));
        return result;
    }

    /** An invented token, which stands where the one at the index does. */
    private Token token(int type, int index) {
        CommonToken token = new CommonToken(tokens.get(index));
        token.setType(type);
        literals.forEach((literal, literalType) -> {
            if (literalType == type) {
                token.setText(literal);
            }
        });
        return token;
    }

    private boolean isKeyword(String text) {
        return literals.containsKey(text) && Character.isLetter(text.charAt(text.length() - 1));
    }

    private static String describe(Token token) {
        String text = token.getText();
        return token.getType() == Token.EOF
                ? "the end of the file"
                : "`" + (text.length() > LOOKAHEAD ? text.substring(0, LOOKAHEAD) + "..." : text) + "`";
    }
}
