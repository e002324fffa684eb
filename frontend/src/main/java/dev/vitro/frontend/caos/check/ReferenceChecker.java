package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.syntax.Expression;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Span;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/** Checks uses of names, with their indices and selectors. */
final class ReferenceChecker {
    /** An index is tried with each combination of first and last members of at most this many enclosing loops. */
    private static final int MOST_LOOPS_TRIED = 4;

    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final ExpressionChecker expressions;

    /** Where the present init first reads each attribute. */
    private final Map<Symbol.Attribute, Span> initReads = new IdentityHashMap<>();

    /** Something that is assigned. */
    record Target(Symbol.Variable variable, Optional<Expr.Index> index) {}

    ReferenceChecker(CheckerState state, ExpressionChecker expressions) {
        this.state = state;
        this.expressions = expressions;
        diagnostics = state.diagnostics();
    }

    Map<Symbol.Attribute, Span> initReads() {
        return initReads;
    }

    Expr read(Expression.Reference reference) {
        Word name = reference.name();
        Meaning meaning = state.scope().value(name);
        if (reference.member().isPresent() || meaning instanceof Meaning.Agent) {
            return expressions.agents().member(reference, meaning);
        }
        if (meaning instanceof Meaning.Variable variable) {
            if (variable.symbol() instanceof Symbol.Local local) {
                if (state.codeKind() == CodeKind.OBSERVED) {
                    throw diagnostics.error(
                            name.span(),
                            "a reduction cannot read " + name + ", " + meaning.kind(),
                            GlobalChecker.SECOND_SECTION);
                }
                state.require(CodeKind.Capability.LOCALS, name + ", " + meaning.kind() + ",", name.span());
                refuseSubscriptsFrom(local.length().isPresent() ? 1 : 0, reference, meaning);
                return new Expr.LocalValue(local, index(reference, local.length()));
            }
            state.require(CodeKind.Capability.CELL, "the attribute " + name, name.span());
            Symbol.Attribute attribute = (Symbol.Attribute) variable.symbol();
            if (expressions.agents().owns(attribute)) {
                return new Expr.AgentValue(
                        expressions.agents().self().orElseThrow(),
                        attribute,
                        element(attribute, reference).index());
            }
            Optional<Expr.Index> index = index(reference, attribute.length());
            noteInitRead(attribute, name);
            return new Expr.AttributeValue(attribute, index, selector(reference, index.isPresent() ? 1 : 0));
        }
        if (meaning instanceof Meaning.Global global) {
            state.require(CodeKind.Capability.GLOBALS, "the global " + name, name.span());
            return new Expr.GlobalValue(global.symbol(), element(global, reference));
        }
        if (meaning instanceof Meaning.Derived derived) {
            return derived(derived.symbol(), reference);
        }
        if (meaning instanceof Meaning.Table table) {
            return tableElement(
                    table.symbol(), indices(reference, table.symbol().shape(), meaning));
        }
        if (meaning instanceof Meaning.Dataset table) {
            Symbol.Dataset dataset = table.symbol();
            return new Expr.DatasetValue(
                    dataset, indices(reference, dataset.shape(dataset.rows().orElse(Limits.DATASET_VALUES)), meaning));
        }
        refuseSubscriptsFrom(0, reference, meaning);
        if (meaning instanceof Meaning.Fixed fixed) {
            return fixed.value();
        }
        if (meaning instanceof Meaning.Time time) {
            state.require(CodeKind.Capability.TIME, name.toString(), name.span());
            return time.value();
        }
        if (meaning instanceof Meaning.Axis axis) {
            state.require(CodeKind.Capability.CELL, "the coordinate " + name, name.span());
            return new Expr.Coordinate(axis.index());
        }
        throw diagnostics.error(name.span(), name + " is " + meaning.kind() + ", not a value");
    }

    Target target(Expression.Reference reference) {
        Word name = reference.name();
        Meaning meaning = state.scope().value(name);
        if (meaning instanceof Meaning.Global global) {
            if (state.codeKind() != CodeKind.GLOBAL) {
                throw diagnostics.error(
                        name.span(),
                        "only a global section can assign the global " + name,
                        "add `behaviour global { " + name.text() + " = sum(...); }` with a reduction over the cells");
            }
            return new Target(global.symbol(), element(global, reference));
        }
        if (!(meaning instanceof Meaning.Variable variable && variable.assignable())) {
            throw diagnostics.error(name.span(), "cannot assign to " + name + ", which is " + meaning.kind());
        }
        int indices = variable.symbol().length().isPresent() ? 1 : 0;
        if (variable.symbol() instanceof Symbol.Attribute) {
            state.require(CodeKind.Capability.CELL, "the attribute " + name, name.span());
        }
        if (variable.symbol() instanceof Symbol.Attribute attribute
                && expressions.agents().self().isPresent()) {
            return element(attribute, reference);
        }
        refuseSubscriptsFrom(indices, reference, meaning);
        return new Target(variable.symbol(), index(reference, variable.symbol().length()));
    }

    /** An agent's attribute, which takes an index if it is an array, and never a selector. */
    Target element(Symbol.Attribute attribute, Expression.Reference reference) {
        int indices = attribute.length().isPresent() ? 1 : 0;
        if (reference.subscripts().size() > indices) {
            throw diagnostics.error(
                    reference.subscripts().get(indices).span(),
                    "`" + attribute.name() + "` is an agent's attribute, and takes no selector",
                    "visit the agents there with `foreach (KIND a in [DIRECTION])`");
        }
        return new Target(attribute, index(reference, attribute.length()));
    }

    private Optional<Expr.Index> element(Meaning.Global global, Expression.Reference reference) {
        refuseSubscriptsFrom(global.symbol().length().isPresent() ? 1 : 0, reference, global);
        return index(reference, global.symbol().length());
    }

    private static Expr tableElement(Symbol.Table table, List<Expr.Index> indices) {
        int position = 0;
        for (int i = 0; i < indices.size(); i++) {
            if (!(indices.get(i).position() instanceof Expr.Literal at)) {
                return new Expr.TableValue(table, indices);
            }
            position = position * table.shape().get(i) + (int) at.value().asLong();
        }
        return table.elements().get(position) instanceof Expr.Literal element
                ? element
                : new Expr.TableValue(table, indices);
    }

    private List<Expr.Index> indices(Expression.Reference reference, List<Integer> shape, Meaning meaning) {
        refuseSubscriptsFrom(shape.size(), reference, meaning);
        if (shape.size() > 1 && reference.subscripts().size() < shape.size()) {
            throw diagnostics.error(reference.span(), reference.name() + " needs " + shape.size() + " indices");
        }
        return IntStream.range(0, shape.size())
                .mapToObj(i -> index(reference, i, shape.get(i)))
                .toList();
    }

    private Expr derived(Symbol.Derived derived, Expression.Reference reference) {
        Word name = reference.name();
        state.require(CodeKind.Capability.CELL, name + ", a `let`,", name.span());
        if (!state.codeKind().allows(CodeKind.Capability.NEIGHBOURS)) {
            Reads reads = new Reads().add(derived.definition());
            boolean far = reads.all(Expr.DerivedValue.class).stream()
                    .anyMatch(read -> read.direction().isPresent());
            for (Expr.AttributeValue read : reads.all(Expr.AttributeValue.class)) {
                far |= read.direction().isPresent();
                noteInitRead(read.attribute(), name);
            }
            if (far) {
                state.require(CodeKind.Capability.NEIGHBOURS, name + ", which reads a neighbour,", name.span());
            }
        }
        return new Expr.DerivedValue(derived, selector(reference, 0));
    }

    private void noteInitRead(Symbol.Attribute attribute, Word name) {
        if (state.codeKind() == CodeKind.INIT) {
            initReads.putIfAbsent(attribute, name.span());
        }
    }

    private Optional<Expr> selector(Expression.Reference reference, int position) {
        List<Expression> subscripts = reference.subscripts();
        if (subscripts.size() > position + 1) {
            throw diagnostics.error(
                    subscripts.get(position + 1).span(),
                    reference.name() + " takes one selector",
                    "join directions with `^`, as in `[a^b]`");
        }
        if (subscripts.size() == position || subscripts.get(position) instanceof Expression.Here) {
            return Optional.empty();
        }
        Expr direction = expressions.check(subscripts.get(position), Type.Basic.DIR, "a selector");
        state.require(CodeKind.Capability.NEIGHBOURS, "a neighbour's " + reference.name(), reference.span());
        requireWithinReach(direction, subscripts.get(position).span());
        return Optional.of(direction);
    }

    void requireWithinReach(Expr direction, Span span) {
        if (direction instanceof Expr.Literal literal && !((Value.Direction) literal.value()).isWithinReach()) {
            throw diagnostics.error(span, "this direction reaches further than " + Limits.REACH + " cells");
        }
    }

    private void refuseSubscriptsFrom(int position, Expression.Reference reference, Meaning meaning) {
        if (reference.subscripts().size() > position) {
            throw diagnostics.error(
                    reference.subscripts().get(position).span(),
                    reference.name() + " is " + meaning.kind() + ", and takes "
                            + (position == 0
                                    ? "no index or selector"
                                    : position == 1 ? "just one index" : "just " + position + " indices"),
                    "only attributes and `let`s can be read at a neighbour");
        }
    }

    private Optional<Expr.Index> index(Expression.Reference reference, OptionalInt length) {
        return length.isEmpty() ? Optional.empty() : Optional.of(index(reference, 0, length.getAsInt()));
    }

    private Expr.Index index(Expression.Reference reference, int subscript, int length) {
        Word name = reference.member().orElse(reference.name());
        String help = "write `" + name.text() + "[i]` for an element";
        if (reference.subscripts().isEmpty()) {
            throw diagnostics.error(name.span(), name + " is an array, and needs an index", help);
        }
        Expression syntax = reference.subscripts().get(subscript);
        Expr value = expressions.check(syntax);
        if (value.type() == Type.Basic.DIR) {
            throw diagnostics.error(
                    syntax.span(),
                    name + " is an array, so its index comes first",
                    help + ", and any selector after that");
        }
        Expr position = new Conversions(diagnostics).implicit(value, Type.Basic.INT, syntax.span(), "an index");
        for (long certain : certainValues(position)) {
            if (certain < 0 || certain >= length) {
                throw diagnostics.error(
                        syntax.span(),
                        "the index " + certain + " is outside " + name,
                        "its indices run from 0 to " + (length - 1));
            }
        }
        return new Expr.Index(position, syntax.span());
    }

    /** Some values that the index is sure to take, whenever the code around it runs. */
    private List<Long> certainValues(Expr position) {
        List<Symbol.Local> variables = List.copyOf(state.certainLoops().keySet());
        int tried = variables.size() > MOST_LOOPS_TRIED ? 0 : variables.size();
        List<Long> values = new ArrayList<>();
        for (int corner = 0; corner < 1 << tried; corner++) {
            Map<Symbol.Local, Expr> members = new IdentityHashMap<>();
            for (int loop = 0; loop < tried; loop++) {
                members.put(
                        variables.get(loop),
                        state.certainLoops().get(variables.get(loop)).get(corner >> loop & 1));
            }
            valueWith(members, position).ifPresent(value -> values.add(value.asLong()));
        }
        return values;
    }

    private static Optional<Value> valueWith(Map<Symbol.Local, Expr> members, Expr expression) {
        if (expression instanceof Expr.Binary binary && !binary.op().divides()) {
            Optional<Value> left = valueWith(members, binary.left());
            Optional<Value> right = valueWith(members, binary.right());
            return left.isPresent() && right.isPresent()
                    ? Optional.of(binary.op().apply(binary.left().type(), left.get(), right.get()))
                    : Optional.empty();
        }
        Expr known = expression instanceof Expr.LocalValue read ? members.get(read.local()) : expression;
        return known instanceof Expr.Literal literal ? Optional.of(literal.value()) : Optional.empty();
    }
}
