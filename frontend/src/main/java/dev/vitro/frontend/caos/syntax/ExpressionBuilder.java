package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.syntax.Spans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Turns parsed expressions into syntax trees. */
final class ExpressionBuilder extends CaosBaseVisitor<Expression> {
    private final Spans spans;

    ExpressionBuilder(Spans spans) {
        this.spans = spans;
    }

    Span span(ParserRuleContext context) {
        return spans.of(context);
    }

    Word word(Token token) {
        String text = token.getText();
        if (token.getType() == CaosParser.STRING) {
            text = text.substring(1, text.length() - 1).translateEscapes();
        }
        return new Word(text, spans.of(token));
    }

    Word word(TerminalNode node) {
        return word(node.getSymbol());
    }

    Word word(CaosParser.TypeContext type) {
        return word(type.start);
    }

    List<Expression> all(List<? extends ParserRuleContext> contexts) {
        return contexts.stream().map(this::visit).toList();
    }

    Optional<Expression> optional(ParserRuleContext context) {
        return context == null ? Optional.empty() : Optional.of(visit(context));
    }

    Binding binding(CaosParser.BindingContext context) {
        List<Expression> operands = all(context.operand());
        Binding.Members members =
                switch (operands.size()) {
                    case 0 -> new Binding.Listed(all(context.expression()));
                    case 1 -> new Binding.Named(operands.get(0));
                    default ->
                        new Binding.Range(
                                operands.get(0), operands.get(1), spans.of(context.operand(0).start, context.stop));
                };
        return new Binding(word(context.type()), word(context.ID()), members);
    }

    List<Declarator> declarators(CaosParser.TypeContext type, List<CaosParser.DeclaratorContext> contexts) {
        List<Declarator> declarators = new ArrayList<>();
        for (CaosParser.DeclaratorContext each : contexts) {
            Optional<Declarator.Initialiser> initialiser = each.elements() != null
                    ? Optional.of(elements(each.elements()))
                    : optional(each.value).map(Declarator.Single::new);
            declarators.add(new Declarator(word(type), word(each.ID()), dimensions(each.dimension()), initialiser));
        }
        return declarators;
    }

    List<Optional<Expression>> dimensions(List<CaosParser.DimensionContext> contexts) {
        return contexts.stream().map(each -> optional(each.expression())).toList();
    }

    private Declarator.Initialiser elements(CaosParser.ElementsContext context) {
        List<Declarator.Initialiser> elements = new ArrayList<>();
        for (CaosParser.ElementContext each : context.element()) {
            elements.add(
                    each.elements() != null
                            ? elements(each.elements())
                            : new Declarator.Single(visit(each.expression())));
        }
        return new Declarator.Several(elements, span(context));
    }

    @Override
    public Expression visitTest(CaosParser.TestContext context) {
        Expression left = visit(context.expression(0));
        return context.mistake == null
                ? left
                : new Expression.Infix(word(context.mistake), left, visit(context.expression(1)), span(context));
    }

    @Override
    public Expression visitLogical(CaosParser.LogicalContext context) {
        return new Expression.Infix(
                word(context.op), visit(context.expression(0)), visit(context.expression(1)), span(context));
    }

    @Override
    public Expression visitTernary(CaosParser.TernaryContext context) {
        return new Expression.Ternary(
                visit(context.expression(0)),
                visit(context.expression(1)),
                visit(context.expression(2)),
                span(context));
    }

    @Override
    public Expression visitCast(CaosParser.CastContext context) {
        return new Expression.Cast(word(context.type()), visit(context.unary()), span(context));
    }

    @Override
    public Expression visitPrefix(CaosParser.PrefixContext context) {
        return new Expression.Prefix(word(context.op), visit(context.unary()), span(context));
    }

    @Override
    public Expression visitInfix(CaosParser.InfixContext context) {
        return new Expression.Infix(
                word(context.op), visit(context.operand(0)), visit(context.operand(1)), span(context));
    }

    @Override
    public Expression visitGroup(CaosParser.GroupContext context) {
        return visit(context.expression());
    }

    @Override
    public Expression visitLiteral(CaosParser.LiteralContext context) {
        Word word = word(context.start);
        return switch (word.text()) {
            case "true", "false" -> new Expression.Truth(word.text().equals("true"), word.span());
            case "." -> new Expression.Here(word.span());
            case "timesteps" -> new Expression.Reference(word, Optional.empty(), List.of(), word.span());
            default -> new Expression.Numeral(word.text(), context.DECIMAL() != null, word.span());
        };
    }

    @Override
    public Expression visitColour(CaosParser.ColourContext context) {
        return new Expression.Colour(word(context.COLOUR()), span(context));
    }

    @Override
    public Expression visitChoose(CaosParser.ChooseContext context) {
        return new Expression.Choose(binding(context.binding()), span(context));
    }

    @Override
    public Expression visitCall(CaosParser.CallContext context) {
        return new Expression.Call(word(context.name), all(context.expression()), span(context));
    }

    @Override
    public Expression.Reference visitReference(CaosParser.ReferenceContext context) {
        return new Expression.Reference(
                word(context.name),
                Optional.ofNullable(context.member).map(this::word),
                all(context.expression()),
                span(context));
    }
}
