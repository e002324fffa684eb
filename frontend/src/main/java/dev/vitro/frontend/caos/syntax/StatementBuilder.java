package dev.vitro.frontend.caos.syntax;

import java.util.ArrayList;
import java.util.List;
import org.antlr.v4.runtime.ParserRuleContext;

/** Turns parsed statements into syntax trees. */
final class StatementBuilder extends CaosBaseVisitor<Statement> {
    private static final Statement NOTHING = new Statement.Block(List.of());

    private final TermBuilder terms;

    StatementBuilder(TermBuilder terms) {
        this.terms = terms;
    }

    @Override
    public Statement.Block visitBlock(CaosParser.BlockContext context) {
        List<Statement> statements = new ArrayList<>();
        for (CaosParser.StatementContext statement : context.statement()) {
            statements.add(visit(statement));
        }
        return new Statement.Block(statements);
    }

    @Override
    public Statement visitDeclare(CaosParser.DeclareContext context) {
        return new Statement.Locals(
                terms.declarators(
                        context.variables().type(), context.variables().declarator()),
                context.fixed != null);
    }

    @Override
    public Statement visitAssign(CaosParser.AssignContext context) {
        return new Statement.Assign(
                terms.visitReference(context.reference()),
                terms.word(context.op),
                terms.visit(context.expression()),
                terms.span(context));
    }

    @Override
    public Statement visitStep(CaosParser.StepContext context) {
        Word step = terms.word(context.op);
        return new Statement.Assign(
                terms.visitReference(context.reference()),
                new Word(step.text().charAt(0) + "=", step.span()),
                new Term.Numeral("1", false, step.span()),
                terms.span(context));
    }

    @Override
    public Statement visitBranch(CaosParser.BranchContext context) {
        Term test = terms.visit(context.test());
        Statement then = visit(context.statement(0));
        Statement otherwise = orNothing(context.statement(1));
        return context.chance == null
                ? new Statement.If(test, then, otherwise)
                : new Statement.With(terms.word(context.chance), test, then, otherwise);
    }

    @Override
    public Statement visitSwitch(CaosParser.SwitchContext context) {
        List<Statement.Case> cases = new ArrayList<>();
        for (CaosParser.SwitchCaseContext each : context.switchCase()) {
            cases.add(
                    new Statement.Case(terms.all(each.operand()), terms.optional(each.test()), visit(each.caseBody())));
        }
        return new Statement.Switch(terms.visit(context.expression()), cases, orNothing(context.caseBody()));
    }

    @Override
    public Statement visitCaseBody(CaosParser.CaseBodyContext context) {
        Statement first = visit(context.statement(0));
        return context.statement().size() == 1 ? first : new Statement.Unbraced(terms.span(context.statement(1)));
    }

    @Override
    public Statement visitLoop(CaosParser.LoopContext context) {
        return new Statement.Loop(
                terms.word(context.start),
                context.one != null,
                terms.binding(context.binding()),
                terms.optional(context.test()),
                visit(context.statement()));
    }

    @Override
    public Statement visitReturn(CaosParser.ReturnContext context) {
        return new Statement.Return(terms.visit(context.expression()), terms.span(context));
    }

    @Override
    public Statement visitMove(CaosParser.MoveContext context) {
        return new Statement.Move(terms.word(context.op), terms.visit(context.expression()));
    }

    @Override
    public Statement visitDie(CaosParser.DieContext context) {
        return new Statement.Die(terms.word(context.start));
    }

    @Override
    public Statement visitSpawn(CaosParser.SpawnContext context) {
        return new Statement.Spawn(
                terms.word(context.start),
                terms.word(context.ID()),
                context.block() == null
                        ? List.of()
                        : visitBlock(context.block()).statements());
    }

    @Override
    public Statement visitEmpty(CaosParser.EmptyContext context) {
        return NOTHING;
    }

    private Statement orNothing(ParserRuleContext context) {
        return context == null ? NOTHING : visit(context);
    }
}
