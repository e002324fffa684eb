package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Appearance;
import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Limits;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Precision;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.syntax.Declarator;
import dev.vitro.frontend.caos.syntax.Item;
import dev.vitro.frontend.caos.syntax.Statement;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Checked;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Source;
import dev.vitro.frontend.source.Suggestions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Checks a program's items in order, and assembles its model. */
public final class ProgramChecker {
    private static final int DEFAULT_TIMESTEPS = 100;

    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final Scope scope;
    private final ExpressionChecker expressions;
    private final DeclarationChecker declarations;
    private final ExternChecker externs;
    private final ObserverChecker observerChecker;
    private final GlobalChecker globals;
    private final List<Program.Axis> axes = new ArrayList<>();
    private final List<Symbol.Attribute> attributes = new ArrayList<>();
    private final List<Program.Init> inits = new ArrayList<>();
    private final List<Stmt> behaviours = new ArrayList<>();
    private final List<Observer> observers = new ArrayList<>();
    private List<Item.Axis> writtenAxes = List.of();
    private Optional<Expr> timesteps = Optional.empty();
    private Appearance appearance = new Appearance(false, Optional.empty());

    private ProgramChecker(Diagnostics diagnostics, List<Item> items, List<Source> linked, Precision precision) {
        this.diagnostics = diagnostics;
        scope = new Scope(diagnostics, precision, ProgramOutline.globalNames(items));
        state = new CheckerState(diagnostics, scope, ProgramOutline.rank(items));
        expressions = new ExpressionChecker(state);
        declarations = new DeclarationChecker(state, expressions);
        externs = new ExternChecker(state, linked);
        observerChecker = new ObserverChecker(state, expressions);
        globals = new GlobalChecker(state, expressions);
    }

    public static Checked<Program> check(Source source, List<Item> items, List<Source> linked, Precision precision) {
        Diagnostics diagnostics = new Diagnostics();
        ProgramOutline.checkOrder(source, items, diagnostics);
        ProgramChecker checker = new ProgramChecker(diagnostics, items, linked, precision);
        for (Item item : items) {
            try {
                checker.check(item);
            } catch (Diagnostics.Abandoned reported) {
                continue;
            }
        }
        checker.globals.refuseChangingBoundaries(checker.inits, checker.behaviours);
        diagnostics.throwIfErrors();
        return new Checked<>(checker.program(source, linked), diagnostics.warnings());
    }

    private Program program(Source source, List<Source> linked) {
        return new Program(
                source,
                declarations.parameters(),
                declarations.datasets(),
                globals.globals(),
                timesteps.orElse(Numerals.of(DEFAULT_TIMESTEPS)),
                List.copyOf(axes),
                List.copyOf(attributes),
                expressions.agents().kinds(),
                List.copyOf(inits),
                List.copyOf(behaviours),
                List.copyOf(observers),
                appearance,
                externs.linked(),
                scope.precision() == Precision.SINGLE
                        ? linked.stream().map(LinkedFile::inSinglePrecision).toList()
                        : List.copyOf(linked),
                scope.precision());
    }

    private void check(Item item) {
        if (item instanceof Item.Enumeration enumeration) {
            declarations.enumeration(enumeration);
        } else if (item instanceof Item.Constants constants) {
            constants.declarators().forEach(declarations::constant);
        } else if (item instanceof Item.Globals declared) {
            declared.declarators().forEach(globals::declare);
        } else if (item instanceof Item.GlobalSection section) {
            globalSection(section);
        } else if (item instanceof Item.Parameter parameter) {
            declarations.parameter(parameter);
        } else if (item instanceof Item.Dataset dataset) {
            declarations.dataset(dataset);
        } else if (item instanceof Item.Extern extern) {
            externs.declare(extern);
        } else if (item instanceof Item.Routine routine) {
            declarations.routine(routine, CodeKind.FUNCTION);
        } else if (item instanceof Item.Let let) {
            declarations.let(let);
        } else if (item instanceof Item.Length length) {
            length(length);
        } else if (item instanceof Item.Grid grid) {
            grid(grid);
        } else if (item instanceof Item.Cell cell) {
            attributes.addAll(declareAttributes(cell.keyword(), cell.attributes()));
        } else if (item instanceof Item.Agent agent) {
            agent(agent);
        } else if (item instanceof Item.Init init) {
            inits.add(init(init));
        } else if (item instanceof Item.Behaviour behaviour) {
            behaviours.add(behaviour(behaviour));
        } else if (item instanceof Item.Show show) {
            show(show);
        } else if (item instanceof Item.Observe observe) {
            observers.add(observerChecker.observe(observe));
        } else {
            observers.add(observerChecker.until((Item.Until) item));
        }
    }

    private Program.Init init(Item.Init init) {
        Optional<List<Program.Edge>> edges = diagnostics.attempt(() -> edges(init.edges()));
        Optional<Optional<Program.Pick>> pick =
                diagnostics.attempt(() -> init.pick().map(this::pick));
        Stmt body = section(CodeKind.INIT, init.keyword(), init.body());
        if (!init.edges().isEmpty() && body.contains(Stmt.WithAgents.class)) {
            throw diagnostics.error(
                    init.keyword().span(),
                    "no agent lives on a boundary cell, so this `init` cannot spawn or visit one",
                    "use a plain `init`, and test the coordinates");
        }
        return new Program.Init(Diagnostics.needed(edges), Diagnostics.needed(pick), body);
    }

    private Program.Pick pick(Item.Pick written) {
        Word keyword = written.keyword();
        Expr count = expressions.fixed(CodeKind.CONSTANT, written.count(), Type.Basic.INT, keyword.toString());
        Expr guard = written.guard()
                .map(test -> state.within(CodeKind.GUARD, () -> expressions.condition(test)))
                .orElse(OperatorChecker.TRUE);
        state.limit(guard, "this guard", keyword.span());
        return new Program.Pick(
                count,
                guard,
                state.within(CodeKind.INIT, () -> state.draw("`pick`", keyword.span())),
                written.count().span());
    }

    private void globalSection(Item.GlobalSection written) {
        if (written.stage() == Item.Stage.INITS) {
            inits.add(new Program.Init(List.of(), Optional.empty(), globals.section(written)));
        } else if (expressions.agents().kindNamed(written.global()).isPresent()) {
            // The word is not reserved, so a kind may have it as its name.
            behaviours.add(behaviour(new Item.Behaviour(
                    written.keyword(),
                    Stream.concat(Stream.of(written.global()), written.kind().stream())
                            .toList(),
                    written.body())));
        } else {
            behaviours.add(globals.section(written));
        }
    }

    private void length(Item.Length length) {
        if (timesteps.isPresent()) {
            throw diagnostics.error(length.keyword().span(), "`timesteps` is already set");
        }
        Expr value = expressions.fixed(CodeKind.CONSTANT, length.value(), Type.Basic.INT, "`timesteps`");
        if (value instanceof Expr.Literal literal && literal.value().asLong() < 0) {
            throw diagnostics.error(length.value().span(), "`timesteps` cannot be negative");
        }
        timesteps = Optional.of(value);
    }

    private void show(Item.Show show) {
        if (appearance.show().isPresent()) {
            throw diagnostics.error(
                    show.keyword().span(),
                    "there is already a `show`, on line "
                            + appearance.show().get().entry().span().line());
        }
        appearance = new Appearance(
                appearance.hexagonal(), Optional.of(new AppearanceChecker(state, expressions).show(show)));
    }

    private void grid(Item.Grid grid) {
        appearance = new Appearance(grid.hex().isPresent(), appearance.show());
        writtenAxes = grid.axes();
        for (Item.Axis axis : writtenAxes) {
            diagnostics.attempt(() -> axis(axis)).ifPresent(axes::add);
        }
        for (int index = 0; index < writtenAxes.size(); index++) {
            Item.Axis axis = writtenAxes.get(index);
            scope.declare(axis.name(), new Meaning.Axis(index));
            scope.declare(axis.lower(), direction(index, -1));
            scope.declare(axis.upper(), direction(index, 1));
        }
        if (appearance.hexagonal() && state.rank() != 2) {
            throw AppearanceChecker.hexNeedsTwoAxes(diagnostics, grid.hex().get());
        }
    }

    private Program.Axis axis(Item.Axis axis) {
        Expr first = Numerals.of(0);
        Expr extent = expressions.fixed(CodeKind.CONSTANT, axis.bound(), Type.Basic.INT, "an axis's size");
        if (axis.first().isPresent()) {
            OperatorChecker operators = new OperatorChecker(diagnostics);
            first = expressions.fixed(CodeKind.CONSTANT, axis.first().get(), Type.Basic.INT, "an axis's range");
            extent = operators.binary(
                    BinaryOp.ADD,
                    operators.binary(BinaryOp.SUBTRACT, extent, first, axis.span()),
                    Numerals.of(1),
                    axis.span());
        }
        Program.Axis checked =
                new Program.Axis(axis.name().text(), first, extent, boundary(axis.boundary()), axis.span());
        if (extent instanceof Expr.Literal literal) {
            checked.refusalOf(literal.value().asLong()).ifPresent(diagnostics::error);
        }
        return checked;
    }

    private Program.Boundary boundary(Word name) {
        List<String> known = List.of("static", "cyclic", "mirror");
        if (!known.contains(name.text())) {
            throw diagnostics.error(Suggestions.offer(
                    Diagnostic.error(name.span(), "a boundary is `static`, `cyclic` or `mirror`, not " + name),
                    name.text(),
                    known));
        }
        return Program.Boundary.valueOf(name.text().toUpperCase(Locale.ROOT));
    }

    private Meaning direction(int axis, int step) {
        List<Integer> offsets = new ArrayList<>(Collections.nCopies(state.rank(), 0));
        offsets.set(axis, step);
        return new Meaning.Fixed(
                "a direction", new Expr.Literal(Type.Basic.DIR, new Value.Direction(List.copyOf(offsets))));
    }

    private void agent(Item.Agent agent) {
        List<Symbol.Attribute> own = scope.inBlock(() -> declareAttributes(agent.keyword(), agent.attributes()));
        if (own.size() < agent.attributes().size()) {
            scope.declare(agent.name(), new Meaning.Invalid());
        } else {
            expressions
                    .agents()
                    .declare(
                            agent.name(),
                            agent.colour().map(colour -> AppearanceChecker.colour(diagnostics, colour)),
                            own);
        }
    }

    private List<Symbol.Attribute> declareAttributes(Word keyword, List<Declarator> declarators) {
        List<Symbol.Attribute> declared = new ArrayList<>();
        for (Declarator declarator : declarators) {
            Word name = declarator.name();
            scope.declare(name, () -> {
                if (!declarator.values().isEmpty()) {
                    throw diagnostics.error(
                            name.span(), "an attribute takes no value here", "assign it in an `init` section");
                }
                Symbol.Attribute attribute = new Symbol.Attribute(
                        name.text(),
                        scope.storedType(declarator.type(), "an attribute"),
                        expressions.shapes().length(declarator),
                        name.span());
                declared.add(attribute);
                return new Meaning.Variable("an attribute", attribute, true);
            });
        }
        if (declared.stream().mapToLong(Symbol.Attribute::elements).sum() > Limits.ARRAY_LENGTH) {
            diagnostics.error(
                    keyword.span(),
                    (keyword.text().equals("cell") ? "a cell" : "an agent") + " may store at most "
                            + Limits.ARRAY_LENGTH + " values");
        }
        return List.copyOf(declared);
    }

    private Stmt behaviour(Item.Behaviour written) {
        AgentChecker agents = expressions.agents();
        List<Word> words = written.words();
        // A kind may be called `sequential`.
        boolean isSequential = words.size() == 2
                || words.size() == 1
                        && words.get(0).text().equals("sequential")
                        && agents.kindNamed(words.get(0)).isEmpty();
        if (words.size() == 2 && !words.get(1).text().equals("sequential")) {
            throw diagnostics.error(
                    words.get(1).span(),
                    "only `sequential` may follow a behaviour's kind, not " + words.get(1),
                    "write `behaviour KIND sequential { ... }`");
        }
        Optional<Symbol.Kind> kind = words.stream()
                .limit(words.size() - (isSequential ? 1 : 0))
                .findFirst()
                .map(agents::kind);
        CodeKind code = isSequential ? CodeKind.SEQUENTIAL : CodeKind.BEHAVIOUR;
        Supplier<Stmt> check = () -> section(code, written.keyword(), written.body());
        if (words.isEmpty()) {
            return check.get();
        }
        int site =
                state.within(code, () -> state.draw("a claim", written.keyword().span()));
        Stmt body = kind.isPresent() ? agents.as(kind.get(), check) : check.get();
        return isSequential
                ? new Stmt.Sequential(kind, site, body, written.keyword().span())
                : new Stmt.OfAgents(kind.orElseThrow(), site, body);
    }

    private Stmt section(CodeKind kind, Word keyword, Statement.Block written) {
        Stmt body = new BodyChecker(state, expressions, Optional.empty()).body(kind, written);
        state.limit(body, "this " + keyword, keyword.span());
        return body;
    }

    private List<Program.Edge> edges(List<Word> names) {
        List<String> directions = new ArrayList<>();
        for (Item.Axis axis : writtenAxes) {
            directions.addAll(List.of(axis.lower().text(), axis.upper().text()));
        }
        Set<Integer> used = new HashSet<>();
        return diagnostics.each(names, name -> {
            int position = directions.indexOf(name.text());
            if (position < 0) {
                Diagnostic error = Diagnostic.error(name.span(), name + " is not a direction of the grid")
                        .withHelp("the directions are " + String.join(", ", directions));
                throw diagnostics.error(Suggestions.offer(error, name.text(), directions));
            }
            Item.Axis axis = writtenAxes.get(position / 2);
            if (boundary(axis.boundary()) != Program.Boundary.STATIC) {
                throw diagnostics.error(
                        name.span(),
                        "the axis " + axis.name() + " is "
                                + (axis.boundary().text().equals("mirror") ? "a mirror" : "cyclic")
                                + ", so it has no boundary cells",
                        "make the axis `static`, or remove this `init`");
            }
            if (!used.add(position / 2)) {
                throw diagnostics.error(
                        name.span(),
                        "this selector names the axis " + axis.name() + " twice",
                        "one direction covers all the cells beyond its edge; give each edge its own `init`");
            }
            return new Program.Edge(position / 2, position % 2 == 1);
        });
    }
}
