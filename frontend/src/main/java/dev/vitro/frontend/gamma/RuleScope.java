package dev.vitro.frontend.gamma;

import dev.vitro.frontend.gamma.GammaParser.ExprContext;
import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Suggestions;
import dev.vitro.frontend.syntax.Spans;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** The variables of one rule or {@code @init}, and the checking of the expressions that use them. */
final class RuleScope {
    /** Stands for a part that had an error, so that checking can go on. */
    static final Constant MISTAKE = new Constant.Int(1);

    private final Spans spans;
    private final List<Diagnostic> errors;
    private final Set<String> parameters;
    private final String adviceOnUnknownVariables;
    private final Map<String, Expr.Variable> variables = new LinkedHashMap<>();
    private final Set<String> reported = new HashSet<>();
    private int size;

    RuleScope(Spans spans, List<Diagnostic> errors, Set<String> parameters, String adviceOnUnknownVariables) {
        this.spans = spans;
        this.errors = errors;
        this.parameters = parameters;
        this.adviceOnUnknownVariables = adviceOnUnknownVariables;
    }

    static Constant.Name name(Token token) {
        return token.getType() == GammaParser.TEXT
                ? Constant.Name.unquote(token.getText())
                : new Constant.Name(token.getText());
    }

    int size() {
        return size;
    }

    /** The variable of that name, which is new unless it has appeared; {@code _} is always new. */
    Expr.Variable declare(Token token) {
        String name = token.getText();
        if (name.equals("_")) {
            return new Expr.Variable(size++, name);
        }
        if (name.startsWith("_")) {
            errors.add(Diagnostic.error(spans.of(token), "`" + name + "` is neither a name nor a variable")
                    .withHelp("a variable starts with an upper-case letter, or is just `_`"));
        }
        return variables.computeIfAbsent(name, unused -> new Expr.Variable(size++, name));
    }

    /** A part of a filter, which may bring in a variable. */
    Expr matcher(ExprContext tree) {
        declareAll(tree);
        if (tree instanceof GammaParser.AtomContext && tree.start.getType() == GammaParser.VARIABLE) {
            return declare(tree.start);
        }
        int earlierErrors = errors.size();
        Expr value = value(tree);
        if (value.variables().isEmpty() && isLiteral(tree) || errors.size() > earlierErrors) {
            return value;
        }
        return mistake(
                tree,
                "a filter holds only constants and variables",
                "match a new variable here and compare it after `if`, as in `when a[N] if N = " + value + "`");
    }

    private void declareAll(ExprContext tree) {
        if (tree.start.getType() == GammaParser.VARIABLE
                && !tree.start.getText().startsWith("_")) {
            declare(tree.start);
        }
        tree.getRuleContexts(ExprContext.class).forEach(this::declareAll);
    }

    private static boolean isLiteral(ExprContext tree) {
        return tree instanceof GammaParser.AtomContext
                || tree instanceof GammaParser.PrefixContext prefix
                        && (prefix.stop.getType() == GammaParser.INTEGER || prefix.stop.getType() == GammaParser.REAL)
                        && prefix.expr() instanceof GammaParser.AtomContext;
    }

    Expr value(ExprContext tree) {
        Expr expr = expr(tree);
        return isTest(expr)
                ? mistake(tree, "a test is not a value", "tests go after `if`; join comparisons with `and`")
                : expr;
    }

    Expr test(ExprContext tree) {
        int earlierErrors = errors.size();
        Expr expr = expr(tree);
        if (expr instanceof Constant.Name) {
            return presence(tree, List.of(expr));
        }
        return isTest(expr) || errors.size() > earlierErrors
                ? expr
                : mistake(tree, "expected a test, found a value", "compare it, as in `" + expr + " != 0`");
    }

    private static boolean isTest(Expr expr) {
        return expr instanceof Expr.Presence
                || expr instanceof Expr.Apply apply && apply.operator().isTest();
    }

    private Expr presence(GammaParser.PresenceContext tree) {
        checkArguments(
                tree.expr(0).stop,
                tree.SOUGHT().getSymbol(),
                tree.expr().subList(1, tree.expr().size()));
        return presence(
                tree,
                tree.expr().stream()
                        .map(part -> part.getText().equals("_") ? Expr.ANY : value(part))
                        .toList());
    }

    private Expr presence(ExprContext tree, List<Expr> parts) {
        Pattern pattern = new Pattern(parts);
        return pattern.isFrozen()
                ? mistake(
                        tree,
                        "a test cannot look for `frozen`",
                        "match it with the filter `!frozen`, or use a `@stage`")
                : new Expr.Presence(pattern);
    }

    /** Checks the {@code [} of a term, and the number of its arguments. */
    void checkArguments(Token relationEnd, Token bracket, List<? extends ParserRuleContext> arguments) {
        if (bracket.getStartIndex() > relationEnd.getStopIndex() + 1) {
            errors.add(Diagnostic.error(spans.of(bracket), "a `[` follows its relation with no space"));
        }
        if (arguments.size() > Term.MOST_ARGUMENTS) {
            errors.add(Diagnostic.error(
                    spans.of(arguments.get(Term.MOST_ARGUMENTS)),
                    "a term may have at most " + Term.MOST_ARGUMENTS + " arguments"));
        }
    }

    private Expr expr(ExprContext tree) {
        if (tree instanceof GammaParser.GroupContext group) {
            return expr(group.expr());
        }
        if (tree instanceof GammaParser.PresenceContext presence) {
            return presence(presence);
        }
        if (tree instanceof GammaParser.CallContext call) {
            return call(call);
        }
        if (tree instanceof GammaParser.PrefixContext prefix) {
            if (prefix.op.getText().equals("not")) {
                return new Expr.Apply(Operator.NOT, test(prefix.expr()));
            }
            // Read with its sign, since the least 64-bit integer is not the negation of another.
            return isLiteral(tree)
                    ? number(tree, "-" + tree.stop.getText())
                    : new Expr.Apply(Operator.NEGATE, value(prefix.expr()));
        }
        return tree instanceof GammaParser.InfixContext infix ? infix(infix) : atom(tree);
    }

    private Expr infix(GammaParser.InfixContext tree) {
        String spelling =
                switch (tree.op.getText()) {
                    case "%" -> "mod";
                    case "==" -> "=";
                    case "<>" -> "!=";
                    case "&&" -> "and";
                    case "||" -> "or";
                    default -> tree.op.getText();
                };
        Operator operator = operator(spelling).orElseThrow();
        if (operator == Operator.AND || operator == Operator.OR) {
            return new Expr.Apply(operator, test(tree.expr(0)), test(tree.expr(1)));
        }
        if (operator.isComparison() && tree.expr(0) instanceof GammaParser.InfixContext inner) {
            Expr left = expr(inner);
            if (isTest(left)) {
                mistake(tree, "comparisons do not chain", "join two with `and`, as in `A < B and B < C`");
            }
            return new Expr.Apply(operator, left, value(tree.expr(1)));
        }
        return new Expr.Apply(operator, value(tree.expr(0)), value(tree.expr(1)));
    }

    private Expr call(GammaParser.CallContext tree) {
        String name = tree.start.getText();
        List<Expr> operands = tree.expr().stream().map(this::value).toList();
        Optional<Operator> function = operator(name).filter(Operator::isFunction);
        if (function.isEmpty()) {
            errors.add(Suggestions.offer(
                    Diagnostic.error(spans.of(tree.start), "there is no function `" + name + "`")
                            .withHelp("a term's arguments go in square brackets: `" + name + "[...]`"),
                    name,
                    Stream.of(Operator.values())
                            .filter(Operator::isFunction)
                            .map(Operator::toString)
                            .toList()));
            return MISTAKE;
        }
        if (operands.size() != function.get().arity()) {
            errors.add(Diagnostic.error(
                    spans.of(tree),
                    "`" + name + "` takes " + (function.get().arity() == 1 ? "one value" : "two values")));
            return MISTAKE;
        }
        return new Expr.Apply(function.get(), operands);
    }

    private static Optional<Operator> operator(String spelling) {
        return Stream.of(Operator.values())
                .filter(operator -> operator.toString().equals(spelling))
                .findFirst();
    }

    private Expr atom(ExprContext tree) {
        String text = tree.getText();
        return switch (tree.start.getType()) {
            case GammaParser.NAME, GammaParser.TEXT -> name(tree.start);
            case GammaParser.VARIABLE -> variable(tree, text);
            case GammaParser.PARAMETER ->
                parameters.contains(text.substring(1))
                        ? new Expr.Parameter(text.substring(1))
                        : unknown(
                                tree,
                                "the parameter `" + text + "` is not declared",
                                "declare it above, as in `@param " + text + " = 10`",
                                parameters.stream().map(name -> "$" + name).toList());
            default -> number(tree, text);
        };
    }

    private Expr variable(ExprContext tree, String name) {
        if (name.equals("_")) {
            return mistake(tree, "`_` has no value", "give the variable a name, here and in its filter");
        }
        return variables.containsKey(name)
                ? variables.get(name)
                : unknown(
                        tree,
                        "the variable `" + name + "` has no value here",
                        adviceOnUnknownVariables,
                        name.length() > 1 ? variables.keySet() : List.of());
    }

    private Expr number(ExprContext tree, String text) {
        Optional<Constant> number = Constant.number(text);
        if (number.isPresent()) {
            return number.get();
        }
        return Constant.isNumeral(text)
                ? mistake(tree, "this number is too large", "integers have 64 bits, and doubles reach 1.7e308")
                : mistake(tree, "`" + text + "` is not a number", "put a space or an operator after the digits");
    }

    private Expr unknown(ExprContext tree, String message, String advice, Collection<String> known) {
        if (reported.add(tree.getText())) {
            errors.add(Suggestions.offer(
                    Diagnostic.error(spans.of(tree), message).withHelp(advice), tree.getText(), known));
        }
        return new Expr.Apply(Operator.NEGATE, MISTAKE);
    }

    private Expr mistake(ExprContext tree, String message, String advice) {
        errors.add(Diagnostic.error(spans.of(tree), message).withHelp(advice));
        return MISTAKE;
    }
}
