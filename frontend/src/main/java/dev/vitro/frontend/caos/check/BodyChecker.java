package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.syntax.Declarator;
import dev.vitro.frontend.caos.syntax.Expression;
import dev.vitro.frontend.caos.syntax.Statement;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks the statements of one init, behaviour or function. */
final class BodyChecker {
    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final Scope scope;
    private final ExpressionChecker expressions;
    private final Optional<Type> result;
    private final Set<Symbol.Variable> assigned = Collections.newSetFromMap(new IdentityHashMap<>());
    private final LoopChecker loops;
    private final WriteChecker writes;
    private boolean incomplete;

    /** The result is a function's type, and empty elsewhere. */
    BodyChecker(CheckerState state, ExpressionChecker expressions, Optional<Type> result) {
        this.state = state;
        this.expressions = expressions;
        this.result = result;
        diagnostics = state.diagnostics();
        scope = state.scope();
        loops = new LoopChecker(state, expressions, this, result.isPresent());
        writes = new WriteChecker(state, expressions);
    }

    /** Checks the whole body, and is abandoned at the end if any statement was. */
    Stmt body(CodeKind kind, Statement.Block body) {
        Stmt checked = state.within(kind, () -> scoped(body));
        Map<Symbol.Attribute, Span> reads = expressions.references().initReads();
        reads.forEach((attribute, span) -> {
            if (assigned.contains(attribute)) {
                diagnostics.error(
                        span,
                        "this `init` assigns `" + attribute.name() + "`, so it cannot also read it",
                        "compute the value in a local, and assign that to `" + attribute.name() + "`");
            }
        });
        reads.clear();
        if (incomplete) {
            throw new Diagnostics.Abandoned();
        }
        return checked;
    }

    /** A statement whose locals end with it. */
    Stmt scoped(Statement statement) {
        return scope.inBlock(
                () -> sequence(statement instanceof Statement.Block block ? block.statements() : List.of(statement)));
    }

    private Stmt sequence(List<Statement> statements) {
        List<Stmt> checked = new ArrayList<>();
        for (int i = 0; i < statements.size(); i++) {
            try {
                add(statements.get(i), checked);
            } catch (Diagnostics.Abandoned reported) {
                incomplete = true;
            }
            if (i + 1 < statements.size() && LoopChecker.breaks(statements.get(i))) {
                checked.add(loops.unlessLeft(sequence(statements.subList(i + 1, statements.size()))));
                break;
            }
        }
        return checked.size() == 1 ? checked.get(0) : new Stmt.Block(List.copyOf(checked));
    }

    private void add(Statement statement, List<Stmt> into) {
        if (statement instanceof Statement.Locals locals) {
            diagnostics.each(locals.declarators(), declarator -> into.addAll(declare(declarator, locals.constant())));
        } else {
            into.add(check(statement));
        }
    }

    Stmt check(Statement statement) {
        if (statement instanceof Statement.Assign assign && writes.handles(assign.target())) {
            return writes.check(assign);
        } else if (statement instanceof Statement.Assign assign) {
            Stmt.Assign checked = expressions.assignment(
                    assign, () -> expressions.references().target(assign.target()));
            assigned.add(checked.target());
            return checked;
        } else if (statement instanceof Statement.If branch) {
            Optional<Expr> condition = diagnostics.attempt(() -> expressions.condition(branch.condition()));
            List<Stmt> bodies = state.alternatives(List.of(branch.then(), branch.otherwise()), this::scoped);
            return new Stmt.If(Diagnostics.needed(condition), bodies.get(0), bodies.get(1));
        } else if (statement instanceof Statement.With with) {
            Optional<Expr> probability = diagnostics.attempt(() -> probability(with.probability()));
            int site = state.draw("`with`", with.keyword().span());
            List<Stmt> bodies = state.alternatives(List.of(with.then(), with.otherwise()), this::scoped);
            return new Stmt.With(Diagnostics.needed(probability), site, bodies.get(0), bodies.get(1));
        } else if (statement instanceof Statement.Switch choice) {
            return loops.inSwitch(() -> new SwitchChecker(state, expressions, this).check(choice));
        } else if (statement instanceof Statement.Unbraced second) {
            throw diagnostics.error(
                    second.span(),
                    "a case takes one statement, and this is a second",
                    "put the case's statements between `{` and `}`");
        } else if (statement instanceof Statement.Loop loop) {
            return loops.overSet(loop);
        } else if (statement instanceof Statement.While loop) {
            return loops.repeat(loop);
        } else if (statement instanceof Statement.Break exit) {
            return loops.leave(exit);
        } else if (statement instanceof Statement.Move move) {
            return expressions.agents().move(move);
        } else if (statement instanceof Statement.Die die) {
            return expressions.agents().die(die);
        } else if (statement instanceof Statement.Spawn spawn) {
            return expressions.agents().spawn(spawn);
        } else if (statement instanceof Statement.Return exit) {
            if (result.isEmpty()) {
                throw diagnostics.error(
                        exit.span(),
                        "`return` belongs in a function",
                        "to skip the rest of a section, put it in an `if`");
            }
            return new Stmt.Return(expressions.check(exit.value(), result.get(), "this function's result"));
        }
        Statement.Block block = (Statement.Block) statement;
        return scoped(block);
    }

    private List<Stmt> declare(Declarator declarator, boolean constant) {
        Word name = declarator.name();
        Optional<Symbol.Local> declared = diagnostics.attempt(() -> new Symbol.Local(
                name.text(), scope.type(declarator.type()), expressions.shapes().length(declarator), name.span()));
        Optional<List<Expr>> values = diagnostics.attempt(() -> diagnostics.each(
                declarator.values(),
                value -> expressions.check(value, Diagnostics.needed(declared).type(), name.toString())));
        scope.declare(
                name,
                () -> new Meaning.Variable(
                        constant ? "a `const` local" : "a local", Diagnostics.needed(declared), !constant));
        Symbol.Local local = Diagnostics.needed(declared);
        List<Stmt> statements = new ArrayList<>(List.of(new Stmt.Declare(local)));
        for (Expr value : Diagnostics.needed(values)) {
            Optional<Expr.Index> index = declarator.array()
                    ? Optional.of(new Expr.Index(Numerals.of(statements.size() - 1), name.span()))
                    : Optional.empty();
            statements.add(new Stmt.Assign(local, index, value));
        }
        return statements;
    }

    private Expr probability(Expression syntax) {
        Expr value = expressions.check(syntax);
        Expr probability = value.type().isReal()
                ? value
                : new Conversions(diagnostics)
                        .implicit(value, scope.precision().of(Type.Basic.DOUBLE), syntax.span(), "`with`");
        if (syntax instanceof Expression.Numeral
                && ((Expr.Literal) probability).value().asDouble() > 1) {
            diagnostics.warn(
                    syntax.span(), "this probability is above 1, so the statement always runs", "write 0.3 for 30%");
        }
        return probability;
    }

    static boolean alwaysReturns(Stmt statement) {
        if (statement instanceof Stmt.If branch) {
            return alwaysReturns(branch.then()) && alwaysReturns(branch.otherwise());
        }
        if (statement instanceof Stmt.While loop) {
            return loop.condition().equals(OperatorChecker.TRUE);
        }
        if (statement instanceof Stmt.Block block) {
            for (Stmt each : block.statements()) {
                if (alwaysReturns(each)) {
                    return true;
                }
            }
        }
        return statement instanceof Stmt.Return;
    }
}
