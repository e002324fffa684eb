package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Lowers statements by running them on nodes: calls inline, and both sides of a branch meet in selects. */
final class Statements implements Stmt.Visitor {
    final SymbolicState state;
    final Loops loops;
    final Expressions expressions;
    final AgentStatements agents;

    /** In a global section, the results of its reductions. */
    List<Node> totals = List.of();

    private final Setup setup;

    /** Such a section runs twice, first to count births and deaths, and both runs must agree even after a fault. */
    private boolean changesPopulation;

    /** Code that meets agents is that of each agent of a kind or, without one, a cell's. */
    Statements(Graph graph, Setup setup, CellInputs cell, boolean meetsAgents, Optional<Symbol.Kind> self) {
        this(graph, setup, cell, meetsAgents, self, false);
    }

    /** For a {@link Turn}. */
    Statements(Graph graph, Setup setup, CellInputs cell, Optional<Symbol.Kind> self) {
        this(graph, setup, cell, true, self, true);
    }

    private Statements(
            Graph graph,
            Setup setup,
            CellInputs cell,
            boolean meetsAgents,
            Optional<Symbol.Kind> self,
            boolean isTurn) {
        this.setup = setup;
        Draws draws = meetsAgents ? new Draws.Salted(graph, graph.integer(0)) : new Draws.OfCells(graph);
        state = new SymbolicState(graph, setup.program(), draws, this::unassigned);
        loops = new Loops(state);
        Optional<LiveState> live = isTurn ? Optional.of(new LiveState(setup.program(), cell, state)) : Optional.empty();
        CellInputs inputs = live.isPresent() ? live.get() : cell;
        expressions = new Expressions(setup, inputs, this);
        agents = new AgentStatements(setup, inputs, this, self, live);
    }

    /** Runs a section where a condition holds, and gives the stored values of the fields that it assigns, by number. */
    SortedMap<Integer, Node> section(Node condition, Stmt body) {
        return section(condition, () -> state.graph.truth(true), body);
    }

    /** The same, where the cells that are not chosen keep their values. */
    SortedMap<Integer, Node> section(Node condition, Supplier<Node> chosen, Stmt body) {
        state.bindings = new Bindings();
        agents.startSection();
        changesPopulation = !(body instanceof Stmt.Sequential)
                && (body.contains(Stmt.Spawn.class) || body.contains(Stmt.Die.class));
        return state.given(condition, () -> {
            state.branch(chosen.get(), () -> body.accept(this), () -> {});
            SortedMap<Integer, Node> assigned = new TreeMap<>();
            for (Symbol.Variable variable : state.bindings.variables()) {
                for (int i = 0; variable instanceof Symbol.Attribute attribute && i < variable.elements(); i++) {
                    Node value = state.elements(variable).get(i).node();
                    if (value != unassigned(attribute, i)) {
                        assigned.put(agents.numberOf(attribute) + i, value);
                    }
                }
            }
            return assigned;
        });
    }

    private Node unassigned(Symbol.Attribute attribute, int element) {
        return agents.unassigned(agents.numberOf(attribute) + element);
    }

    Lowered call(Symbol.Routine routine, List<Lowered> arguments) {
        Bindings caller = state.bindings;
        Lowered result = state.given(state.graph.not(state.returned()), () -> {
            state.bindings = new Bindings();
            state.bind(SymbolicState.RETURNED, zero(Type.Basic.BOOL));
            if (routine.body().contains(Stmt.ForEach.class) || routine.body().contains(Stmt.While.class)) {
                // A rolled loop can only carry what has a value before it.
                state.bind(SymbolicState.RESULT, zero(routine.type()));
            }
            for (int i = 0; i < arguments.size(); i++) {
                state.bind(routine.arguments().get(i), arguments.get(i));
            }
            routine.body().accept(this);
            return result().orElseGet(() -> zero(routine.type()));
        });
        state.bindings = caller;
        return result;
    }

    @Override
    public void visit(Stmt.Return statement) {
        Lowered value = expressions.lower(statement.value());
        state.bind(SymbolicState.RESULT, state.choices.select(state.returned(), result().orElse(value), value));
        state.bind(SymbolicState.RETURNED, new Lowered.Scalar(state.graph.truth(true)));
    }

    private Optional<Lowered> result() {
        return Optional.ofNullable(state.bindings.get(SymbolicState.RESULT)).map(elements -> elements.get(0));
    }

    @Override
    public void visit(Stmt.Block block) {
        for (Stmt each : block.statements()) {
            each.accept(this);
        }
    }

    @Override
    public void visit(Stmt.Declare declare) {
        state.bind(declare.local(), zero(declare.local().type()));
    }

    @Override
    public void visit(Stmt.Assign assign) {
        assign(assign.target(), assign);
    }

    /** Makes the assignment to a variable that stands for its target. */
    void assign(Symbol.Variable target, Stmt.Assign assign) {
        Node index = expressions.index(assign.index(), target.elements());
        Lowered value = expressions.assigned(assign.value(), () -> loops.read(target, index));
        if (assign.target() instanceof Symbol.Attribute) {
            value = new Lowered.Scalar(state.graph.stored(value.node()));
        } else if (value instanceof Lowered.Scalar) {
            value.node().nameIfUnnamed(Optional.of(target.name()));
        }
        loops.write(target, index, value);
    }

    @Override
    public void visit(Stmt.If branch) {
        branch(expressions.scalar(branch.condition()), branch.then(), branch.otherwise());
    }

    @Override
    public void visit(Stmt.With with) {
        branch(
                state.draws.chance(state.place(with.site()), expressions.scalar(with.probability())),
                with.then(),
                with.otherwise());
    }

    private void branch(Node condition, Stmt then, Stmt otherwise) {
        state.branch(condition, () -> then.accept(this), () -> otherwise.accept(this));
    }

    @Override
    public void visit(Stmt.ForEach loop) {
        Expressions.Members members = expressions.evaluated(loop.variable().type(), loop.set());
        Consumer<Node> body = turn -> {
            state.bind(loop.variable(), members.at().apply(turn));
            loop.body().accept(this);
        };
        if (loop.populates()) {
            loops.populate(members.count(), loop.variable(), body);
        } else {
            loops.overSet(members.count(), loop.variable(), body);
        }
    }

    @Override
    public void visit(Stmt.While loop) {
        loops.repeat(
                () -> expressions.scalar(loop.condition()),
                () -> loop.body().accept(this),
                loop.span(),
                !changesPopulation);
    }

    @Override
    public void visit(Stmt.ForOne one) {
        expressions.pick(one.variable().type(), one.set(), one.site()).ifPresent(member -> {
            state.bind(one.variable(), member);
            one.body().accept(this);
        });
    }

    @Override
    public void visit(Stmt.OfAgents behaviour) {
        behaviour.body().accept(this);
    }

    @Override
    public void visit(Stmt.Sequential behaviour) {
        behaviour.body().accept(this);
    }

    @Override
    public void visit(Stmt.OfGlobals section) {
        section.body().accept(this);
    }

    @Override
    public void visit(Stmt.WithAgents statement) {
        statement.dispatch(agents);
    }

    private Lowered zero(Type type) {
        return state.choices.constant(type, Value.zero(type, setup.program().rank()));
    }
}
