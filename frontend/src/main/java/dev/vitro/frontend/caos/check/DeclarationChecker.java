package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Colour;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.syntax.Declarator;
import dev.vitro.frontend.caos.syntax.Item;
import dev.vitro.frontend.caos.syntax.Word;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;

/** Checks enums, constants, parameters, functions and {@code let}s, and makes their names known. */
final class DeclarationChecker {
    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final Scope scope;
    private final ExpressionChecker expressions;
    private final List<Symbol.Parameter> parameters = new ArrayList<>();
    private final List<Symbol.Dataset> datasets = new ArrayList<>();

    DeclarationChecker(CheckerState state, ExpressionChecker expressions) {
        this.state = state;
        this.expressions = expressions;
        diagnostics = state.diagnostics();
        scope = state.scope();
    }

    List<Symbol.Parameter> parameters() {
        return List.copyOf(parameters);
    }

    List<Symbol.Dataset> datasets() {
        return List.copyOf(datasets);
    }

    void enumeration(Item.Enumeration written) {
        List<Word> values = written.values().stream().map(Item.Coloured::name).toList();
        Map<Integer, Colour> colours = new HashMap<>();
        for (int i = 0; i < values.size(); i++) {
            Optional<Word> colour = written.values().get(i).colour();
            if (colour.isPresent()) {
                colours.put(i, AppearanceChecker.colour(diagnostics, colour.get()));
            }
        }
        Type.Enumeration type = new Type.Enumeration(
                written.name().text(), values.stream().map(Word::text).toList(), Map.copyOf(colours));
        scope.declare(written.name(), new Meaning.EnumType(type));
        for (int i = 0; i < values.size(); i++) {
            scope.declare(
                    values.get(i),
                    new Meaning.Fixed("a value of " + written.name(), new Expr.Literal(type, new Value.Int(i))));
        }
    }

    void constant(Declarator declarator) {
        Word name = declarator.name();
        scope.declare(name, () -> {
            Type type = scope.type(declarator.type());
            if (declarator.values().isEmpty()) {
                throw diagnostics.error(name.span(), "the constant " + name + " needs a value");
            }
            List<Integer> shape = expressions.shapes().shape(declarator);
            List<Expr> values = diagnostics.each(
                    declarator.values(), value -> expressions.fixed(CodeKind.CONSTANT, value, type, name.toString()));
            if (declarator.array()) {
                return new Meaning.Table(new Symbol.Table(name.text(), type, shape, values, name.span()));
            }
            Expr value = values.get(0);
            if (!(value instanceof Expr.Literal)) {
                // As a function, a constant over parameters is shared by its uses and not copied into each.
                value = new Expr.RoutineCall(
                        new Symbol.Routine(name.text(), type, List.of(), new Stmt.Return(value), name.span()),
                        List.of());
            }
            return new Meaning.Fixed("a constant", value);
        });
    }

    void parameter(Item.Parameter written) {
        Word name = written.name();
        scope.declare(name, () -> {
            Type type = scope.storedType(written.type(), "a parameter");
            Expr value = expressions.fixed(CodeKind.CONSTANT, written.value(), type, name.toString());
            if (new Reads().add(value).needFile()) {
                throw diagnostics.error(
                        written.value().span(),
                        "a parameter's default cannot depend on a table from a file",
                        "use a `const`");
            }
            Symbol.Parameter parameter =
                    new Symbol.Parameter(name.text(), type, written.description(), value, name.span());
            parameters.add(parameter);
            return new Meaning.Fixed("a parameter", new Expr.ParameterValue(parameter));
        });
    }

    void dataset(Item.Dataset written) {
        Word name = written.name();
        scope.declare(name, () -> {
            Type type = scope.storedType(written.type(), "a table from a file");
            List<Integer> lengths = expressions.shapes().ofDataset(name, written.dimensions());
            boolean open = written.dimensions().get(0).isEmpty();
            Symbol.Dataset dataset = new Symbol.Dataset(
                    name.text(),
                    type,
                    open ? OptionalInt.empty() : OptionalInt.of(lengths.get(0)),
                    lengths.subList(1, lengths.size()),
                    written.description(),
                    name.span());
            datasets.add(dataset);
            return new Meaning.Dataset(dataset);
        });
    }

    void routine(Item.Routine written, CodeKind kind) {
        Word name = written.name();
        scope.declare(
                name,
                () -> scope.inBlock(() -> {
                    Type type = scope.type(written.type());
                    Optional<List<Symbol.Local>> arguments =
                            diagnostics.attempt(() -> diagnostics.each(written.arguments(), this::argument));
                    Stmt body = new BodyChecker(state, expressions, Optional.of(type)).body(kind, written.body());
                    state.limit(body, name.toString(), name.span());
                    if (!BodyChecker.alwaysReturns(body)) {
                        throw diagnostics.error(
                                name.span(),
                                name + " can reach its end without a `return`",
                                "end every path with `return VALUE;`");
                    }
                    return new Meaning.Routine(
                            new Symbol.Routine(name.text(), type, Diagnostics.needed(arguments), body, name.span()));
                }));
    }

    private Symbol.Local argument(Item.Argument argument) {
        Word name = argument.name();
        Optional<Symbol.Local> local = diagnostics.attempt(
                () -> new Symbol.Local(name.text(), scope.type(argument.type()), OptionalInt.empty(), name.span()));
        scope.declare(name, () -> new Meaning.Variable("an argument", Diagnostics.needed(local), true));
        return Diagnostics.needed(local);
    }

    void let(Item.Let written) {
        Word name = written.name();
        scope.declare(name, () -> {
            Type type = scope.type(written.type());
            Expr definition =
                    state.within(CodeKind.LET, () -> expressions.check(written.value(), type, name.toString()));
            state.limit(definition, name.toString(), name.span());
            return new Meaning.Derived(new Symbol.Derived(name.text(), definition, name.span()));
        });
    }
}
