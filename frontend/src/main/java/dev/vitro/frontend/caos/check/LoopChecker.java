package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.UnaryOp;
import dev.vitro.frontend.caos.model.ValueSet;
import dev.vitro.frontend.caos.syntax.Binding;
import dev.vitro.frontend.caos.syntax.Statement;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Supplier;

/** Checks the loops of one body. A {@code break} becomes a flag, and a range that only the run knows a {@code while}. */
final class LoopChecker {
    private static final Stmt NOTHING = new Stmt.Block(List.of());

    /** A range of fewer members is cheaper to run through after a {@code break} than to test at each turn. */
    private static final int SHORT_RANGE = 32;

    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final Scope scope;
    private final ExpressionChecker expressions;
    private final BodyChecker bodies;
    private final boolean inFunction;

    /** What a {@code break} here would set, if there is a loop for it to end. */
    private Optional<Symbol.Local> left = Optional.empty();

    private boolean inCase;

    LoopChecker(CheckerState state, ExpressionChecker expressions, BodyChecker bodies, boolean inFunction) {
        this.state = state;
        this.expressions = expressions;
        this.bodies = bodies;
        this.inFunction = inFunction;
        diagnostics = state.diagnostics();
        scope = state.scope();
    }

    /** Whether the statement may end the loop around it. */
    static boolean breaks(Statement statement) {
        if (statement instanceof Statement.Block block) {
            return block.statements().stream().anyMatch(LoopChecker::breaks);
        } else if (statement instanceof Statement.If branch) {
            return breaks(branch.then()) || breaks(branch.otherwise());
        } else if (statement instanceof Statement.With with) {
            return breaks(with.then()) || breaks(with.otherwise());
        }
        return statement instanceof Statement.Break
                || statement instanceof Statement.Loop loop && loop.one() && breaks(loop.body());
    }

    Stmt leave(Statement.Break exit) {
        Span span = exit.keyword().span();
        if (inCase) {
            throw diagnostics.error(
                    span,
                    "a case takes no `break`, since it ends with its statement",
                    "to end a loop around the `switch`, test with `if`");
        }
        return assign(
                left.orElseThrow(() -> diagnostics.error(span, "`break` belongs in a `while` or a `foreach`")),
                OperatorChecker.TRUE);
    }

    Stmt unlessLeft(Stmt rest) {
        return left.isEmpty() ? rest : new Stmt.If(read(left.get()), NOTHING, rest);
    }

    Stmt inSwitch(Supplier<Stmt> check) {
        return within(Optional.empty(), true, check);
    }

    Stmt repeat(Statement.While loop) {
        return leavable(loop.keyword(), loop.body(), () -> {
            Optional<Expr> condition = diagnostics.attempt(() -> expressions.condition(loop.condition()));
            Stmt body = state.conditionally(() -> bodies.scoped(loop.body()));
            return repeated(Diagnostics.needed(condition), body, loop.keyword());
        });
    }

    /** A {@code foreach} or a {@code forone}. */
    Stmt overSet(Statement.Loop loop) {
        Optional<Symbol.Kind> kind =
                expressions.agents().kindNamed(loop.binding().type());
        Supplier<Stmt> check = () -> kind.isPresent() ? visit(loop, kind.get()) : overValues(loop);
        return loop.one() ? check.get() : leavable(loop.keyword(), loop.body(), check);
    }

    private Stmt leavable(Word keyword, Statement body, Supplier<Stmt> loop) {
        if (!breaks(body)) {
            return within(Optional.empty(), false, loop);
        }
        Symbol.Local flag = local("left", Type.Basic.BOOL, keyword);
        return new Stmt.Block(List.of(new Stmt.Declare(flag), within(Optional.of(flag), false, loop)));
    }

    private Stmt within(Optional<Symbol.Local> flag, boolean isCase, Supplier<Stmt> check) {
        Optional<Symbol.Local> outer = left;
        boolean wasInCase = inCase;
        left = flag;
        inCase = isCase;
        try {
            return check.get();
        } finally {
            left = outer;
            inCase = wasInCase;
        }
    }

    private Stmt repeated(Expr condition, Stmt body, Word keyword) {
        Expr goesOn = left.isEmpty()
                ? condition
                : OperatorChecker.and(new Expr.Unary(UnaryOp.NOT, read(left.get())), condition);
        return new Stmt.While(goesOn, body, keyword.span());
    }

    private Stmt overValues(Statement.Loop loop) {
        Binding binding = loop.binding();
        Word name = binding.name();
        Optional<Symbol.Local> variable =
                diagnostics.attempt(() -> local(name.text(), scope.type(binding.type()), name));
        int site = loop.one() ? state.draw("`forone`", loop.keyword().span()) : 0;
        Optional<ValueSet> set = diagnostics.attempt(() -> {
            Type type = Diagnostics.needed(variable).type();
            return loop.one()
                    ? state.conditionally(() -> expressions.set(binding, type))
                    : expressions.set(binding, type, state.codeKind());
        });
        Stmt body = scope.inBlock(() -> {
            scope.declare(name, () -> new Meaning.Variable("a loop's variable", Diagnostics.needed(variable), false));
            List<Expr> ends = loop.one() || set.isEmpty() ? List.of() : certainEnds(set.get());
            return ends.isEmpty()
                    ? state.conditionally(() -> guarded(loop))
                    : state.visiting(variable.get(), ends, () -> guarded(loop));
        });
        Symbol.Local member = Diagnostics.needed(variable);
        ValueSet members = Diagnostics.needed(set);
        if (loop.one()) {
            return new Stmt.ForOne(member, members, site, body);
        }
        return members instanceof ValueSet.Interval range
                        && (left.isPresent() && !isShort(range)
                                || !range.children().stream().allMatch(CheckerState::isFixed))
                ? counting(member, range, body, loop.keyword())
                : new Stmt.ForEach(member, members, unlessLeft(body));
    }

    private static boolean isShort(ValueSet.Interval range) {
        return range.first() instanceof Expr.Literal first
                && range.last() instanceof Expr.Literal last
                && last.value().asLong() - first.value().asLong() < SHORT_RANGE;
    }

    /** The bounds are evaluated once, and the last may be the greatest {@code int}. */
    private Stmt counting(Symbol.Local counter, ValueSet.Interval range, Stmt body, Word keyword) {
        OperatorChecker operators = new OperatorChecker(diagnostics);
        Symbol.Local last = local("last", Type.Basic.INT, keyword);
        Symbol.Local more = local("more", Type.Basic.BOOL, keyword);
        Stmt turn = new Stmt.Block(List.of(
                body,
                assign(more, operators.binary(BinaryOp.LESS, read(counter), read(last), range.span())),
                assign(counter, operators.binary(BinaryOp.ADD, read(counter), Numerals.of(1), range.span()))));
        return new Stmt.Block(List.of(
                new Stmt.Declare(counter),
                new Stmt.Declare(last),
                new Stmt.Declare(more),
                assign(counter, range.first()),
                assign(last, range.last()),
                assign(more, operators.binary(BinaryOp.LESS_EQUAL, read(counter), read(last), range.span())),
                repeated(read(more), turn, keyword)));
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
            return new Stmt.Visit(variable, Diagnostics.needed(cells), site, unlessLeft(body));
        });
    }

    /** The first and last members, if they are sure to be visited. A {@code return} or a {@code break} may come first. */
    private List<Expr> certainEnds(ValueSet set) {
        List<Expr> members = set.children();
        Expr first = members.get(0);
        Expr last = members.get(members.size() - 1);
        boolean certain = set instanceof ValueSet.Listed
                || set instanceof ValueSet.Interval
                        && first instanceof Expr.Literal low
                        && last instanceof Expr.Literal high
                        && low.value().asLong() <= high.value().asLong();
        return certain && !inFunction && left.isEmpty() ? List.of(first, last) : List.of();
    }

    private Stmt guarded(Statement.Loop loop) {
        if (loop.guard().isEmpty()) {
            return bodies.scoped(loop.body());
        }
        return bodies.check(new Statement.If(loop.guard().get(), loop.body(), new Statement.Block(List.of())));
    }

    private static Symbol.Local local(String name, Type type, Word place) {
        return new Symbol.Local(name, type, OptionalInt.empty(), place.span());
    }

    private static Expr read(Symbol.Local local) {
        return new Expr.LocalValue(local, Optional.empty());
    }

    private static Stmt assign(Symbol.Local local, Expr value) {
        return new Stmt.Assign(local, Optional.empty(), value);
    }
}
