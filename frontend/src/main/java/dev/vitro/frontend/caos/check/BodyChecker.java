package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.ValueSet;
import dev.vitro.frontend.caos.syntax.Binding;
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
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Supplier;

/** Checks the statements of one init, behaviour or function. */
final class BodyChecker {
    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final Scope scope;
    private final ExpressionChecker expressions;
    private final Optional<Type> result;
    private final Set<Symbol.Variable> assigned = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean incomplete;

    /** The result is a function's type, and empty elsewhere. */
    BodyChecker(CheckerState state, ExpressionChecker expressions, Optional<Type> result) {
        this.state = state;
        this.expressions = expressions;
        this.result = result;
        diagnostics = state.diagnostics();
        scope = state.scope();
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
        for (Statement each : statements) {
            try {
                add(each, checked);
            } catch (Diagnostics.Abandoned reported) {
                incomplete = true;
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

    private Stmt check(Statement statement) {
        if (statement instanceof Statement.Assign assign) {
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
            return new SwitchChecker(state, expressions, this).check(choice);
        } else if (statement instanceof Statement.Unbraced second) {
            throw diagnostics.error(
                    second.span(),
                    "a case takes one statement, and this is a second",
                    "put the case's statements between `{` and `}`");
        } else if (statement instanceof Statement.Loop loop) {
            Optional<Symbol.Kind> kind =
                    expressions.agents().kindNamed(loop.binding().type());
            return kind.isPresent() ? visit(loop, kind.get()) : loop(loop);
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
                name.text(), scope.type(declarator.type()), expressions.length(declarator), name.span()));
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

    private Stmt loop(Statement.Loop loop) {
        Binding binding = loop.binding();
        Word name = binding.name();
        Optional<Symbol.Local> variable = diagnostics.attempt(
                () -> new Symbol.Local(name.text(), scope.type(binding.type()), OptionalInt.empty(), name.span()));
        int site = loop.one() ? state.draw("`forone`", loop.keyword().span()) : 0;
        Supplier<ValueSet> members =
                () -> expressions.set(binding, Diagnostics.needed(variable).type());
        Optional<ValueSet> set = diagnostics.attempt(() -> loop.one() ? state.conditionally(members) : members.get());
        return scope.inBlock(() -> {
            scope.declare(name, () -> new Meaning.Variable("a loop's variable", Diagnostics.needed(variable), false));
            List<Expr> ends = loop.one() || set.isEmpty() ? List.of() : certainEnds(set.get());
            Stmt body = ends.isEmpty()
                    ? state.conditionally(() -> guarded(loop))
                    : state.visiting(variable.get(), ends, () -> guarded(loop));
            return loop.one()
                    ? new Stmt.ForOne(Diagnostics.needed(variable), Diagnostics.needed(set), site, body)
                    : new Stmt.ForEach(Diagnostics.needed(variable), Diagnostics.needed(set), body);
        });
    }

    private Stmt visit(Statement.Loop loop, Symbol.Kind kind) {
        Optional<ValueSet> cells =
                diagnostics.attempt(() -> expressions.agents().cells(loop));
        OptionalInt site = loop.one()
                ? OptionalInt.of(state.draw("`forone`", loop.keyword().span()))
                : OptionalInt.empty();
        Word name = loop.binding().name();
        Symbol.Agent variable = new Symbol.Agent(name.text(), kind, name.span());
        return scope.inBlock(() -> {
            scope.declare(name, new Meaning.Agent(variable));
            Stmt body = state.conditionally(() -> guarded(loop));
            return new Stmt.Visit(variable, Diagnostics.needed(cells), site, body);
        });
    }

    /** The first and last members, if they are sure to be visited. A function may return before its loop ends. */
    private List<Expr> certainEnds(ValueSet set) {
        List<Expr> members = set.children();
        Expr first = members.get(0);
        Expr last = members.get(members.size() - 1);
        boolean certain = set instanceof ValueSet.Listed
                || set instanceof ValueSet.Interval
                        && first instanceof Expr.Literal low
                        && last instanceof Expr.Literal high
                        && low.value().asLong() <= high.value().asLong();
        return certain && result.isEmpty() ? List.of(first, last) : List.of();
    }

    private Stmt guarded(Statement.Loop loop) {
        if (loop.guard().isEmpty()) {
            return scoped(loop.body());
        }
        return check(new Statement.If(loop.guard().get(), loop.body(), new Statement.Block(List.of())));
    }

    static boolean alwaysReturns(Stmt statement) {
        if (statement instanceof Stmt.If branch) {
            return alwaysReturns(branch.then()) && alwaysReturns(branch.otherwise());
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
