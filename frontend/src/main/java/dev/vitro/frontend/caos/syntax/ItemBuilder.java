package dev.vitro.frontend.caos.syntax;

import dev.vitro.frontend.syntax.Spans;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.Token;

/** Turns parsed declarations and sections into syntax trees. */
final class ItemBuilder extends CaosBaseVisitor<Item> {
    private final TermBuilder terms;
    private final StatementBuilder statements;

    ItemBuilder(Spans spans) {
        terms = new TermBuilder(spans);
        statements = new StatementBuilder(terms);
    }

    List<Item> items(CaosParser.ProgramContext program) {
        return program.item().stream().map(this::visit).toList();
    }

    @Override
    public Item visitEnumeration(CaosParser.EnumerationContext context) {
        return new Item.Enumeration(terms.word(context.start), terms.word(context.name), words(context.values));
    }

    @Override
    public Item visitConstants(CaosParser.ConstantsContext context) {
        return new Item.Constants(terms.word(context.start), terms.declarators(context.type(), context.declarator()));
    }

    @Override
    public Item visitParameter(CaosParser.ParameterContext context) {
        return new Item.Parameter(
                terms.word(context.start),
                context.STRING() == null ? "" : terms.word(context.STRING()).text(),
                terms.word(context.type()),
                terms.word(context.ID()),
                terms.visit(context.expression()));
    }

    @Override
    public Item visitExtern(CaosParser.ExternContext context) {
        List<Word> types = new ArrayList<>();
        for (CaosParser.PrototypeArgumentContext argument : context.prototypeArgument()) {
            types.add(terms.word(argument.type()));
        }
        return new Item.Extern(terms.word(context.start), terms.word(context.type()), terms.word(context.ID()), types);
    }

    @Override
    public Item visitFunction(CaosParser.FunctionContext context) {
        List<Item.Argument> arguments = new ArrayList<>();
        for (CaosParser.ArgumentContext argument : context.argument()) {
            arguments.add(new Item.Argument(terms.word(argument.type()), terms.word(argument.ID())));
        }
        return new Item.Routine(
                terms.word(context.type()),
                terms.word(context.ID()),
                arguments,
                statements.visitBlock(context.block()));
    }

    @Override
    public Item visitLength(CaosParser.LengthContext context) {
        return new Item.Length(terms.word(context.start), terms.visit(context.expression()));
    }

    @Override
    public Item visitGrid(CaosParser.GridContext context) {
        List<Item.Axis> axes = new ArrayList<>();
        for (CaosParser.AxisContext axis : context.axis()) {
            List<Term> bounds = terms.all(axis.expression());
            axes.add(new Item.Axis(
                    terms.word(axis.name),
                    bounds.size() == 2 ? Optional.of(bounds.get(0)) : Optional.empty(),
                    bounds.get(bounds.size() - 1),
                    terms.word(axis.lower),
                    terms.word(axis.upper),
                    axis.cyclic != null,
                    terms.span(axis)));
        }
        return new Item.Grid(terms.word(context.start), axes);
    }

    @Override
    public Item visitCell(CaosParser.CellContext context) {
        return new Item.Cell(terms.word(context.start), attributes(context.variables()));
    }

    @Override
    public Item visitAgent(CaosParser.AgentContext context) {
        return new Item.Agent(terms.word(context.start), terms.word(context.ID()), attributes(context.variables()));
    }

    private List<Declarator> attributes(List<CaosParser.VariablesContext> lines) {
        List<Declarator> attributes = new ArrayList<>();
        for (CaosParser.VariablesContext variables : lines) {
            attributes.addAll(terms.declarators(variables.type(), variables.declarator()));
        }
        return attributes;
    }

    @Override
    public Item visitLet(CaosParser.LetContext context) {
        return new Item.Let(
                terms.word(context.start),
                terms.word(context.type()),
                terms.word(context.ID()),
                terms.visit(context.expression()));
    }

    @Override
    public Item visitInit(CaosParser.InitContext context) {
        return new Item.Init(terms.word(context.start), words(context.edges), statements.visitBlock(context.block()));
    }

    @Override
    public Item visitBehaviour(CaosParser.BehaviourContext context) {
        return new Item.Behaviour(
                terms.word(context.start),
                Optional.ofNullable(context.ID()).map(terms::word),
                statements.visitBlock(context.block()));
    }

    @Override
    public Item visitObserver(CaosParser.ObserverContext context) {
        List<Item.Entry> entries = new ArrayList<>();
        for (CaosParser.EntryContext entry : context.entry()) {
            entries.add(new Item.Entry(
                    terms.word(entry.type()), terms.word(entry.STRING()), terms.visit(entry.expression())));
        }
        return new Item.Observe(
                terms.word(context.start),
                Optional.ofNullable(context.ID()).map(terms::word),
                context.all != null,
                terms.word(context.STRING()),
                terms.visit(context.test()),
                entries);
    }

    @Override
    public Item visitUntil(CaosParser.UntilContext context) {
        return new Item.Until(terms.word(context.start), terms.visit(context.test()));
    }

    private List<Word> words(List<Token> tokens) {
        return tokens.stream().map(terms::word).toList();
    }
}
