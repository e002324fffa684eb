package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.ValueSet;
import dev.vitro.frontend.caos.syntax.Binding;
import dev.vitro.frontend.caos.syntax.Declarator;
import dev.vitro.frontend.caos.syntax.Statement;
import dev.vitro.frontend.caos.syntax.Term;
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

    private final Context context;
    private final Report report;
    private final Scope scope;
    private final TermChecker terms;
    private final Optional<Type> result;
    private final Set<Symbol.Variable> assigned = Collections.newSetFromMap(new IdentityHashMap<>());
    private boolean incomplete;

    /** The result is a function's type, and empty elsewhere. */
    BodyChecker(Context context, TermChecker terms, Optional<Type> result) {
        this.context = context;
        this.terms = terms;
        this.result = result;
        report = context.report();
        scope = context.scope();
    }

    /** Checks the whole body, and is abandoned at the end if any statement was. */
    Stmt body(Place place, Statement.Block body) {
        Stmt checked = context.within(place, () -> scoped(body));
        Map<Symbol.Attribute, Span> reads = terms.references().initReads();
        reads.forEach((attribute, span) -> {
            if (assigned.contains(attribute)) {
                report.error(
                        span,
                        "this `init` assigns `" + attribute.name() + "`, so it cannot also read it",
                        "compute the value in a local, and assign that to `" + attribute.name() + "`");
            }
        });
        reads.clear();
        if (incomplete) {
            throw new Report.Abandoned();
        }
        return checked;
    }

    /** A statement whose locals end with it. */
    Stmt scoped(Statement statement) {
        int mark = scope.open();
        List<Stmt> checked = new ArrayList<>();
        for (Statement each : statement instanceof Statement.Block block ? block.statements() : List.of(statement)) {
            try {
                add(each, checked);
            } catch (Report.Abandoned reported) {
                incomplete = true;
            }
        }
        scope.close(mark);
        return checked.size() == 1 ? checked.get(0) : new Stmt.Block(List.copyOf(checked));
    }

    private void add(Statement statement, List<Stmt> into) {
        if (statement instanceof Statement.Locals locals) {
            report.each(locals.declarators(), declarator -> into.addAll(declare(declarator, locals.constant())));
        } else {
            into.add(check(statement));
        }
    }

    private Stmt check(Statement statement) {
        if (statement instanceof Statement.Assign assign) {
            Stmt.Assign checked =
                    terms.assignment(assign, () -> terms.references().target(assign.target()));
            assigned.add(checked.target());
            return checked;
        } else if (statement instanceof Statement.If branch) {
            Optional<Expr> condition = report.attempt(() -> terms.condition(branch.condition()));
            List<Stmt> bodies = context.alternatives(List.of(branch.then(), branch.otherwise()), this::scoped);
            return new Stmt.If(Report.needed(condition), bodies.get(0), bodies.get(1));
        } else if (statement instanceof Statement.With with) {
            Optional<Expr> probability = report.attempt(() -> probability(with.probability()));
            int site = context.draw("`with`", with.keyword().span());
            List<Stmt> bodies = context.alternatives(List.of(with.then(), with.otherwise()), this::scoped);
            return new Stmt.With(Report.needed(probability), site, bodies.get(0), bodies.get(1));
        } else if (statement instanceof Statement.Switch choice) {
            return new SwitchChecker(context, terms, this).check(choice);
        } else if (statement instanceof Statement.Unbraced second) {
            throw report.error(
                    second.span(),
                    "a case takes one statement, and this is a second",
                    "put the case's statements between `{` and `}`");
        } else if (statement instanceof Statement.Loop loop) {
            Optional<Symbol.Kind> kind = terms.agents().kindNamed(loop.binding().type());
            return kind.isPresent() ? visit(loop, kind.get()) : loop(loop);
        } else if (statement instanceof Statement.Move move) {
            return terms.agents().move(move);
        } else if (statement instanceof Statement.Die die) {
            return terms.agents().die(die);
        } else if (statement instanceof Statement.Spawn spawn) {
            return terms.agents().spawn(spawn);
        } else if (statement instanceof Statement.Return exit) {
            if (result.isEmpty()) {
                throw report.error(
                        exit.span(),
                        "`return` belongs in a function",
                        "to skip the rest of a section, put it in an `if`");
            }
            return new Stmt.Return(terms.check(exit.value(), result.get(), "this function's result"));
        }
        return scoped(statement);
    }

    private List<Stmt> declare(Declarator declarator, boolean constant) {
        Word name = declarator.name();
        Optional<Symbol.Local> declared = report.attempt(() ->
                new Symbol.Local(name.text(), scope.type(declarator.type()), terms.length(declarator), name.span()));
        Optional<List<Expr>> values = report.attempt(() -> report.each(
                declarator.values(),
                value -> terms.check(value, Report.needed(declared).type(), name.toString())));
        scope.declare(
                name,
                () -> new Meaning.Variable(
                        constant ? "a `const` local" : "a local", Report.needed(declared), !constant));
        Symbol.Local local = Report.needed(declared);
        List<Stmt> statements = new ArrayList<>(List.of(new Stmt.Declare(local)));
        for (Expr value : Report.needed(values)) {
            Optional<Expr.Index> index = declarator.array()
                    ? Optional.of(new Expr.Index(Numerals.of(statements.size() - 1), name.span()))
                    : Optional.empty();
            statements.add(new Stmt.Assign(local, index, value));
        }
        return statements;
    }

    private Expr probability(Term term) {
        Expr value = terms.check(term);
        Expr probability = value.type().isReal()
                ? value
                : new Conversions(report)
                        .implicit(value, scope.precision().of(Type.Basic.DOUBLE), term.span(), "`with`");
        if (term instanceof Term.Numeral && ((Expr.Literal) probability).value().asDouble() > 1) {
            report.warn(term.span(), "this probability is above 1, so the statement always runs", "write 0.3 for 30%");
        }
        return probability;
    }

    private Stmt loop(Statement.Loop loop) {
        Binding binding = loop.binding();
        Word name = binding.name();
        Optional<Symbol.Local> variable = report.attempt(
                () -> new Symbol.Local(name.text(), scope.type(binding.type()), OptionalInt.empty(), name.span()));
        int site = loop.one() ? context.draw("`forone`", loop.keyword().span()) : 0;
        Supplier<ValueSet> members =
                () -> terms.set(binding, Report.needed(variable).type());
        Optional<ValueSet> set = report.attempt(() -> loop.one() ? context.perhaps(members) : members.get());
        int mark = scope.open();
        scope.declare(name, () -> new Meaning.Variable("a loop's variable", Report.needed(variable), false));
        try {
            List<Expr> ends = loop.one() || set.isEmpty() ? List.of() : certainEnds(set.get());
            Stmt body = ends.isEmpty()
                    ? context.perhaps(() -> guarded(loop))
                    : context.visiting(variable.get(), ends, () -> guarded(loop));
            return loop.one()
                    ? new Stmt.ForOne(Report.needed(variable), Report.needed(set), site, body)
                    : new Stmt.ForEach(Report.needed(variable), Report.needed(set), body);
        } finally {
            scope.close(mark);
        }
    }

    private Stmt visit(Statement.Loop loop, Symbol.Kind kind) {
        Optional<ValueSet> cells = report.attempt(() -> terms.agents().cells(loop));
        OptionalInt site = loop.one()
                ? OptionalInt.of(context.draw("`forone`", loop.keyword().span()))
                : OptionalInt.empty();
        Word name = loop.binding().name();
        Symbol.Agent variable = new Symbol.Agent(name.text(), kind, name.span());
        int mark = scope.open();
        scope.declare(name, new Meaning.Agent(variable));
        try {
            Stmt body = context.perhaps(() -> guarded(loop));
            return new Stmt.Visit(variable, Report.needed(cells), site, body);
        } finally {
            scope.close(mark);
        }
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
