package dev.vitro.frontend.caos.syntax;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.antlr.v4.runtime.ParserRuleContext;

/** Turns parsed statements into syntax trees. */
final class StatementBuilder extends CaosBaseVisitor<Statement> {
    private static final Statement NOTHING = new Statement.Block(List.of());

    private final ExpressionBuilder expressions;

    StatementBuilder(ExpressionBuilder expressions) {
        this.expressions = expressions;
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
                expressions.declarators(
                        context.variables().type(), context.variables().declarator()),
                context.fixed != null);
    }

    @Override
    public Statement visitAssign(CaosParser.AssignContext context) {
        return new Statement.Assign(
                expressions.visitReference(context.reference()),
                expressions.word(context.op),
                expressions.visit(context.expression()),
                expressions.span(context));
    }

    @Override
    public Statement visitStep(CaosParser.StepContext context) {
        Word step = expressions.word(context.op);
        return new Statement.Assign(
                expressions.visitReference(context.reference()),
                new Word(step.text().charAt(0) + "=", step.span()),
                new Expression.Numeral("1", false, step.span()),
                expressions.span(context));
    }

    @Override
    public Statement visitBranch(CaosParser.BranchContext context) {
        Expression test = expressions.visit(context.test());
        Statement then = visit(context.statement(0));
        Statement otherwise = orNothing(context.statement(1));
        return context.chance == null
                ? new Statement.If(test, then, otherwise)
                : new Statement.With(expressions.word(context.chance), test, then, otherwise);
    }

    @Override
    public Statement visitSwitch(CaosParser.SwitchContext context) {
        List<Statement.Case> cases = new ArrayList<>();
        for (CaosParser.SwitchCaseContext each : context.switchCase()) {
            cases.add(new Statement.Case(
                    expressions.all(each.operand()), expressions.optional(each.test()), visit(each.caseBody())));
        }
        return new Statement.Switch(expressions.visit(context.expression()), cases, orNothing(context.caseBody()));
    }

    @Override
    public Statement visitCaseBody(CaosParser.CaseBodyContext context) {
        Statement first = visit(context.statement(0));
        if (context.statement(1) instanceof CaosParser.LeaveContext habit) {
            return visit(habit);
        }
        return context.statement().size() == 1 ? first : new Statement.Unbraced(expressions.span(context.statement(1)));
    }

    @Override
    public Statement visitLoop(CaosParser.LoopContext context) {
        return new Statement.Loop(
                expressions.word(context.start),
                context.one != null,
                expressions.binding(context.binding()),
                expressions.optional(context.test()),
                visit(context.statement()));
    }

    @Override
    public Statement visitRepeat(CaosParser.RepeatContext context) {
        return new Statement.While(
                expressions.word(context.start), expressions.visit(context.test()), visit(context.statement()));
    }

    @Override
    public Statement visitLeave(CaosParser.LeaveContext context) {
        return new Statement.Break(expressions.word(context.start));
    }

    @Override
    public Statement visitReturn(CaosParser.ReturnContext context) {
        return new Statement.Return(expressions.visit(context.expression()), expressions.span(context));
    }

    @Override
    public Statement visitMove(CaosParser.MoveContext context) {
        return new Statement.Move(expressions.word(context.op), expressions.visit(context.expression()));
    }

    @Override
    public Statement visitDie(CaosParser.DieContext context) {
        return new Statement.Die(
                expressions.word(context.start),
                Optional.ofNullable(context.ID()).map(expressions::word));
    }

    @Override
    public Statement visitSpawn(CaosParser.SpawnContext context) {
        return new Statement.Spawn(
                expressions.word(context.start),
                expressions.word(context.ID()),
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
