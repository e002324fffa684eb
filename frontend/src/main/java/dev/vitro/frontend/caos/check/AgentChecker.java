package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Colour;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.ValueSet;
import dev.vitro.frontend.caos.syntax.Binding;
import dev.vitro.frontend.caos.syntax.Expression;
import dev.vitro.frontend.caos.syntax.Statement;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.Suggestions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Checks what is particular to agents: their kinds, their attributes, and the statements that act on them. */
final class AgentChecker {
    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final Scope scope;
    private final ExpressionChecker expressions;
    private final List<Symbol.Kind> kinds = new ArrayList<>();
    private Optional<Symbol.Agent> self = Optional.empty();

    AgentChecker(CheckerState state, ExpressionChecker expressions) {
        this.state = state;
        this.expressions = expressions;
        diagnostics = state.diagnostics();
        scope = state.scope();
    }

    List<Symbol.Kind> kinds() {
        return List.copyOf(kinds);
    }

    boolean areDeclared() {
        return !kinds.isEmpty();
    }

    /** The agent whose code is being checked. */
    Optional<Symbol.Agent> self() {
        return self;
    }

    boolean owns(Symbol.Attribute attribute) {
        return self.isPresent() && self.get().kind().attributes().contains(attribute);
    }

    void declare(Word name, Optional<Colour> colour, List<Symbol.Attribute> attributes) {
        Symbol.Kind kind = new Symbol.Kind(name.text(), kinds.size(), colour, attributes, name.span());
        kinds.add(kind);
        if (kinds.size() == Limits.KINDS + 1) {
            diagnostics.error(name.span(), "a program may have at most " + Limits.KINDS + " kinds of agent");
        }
        scope.declare(name, new Meaning.AgentKind(kind));
    }

    Optional<Symbol.Kind> kindNamed(Word name) {
        return scope.find(name).orElse(null) instanceof Meaning.AgentKind kind
                ? Optional.of(kind.symbol())
                : Optional.empty();
    }

    Symbol.Kind kind(Word name) {
        Optional<Meaning> meaning = scope.find(name);
        if (meaning.isEmpty()) {
            throw scope.unknown("kind of agent", name, scope.names(Meaning.AgentKind.class::isInstance));
        }
        return kindNamed(name)
                .orElseThrow(() -> diagnostics.error(
                        name.span(), name + " is " + meaning.get().kind() + ", not a kind of agent"));
    }

    /** Checks code that an agent runs, in which its attributes and {@code self} have their names. */
    <T> T as(Symbol.Kind kind, Supplier<T> check) {
        return scope.inBlock(() -> {
            self = Optional.of(kind.self());
            scope.declare(new Word("self", kind.span()), new Meaning.Agent(kind.self()));
            for (Symbol.Attribute attribute : kind.attributes()) {
                scope.declare(
                        new Word(attribute.name(), attribute.span()),
                        new Meaning.Variable("an attribute of `" + kind.name() + "`", attribute, true));
            }
            try {
                return check.get();
            } finally {
                self = Optional.empty();
            }
        });
    }

    /** {@code a.name}. */
    Expr member(Expression.Reference reference, Meaning meaning) {
        Word name = reference.name();
        if (!(meaning instanceof Meaning.Agent agent)) {
            throw diagnostics.error(
                    name.span(), name + " is " + meaning.kind() + ", and only an agent has attributes after a dot");
        }
        Word member = reference
                .member()
                .orElseThrow(() -> diagnostics.error(
                        name.span(),
                        name + " is an agent, not a value",
                        "read an attribute, as in `" + name.text() + ".NAME`, or compare it with another agent"));
        state.require(CodeKind.Capability.CELL, "the attribute " + member, reference.span());
        Symbol.Attribute attribute = attribute(agent.symbol().kind(), member);
        return new Expr.AgentValue(
                agent.symbol(),
                attribute,
                expressions.references().element(attribute, reference).index());
    }

    /** The order of two agents, if that is what is compared. */
    Optional<Expr> order(Expression.Infix infix) {
        boolean compares = List.of("==", "!=", "<", "<=", ">", ">=")
                .contains(infix.operator().text());
        Optional<Symbol.Agent> first = compares ? agent(infix.left()) : Optional.empty();
        Optional<Symbol.Agent> second = first.isPresent() ? agent(infix.right()) : Optional.empty();
        if (second.isEmpty()) {
            return Optional.empty();
        }
        state.require(CodeKind.Capability.CELL, "an agent", infix.span());
        return Optional.of(new Expr.Order(first.get(), second.get()));
    }

    Expr count(Expression.Call call) {
        Expression syntax = call.arguments().get(0);
        if (!(syntax instanceof Expression.Reference reference && isBare(reference))) {
            throw diagnostics.error(
                    syntax.span(),
                    "`count` takes a kind of agent",
                    "`cnt(TEST)` is the reduction that counts where a test holds");
        }
        Symbol.Kind kind = kind(reference.name());
        state.require(CodeKind.Capability.CELL, "`count`", call.span());
        return new Expr.Count(kind);
    }

    /** The cells whose agents a loop visits. */
    ValueSet cells(Statement.Loop loop) {
        Binding binding = loop.binding();
        Span span = binding.type().span();
        state.require(CodeKind.Capability.CELL, "a loop over agents", span);
        if (binding.members() instanceof Binding.Range range) {
            throw diagnostics.error(
                    range.span(),
                    "agents are visited on a set of directions",
                    "write `[.]` for those on this cell, or `moore(1)` for those around it");
        }
        if (!(binding.members() instanceof Binding.Listed listed
                && listed.members().stream().allMatch(Expression.Here.class::isInstance))) {
            state.require(CodeKind.Capability.NEIGHBOURS, "a neighbour's agents", span);
        }
        ValueSet cells = expressions.set(binding, Type.Basic.DIR);
        if (cells instanceof ValueSet.Listed listed) {
            listed.members().forEach(member -> expressions.references().requireWithinReach(member, span));
        }
        return cells;
    }

    Stmt move(Statement.Move move) {
        Word keyword = move.keyword();
        requireSelf(keyword);
        if (move.direction() instanceof Expression.Reference any
                && isBare(any)
                && any.name().text().equals("any")
                && scope.find(any.name()).isEmpty()) {
            if (!keyword.text().equals("claim")) {
                throw diagnostics.error(any.span(), "only `claim` takes `any`", "write `claim any;`");
            }
            return new Stmt.ClaimAny();
        }
        return new Stmt.Move(
                expressions.check(move.direction(), Type.Basic.DIR, keyword.toString()),
                keyword.text().equals("claim"));
    }

    Stmt die(Statement.Die die) {
        Optional<Symbol.Agent> other = die.agent().map(this::named).filter(agent -> !self.equals(Optional.of(agent)));
        if (other.isEmpty()) {
            requireSelf(die.keyword());
            return new Stmt.Die();
        }
        if (state.codeKind() != CodeKind.SEQUENTIAL) {
            throw diagnostics.error(
                    die.agent().get().span(),
                    "only a `sequential` behaviour can remove a visited agent",
                    "write `behaviour "
                            + self.map(agent -> agent.kind().name() + " ").orElse("")
                            + "sequential { ... }`, in which they act one at a time");
        }
        return new Stmt.Kill(other.get());
    }

    private Symbol.Agent named(Word name) {
        Meaning meaning = scope.value(name);
        if (!(meaning instanceof Meaning.Agent agent)) {
            throw diagnostics.error(
                    name.span(),
                    name + " is " + meaning.kind() + ", not a visited agent",
                    "visit one, as in `forone (KIND a in [.]) die a;`");
        }
        return agent.symbol();
    }

    Stmt spawn(Statement.Spawn spawn) {
        state.require(CodeKind.Capability.CELL, "`spawn`", spawn.keyword().span());
        Symbol.Kind kind = kind(spawn.kind());
        return new Stmt.Spawn(kind, diagnostics.each(spawn.assignments(), statement -> {
            if (!(statement instanceof Statement.Assign assign
                    && assign.target().member().isEmpty())) {
                throw diagnostics.error(
                        statement instanceof Statement.Assign other
                                ? other.span()
                                : spawn.keyword().span(),
                        "a `spawn` block holds only assignments, such as `ATTRIBUTE = VALUE;`",
                        "compute anything else in locals before it");
            }
            return expressions.assignment(
                    assign,
                    () -> expressions
                            .references()
                            .element(attribute(kind, assign.target().name()), assign.target()));
        }));
    }

    private void requireSelf(Word keyword) {
        if (self.isEmpty() || state.codeKind() == CodeKind.GLOBAL) {
            throw diagnostics.error(
                    keyword.span(), "only an agent can " + keyword, "put this in a `behaviour KIND { ... }`");
        }
    }

    private Optional<Symbol.Agent> agent(Expression syntax) {
        return syntax instanceof Expression.Reference reference
                        && isBare(reference)
                        && scope.find(reference.name()).orElse(null) instanceof Meaning.Agent agent
                ? Optional.of(agent.symbol())
                : Optional.empty();
    }

    private static boolean isBare(Expression.Reference reference) {
        return reference.member().isEmpty() && reference.subscripts().isEmpty();
    }

    private Symbol.Attribute attribute(Symbol.Kind kind, Word name) {
        List<String> names =
                kind.attributes().stream().map(Symbol.Attribute::name).toList();
        if (!names.contains(name.text())) {
            throw diagnostics.error(Suggestions.offer(
                    Diagnostic.error(name.span(), "`" + kind.name() + "` has no attribute " + name),
                    name.text(),
                    names));
        }
        return kind.attributes().get(names.indexOf(name.text()));
    }
}
