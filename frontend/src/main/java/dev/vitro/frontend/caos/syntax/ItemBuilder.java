package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.syntax.Spans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/** Turns parsed declarations and sections into syntax trees. */
final class ItemBuilder extends CaosBaseVisitor<Item> {
    private final ExpressionBuilder expressions;
    private final StatementBuilder statements;

    ItemBuilder(Spans spans) {
        expressions = new ExpressionBuilder(spans);
        statements = new StatementBuilder(expressions);
    }

    List<Item> items(CaosParser.ProgramContext program) {
        return program.item().stream().map(this::visit).toList();
    }

    @Override
    public Item visitEnumeration(CaosParser.EnumerationContext context) {
        return new Item.Enumeration(
                expressions.word(context.start),
                expressions.word(context.name),
                context.coloured().stream().map(this::coloured).toList());
    }

    @Override
    public Item visitConstants(CaosParser.ConstantsContext context) {
        return new Item.Constants(
                expressions.word(context.start), expressions.declarators(context.type(), context.declarator()));
    }

    @Override
    public Item visitGlobals(CaosParser.GlobalsContext context) {
        return new Item.Globals(expressions.word(context.start), attributes(List.of(context.variables())));
    }

    @Override
    public Item visitParameter(CaosParser.ParameterContext context) {
        return new Item.Parameter(
                expressions.word(context.start),
                context.STRING() == null
                        ? ""
                        : expressions.word(context.STRING()).text(),
                expressions.word(context.type()),
                expressions.word(context.ID()),
                expressions.visit(context.expression()));
    }

    @Override
    public Item visitDataset(CaosParser.DatasetContext context) {
        return new Item.Dataset(
                expressions.word(context.start),
                context.STRING() == null
                        ? ""
                        : expressions.word(context.STRING()).text(),
                expressions.word(context.type()),
                expressions.word(context.ID()),
                expressions.dimensions(context.dimension()));
    }

    @Override
    public Item visitExtern(CaosParser.ExternContext context) {
        List<Word> types = new ArrayList<>();
        for (CaosParser.PrototypeArgumentContext argument : context.prototypeArgument()) {
            types.add(expressions.word(argument.type()));
        }
        return new Item.Extern(
                expressions.word(context.start),
                expressions.word(context.type()),
                expressions.word(context.ID()),
                types);
    }

    @Override
    public Item visitFunction(CaosParser.FunctionContext context) {
        List<Item.Argument> arguments = new ArrayList<>();
        for (CaosParser.ArgumentContext argument : context.argument()) {
            arguments.add(new Item.Argument(expressions.word(argument.type()), expressions.word(argument.ID())));
        }
        return new Item.Routine(
                expressions.word(context.type()),
                expressions.word(context.ID()),
                arguments,
                statements.visitBlock(context.block()));
    }

    @Override
    public Item visitLength(CaosParser.LengthContext context) {
        return new Item.Length(expressions.word(context.start), expressions.visit(context.expression()));
    }

    @Override
    public Item visitGrid(CaosParser.GridContext context) {
        List<Item.Axis> axes = new ArrayList<>();
        for (CaosParser.AxisContext axis : context.axis()) {
            List<Expression> bounds = expressions.all(axis.expression());
            axes.add(new Item.Axis(
                    expressions.word(axis.name),
                    bounds.size() == 2 ? Optional.of(bounds.get(0)) : Optional.empty(),
                    bounds.get(bounds.size() - 1),
                    expressions.word(axis.lower),
                    expressions.word(axis.upper),
                    expressions.word(axis.boundary),
                    expressions.span(axis)));
        }
        return new Item.Grid(
                expressions.word(context.start),
                Optional.ofNullable(context.hex).map(expressions::word),
                axes);
    }

    @Override
    public Item visitCell(CaosParser.CellContext context) {
        return new Item.Cell(expressions.word(context.start), attributes(context.variables()));
    }

    @Override
    public Item visitAgent(CaosParser.AgentContext context) {
        Item.Coloured kind = coloured(context.coloured());
        return new Item.Agent(
                expressions.word(context.start), kind.name(), kind.colour(), attributes(context.variables()));
    }

    private List<Declarator> attributes(List<CaosParser.VariablesContext> lines) {
        List<Declarator> attributes = new ArrayList<>();
        for (CaosParser.VariablesContext variables : lines) {
            attributes.addAll(expressions.declarators(variables.type(), variables.declarator()));
        }
        return attributes;
    }

    @Override
    public Item visitLet(CaosParser.LetContext context) {
        return new Item.Let(
                expressions.word(context.start),
                expressions.word(context.type()),
                expressions.word(context.ID()),
                expressions.visit(context.expression()));
    }

    @Override
    public Item visitInit(CaosParser.InitContext context) {
        return new Item.Init(
                expressions.word(context.start),
                words(context.edges),
                Optional.ofNullable(context.pick())
                        .map(pick -> new Item.Pick(
                                expressions.word(pick.start),
                                expressions.visit(pick.operand()),
                                expressions.optional(pick.test()))),
                statements.visitBlock(context.block()));
    }

    @Override
    public Item visitGlobal(CaosParser.GlobalContext context) {
        return new Item.GlobalSection(
                expressions.word(context.op),
                expressions.word(context.ID(0)),
                Optional.ofNullable(context.kind).map(expressions::word),
                statements.visitBlock(context.block()));
    }

    @Override
    public Item visitBehaviour(CaosParser.BehaviourContext context) {
        return new Item.Behaviour(
                expressions.word(context.start),
                context.ID().stream().map(expressions::word).toList(),
                statements.visitBlock(context.block()));
    }

    @Override
    public Item visitObserver(CaosParser.ObserverContext context) {
        List<Item.Entry> entries = new ArrayList<>();
        for (CaosParser.EntryContext entry : context.entry()) {
            entries.add(new Item.Entry(
                    expressions.word(entry.type()),
                    expressions.word(entry.STRING()),
                    expressions.visit(entry.expression())));
        }
        return new Item.Observe(
                expressions.word(context.start),
                Optional.ofNullable(context.ID()).map(expressions::word),
                context.all != null,
                expressions.word(context.STRING()),
                expressions.visit(context.test()),
                Optional.ofNullable(context.key())
                        .map(key -> new Item.Entry(
                                expressions.word(key.type()),
                                expressions.word(key.STRING()),
                                expressions.visit(key.expression()))),
                entries);
    }

    @Override
    public Item visitUntil(CaosParser.UntilContext context) {
        return new Item.Until(
                expressions.word(context.start),
                expressions.visit(context.test()),
                Optional.ofNullable(context.STRING()).map(expressions::word));
    }

    @Override
    public Item visitShow(CaosParser.ShowContext context) {
        return new Item.Show(expressions.word(context.start), expressions.visit(context.expression()));
    }

    private Item.Coloured coloured(CaosParser.ColouredContext context) {
        return new Item.Coloured(
                expressions.word(context.ID()),
                Optional.ofNullable(context.COLOUR()).map(expressions::word));
    }

    private List<Word> words(List<Token> tokens) {
        return tokens.stream().map(expressions::word).toList();
    }
}
