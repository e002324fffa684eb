package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.syntax.Term;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Span;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Checks uses of names, with their indices and selectors. */
final class References {
    /** An index is tried on every corner of at most this many enclosing loops. */
    private static final int MOST_LOOPS_TRIED = 4;

    private final Context context;
    private final Report report;
    private final TermChecker terms;

    /** Where the present init first reads each attribute. */
    private final Map<Symbol.Attribute, Span> initReads = new IdentityHashMap<>();

    /** Something that is assigned. */
    record Target(Symbol.Variable variable, Optional<Expr.Index> index) {}

    References(Context context, TermChecker terms) {
        this.context = context;
        this.terms = terms;
        report = context.report();
    }

    Map<Symbol.Attribute, Span> initReads() {
        return initReads;
    }

    Expr read(Term.Reference reference) {
        Word name = reference.name();
        Meaning meaning = context.scope().value(name);
        if (reference.member().isPresent() || meaning instanceof Meaning.Agent) {
            return terms.agents().member(reference, meaning);
        }
        if (meaning instanceof Meaning.Variable variable) {
            if (variable.symbol() instanceof Symbol.Local local) {
                context.require(Place.Power.LOCALS, name + ", " + meaning.kind() + ",", name.span());
                refuseSubscriptsFrom(local.length().isPresent() ? 1 : 0, reference, meaning);
                return new Expr.LocalValue(local, index(reference, local.length()));
            }
            context.require(Place.Power.CELL, "the attribute " + name, name.span());
            Symbol.Attribute attribute = (Symbol.Attribute) variable.symbol();
            if (terms.agents().owns(attribute)) {
                return new Expr.AgentValue(
                        terms.agents().self().orElseThrow(),
                        attribute,
                        element(attribute, reference).index());
            }
            Optional<Expr.Index> index = index(reference, attribute.length());
            noteInitRead(attribute, name);
            return new Expr.AttributeValue(attribute, index, selector(reference, index.isPresent() ? 1 : 0));
        }
        if (meaning instanceof Meaning.Derived derived) {
            return derived(derived.symbol(), reference);
        }
        if (meaning instanceof Meaning.Table table) {
            refuseSubscriptsFrom(1, reference, meaning);
            List<Expr> elements = table.symbol().elements();
            Expr.Index index = index(reference, OptionalInt.of(elements.size())).orElseThrow();
            return index.position() instanceof Expr.Literal at
                            && elements.get((int) at.value().asLong()) instanceof Expr.Literal element
                    ? element
                    : new Expr.TableValue(table.symbol(), index);
        }
        refuseSubscriptsFrom(0, reference, meaning);
        if (meaning instanceof Meaning.Fixed fixed) {
            return fixed.value();
        }
        if (meaning instanceof Meaning.Time time) {
            context.require(Place.Power.TIME, name.toString(), name.span());
            return time.value();
        }
        if (meaning instanceof Meaning.Axis axis) {
            context.require(Place.Power.CELL, "the coordinate " + name, name.span());
            return new Expr.Coordinate(axis.index());
        }
        throw report.error(name.span(), name + " is " + meaning.kind() + ", not a value");
    }

    Target target(Term.Reference reference) {
        Word name = reference.name();
        Meaning meaning = context.scope().value(name);
        if (reference.member().isPresent()) {
            throw report.error(
                    reference.span(),
                    "an attribute after a dot can only be read",
                    "an agent assigns its own attributes, by their bare names, in `behaviour KIND`");
        }
        if (!(meaning instanceof Meaning.Variable variable && variable.assignable())) {
            throw report.error(name.span(), "cannot assign to " + name + ", which is " + meaning.kind());
        }
        int indices = variable.symbol().length().isPresent() ? 1 : 0;
        if (variable.symbol() instanceof Symbol.Attribute attribute
                && terms.agents().self().isPresent()) {
            if (!terms.agents().owns(attribute)) {
                throw report.error(
                        name.span(),
                        "an agent cannot assign " + name + ", which is its cell's",
                        "let a cell's behaviour look at its agents, with `count(KIND)` or `foreach (KIND a in [.])`");
            }
            return element(attribute, reference);
        }
        if (variable.symbol() instanceof Symbol.Attribute) {
            context.require(Place.Power.CELL, "the attribute " + name, name.span());
            if (reference.subscripts().size() > indices) {
                throw report.error(
                        reference.span(),
                        "a cell can assign only its own attributes",
                        "let each cell read its neighbours and decide for itself");
            }
        }
        refuseSubscriptsFrom(indices, reference, meaning);
        return new Target(variable.symbol(), index(reference, variable.symbol().length()));
    }

    /** An agent's attribute, which takes an index if it is an array, and never a selector. */
    Target element(Symbol.Attribute attribute, Term.Reference reference) {
        int indices = attribute.length().isPresent() ? 1 : 0;
        if (reference.subscripts().size() > indices) {
            throw report.error(
                    reference.subscripts().get(indices).span(),
                    "`" + attribute.name() + "` is an agent's attribute, and takes no selector",
                    "visit the agents there with `foreach (KIND a in [DIRECTION])`");
        }
        return new Target(attribute, index(reference, attribute.length()));
    }

    private Expr derived(Symbol.Derived derived, Term.Reference reference) {
        Word name = reference.name();
        context.require(Place.Power.CELL, name + ", a `let`,", name.span());
        if (context.place() == Place.INIT) {
            Reads reads = new Reads().add(derived.definition());
            boolean far = reads.all(Expr.DerivedValue.class).stream()
                    .anyMatch(read -> read.direction().isPresent());
            for (Expr.AttributeValue read : reads.all(Expr.AttributeValue.class)) {
                far |= read.direction().isPresent();
                noteInitRead(read.attribute(), name);
            }
            if (far) {
                context.require(Place.Power.NEIGHBOURS, name + ", which reads a neighbour,", name.span());
            }
        }
        return new Expr.DerivedValue(derived, selector(reference, 0));
    }

    private void noteInitRead(Symbol.Attribute attribute, Word name) {
        if (context.place() == Place.INIT) {
            initReads.putIfAbsent(attribute, name.span());
        }
    }

    private Optional<Expr> selector(Term.Reference reference, int position) {
        List<Term> subscripts = reference.subscripts();
        if (subscripts.size() > position + 1) {
            throw report.error(
                    subscripts.get(position + 1).span(),
                    reference.name() + " takes one selector",
                    "join directions with `^`, as in `[a^b]`");
        }
        if (subscripts.size() == position || subscripts.get(position) instanceof Term.Here) {
            return Optional.empty();
        }
        Expr direction = terms.check(subscripts.get(position), Type.Basic.DIR, "a selector");
        context.require(Place.Power.NEIGHBOURS, "a neighbour's " + reference.name(), reference.span());
        return Optional.of(direction);
    }

    private void refuseSubscriptsFrom(int position, Term.Reference reference, Meaning meaning) {
        if (reference.subscripts().size() > position) {
            throw report.error(
                    reference.subscripts().get(position).span(),
                    reference.name() + " is " + meaning.kind() + ", and takes "
                            + (position == 0 ? "no index or selector" : "just one index"),
                    "only attributes and `let`s can be read at a neighbour");
        }
    }

    private Optional<Expr.Index> index(Term.Reference reference, OptionalInt length) {
        if (length.isEmpty()) {
            return Optional.empty();
        }
        Word name = reference.member().orElse(reference.name());
        String help = "write `" + name.text() + "[i]` for an element";
        if (reference.subscripts().isEmpty()) {
            throw report.error(name.span(), name + " is an array, and needs an index", help);
        }
        Term term = reference.subscripts().get(0);
        Expr value = terms.check(term);
        if (value.type() == Type.Basic.DIR) {
            throw report.error(
                    term.span(),
                    name + " is an array, so its index comes first",
                    help + ", and any selector after that");
        }
        Expr position = new Conversions(report).implicit(value, Type.Basic.INT, term.span(), "an index");
        for (long certain : certainValues(position)) {
            if (certain < 0 || certain >= length.getAsInt()) {
                throw report.error(
                        term.span(),
                        "the index " + certain + " is outside " + name,
                        "its indices run from 0 to " + (length.getAsInt() - 1));
            }
        }
        return Optional.of(new Expr.Index(position, term.span()));
    }

    /** Some values that the index is sure to take, whenever the code around it runs. */
    private List<Long> certainValues(Expr position) {
        List<Symbol.Local> variables = List.copyOf(context.certainLoops().keySet());
        int tried = variables.size() > MOST_LOOPS_TRIED ? 0 : variables.size();
        List<Long> values = new ArrayList<>();
        for (int corner = 0; corner < 1 << tried; corner++) {
            Map<Symbol.Local, Expr> members = new IdentityHashMap<>();
            for (int loop = 0; loop < tried; loop++) {
                members.put(
                        variables.get(loop),
                        context.certainLoops().get(variables.get(loop)).get(corner >> loop & 1));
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
