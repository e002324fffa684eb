package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.BinaryOp;
import dev.vitro.frontend.caos.model.Construct;
import dev.vitro.frontend.caos.model.Evaluator;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Fault;
import dev.vitro.frontend.caos.model.Reads;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.model.ValueSet;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs one section's code for one cell, or for one agent, at a time. */
final class CellInterpreter extends Evaluator implements Expr.CellVisitor<Value>, Stmt.AgentVisitor {
    /** Where the cells' values are kept. A double holds every value of every stored type exactly. */
    interface Storage {
        double old(int field, int[] position);

        /** What the field is going to hold, as far as the section has got. */
        double pending(int field, int[] position);

        void assign(int field, int[] position, double value);
    }

    private final Setup setup;
    private final GridShape grid;
    private final Storage storage;
    private final AgentStore agents;
    private final List<Value> globals;
    private final int timestep;
    private final RandomDraws draws;
    private final Map<ValueSet.Fixed, List<Value>> fixedSets = new IdentityHashMap<>();
    private final Map<Symbol.Agent, AgentState> namedAgents = new HashMap<>();

    /** The cell whose code, or whose agent's, is running; none in a global section. */
    private int[] home;

    /** Differs from the home while a {@code let} is evaluated at a neighbour. */
    private int[] here;

    private Optional<AgentDecision> decision = Optional.empty();
    private Value pending;

    /** The gifts so far, in order. */
    private final List<Gift> gifts = new ArrayList<>();

    /** An amount to add to a field of the cell with a number, or to a value of the agent with an identity. */
    record Gift(Optional<Symbol.Kind> kind, long owner, int number, Type type, Value amount) {
        Value addedTo(Value old) {
            return BinaryOp.ADD.apply(type, old, amount);
        }
    }

    CellInterpreter(
            Setup setup,
            GridShape grid,
            Storage storage,
            AgentStore agents,
            List<Value> globals,
            int timestep,
            RandomDraws draws) {
        this(setup, grid, storage, agents, globals, List.of(), timestep, draws);
    }

    /** For a global section, which has the results of its reductions, and assigns the globals in their list. */
    CellInterpreter(
            Setup setup,
            GridShape grid,
            Storage storage,
            AgentStore agents,
            List<Value> globals,
            List<Value> totals,
            int timestep,
            RandomDraws draws) {
        super(setup, timestep, totals, globals);
        this.globals = globals;
        this.setup = setup;
        this.grid = grid;
        this.storage = storage;
        this.agents = agents;
        this.timestep = timestep;
        this.draws = draws;
    }

    /** Runs the code that follows as this cell. */
    CellInterpreter at(int[] position) {
        home = position;
        here = position;
        draws.forCell(position);
        return this;
    }

    /** Runs the code that follows as the agent, and records in the decision what it does. */
    CellInterpreter as(AgentDecision agent) {
        at(agent.agent.position());
        draws.forAgent(agent.agent);
        namedAgents.put(agent.kind.self(), agent.agent);
        decision = Optional.of(agent);
        return this;
    }

    List<Gift> gifts() {
        return gifts;
    }

    static VitroException cannotRun(Symbol.Linked function) {
        return VitroException.refused(Diagnostic.error(
                        function.span(),
                        "`" + function.name() + "` is linked OpenCL, which the reference engine cannot run")
                .withHelp("run on an OpenCL device (see `vitro devices`), or write it as a CAOS function"));
    }

    @Override
    protected RuntimeException failure(Fault fault) {
        return home == null
                ? fault.at(timestep)
                : fault.at(setup, Arrays.stream(home).boxed().toList(), timestep);
    }

    @Override
    protected void assign(Symbol.Attribute attribute, int element, Expr value) {
        if (decision.isPresent()) {
            assign(decision.get().values, decision.get().kind.positionOf(attribute) + element, value);
        } else {
            int field = grid.field(attribute, element);
            pending = typed(attribute.type(), storage.pending(field, home));
            storage.assign(field, home, value(value).asDouble());
        }
    }

    @Override
    protected void assign(Symbol.Global global, int element, Value value) {
        globals.set(setup.program().positionOf(global) + element, value);
    }

    @Override
    protected void iterate(Stmt.ForEach loop, int turn) {
        if (loop.populates()) {
            draws.inSaltedTurn(turn, () -> loop.body().accept(this));
        } else {
            draws.inTurn(turn, () -> loop.body().accept(this));
        }
    }

    @Override
    protected void inTurn(int turn, Runnable body) {
        draws.inTurn(turn, body);
    }

    @Override
    protected List<Value> members(ValueSet set) {
        return set instanceof ValueSet.Fixed fixed
                ? fixedSets.computeIfAbsent(fixed, setup::members)
                : super.members(set);
    }

    @Override
    public Value visit(Expr.AtCell expression) {
        return expression.dispatch(this);
    }

    @Override
    public Value visit(Expr.Coordinate coordinate) {
        return new Value.Int(setup.firstCoordinates().get(coordinate.axis()) + here[coordinate.axis()]);
    }

    @Override
    public Value visit(Expr.AttributeValue read) {
        int field = numberOf(read);
        return typed(
                read.type(),
                storage.old(field, selected(read.direction(), read.attribute().span())));
    }

    @Override
    public Value visit(Expr.DerivedValue read) {
        int[] reader = here;
        here = selected(read.direction(), read.derived().span());
        Value value = value(read.derived().definition());
        here = reader;
        return value;
    }

    @Override
    public Value visit(Expr.AgentValue read) {
        return namedAgents.get(read.agent()).values()[numberOf(read)];
    }

    @Override
    public Value visit(Expr.Pending read) {
        return pending;
    }

    @Override
    public Value visit(Expr.Count count) {
        return new Value.Int(agents.at(count.kind(), here).size());
    }

    @Override
    public Value visit(Expr.Order order) {
        return new Value.Int(
                Integer.signum(agents.compare(namedAgents.get(order.first()), namedAgents.get(order.second()))));
    }

    @Override
    public Value visit(Expr.LinkedCall call) {
        throw cannotRun(call.function());
    }

    @Override
    public Value visit(Expr.Sample sample) {
        return new Value.Real(draws.sample(sample));
    }

    @Override
    public Value visit(Expr.Choose choose) {
        return picked(choose.set(), choose.site()).orElseThrow();
    }

    @Override
    public void visit(Stmt.With with) {
        (draws.chance(with.site(), value(with.probability()).asDouble()) ? with.then() : with.otherwise()).accept(this);
    }

    @Override
    public void visit(Stmt.ForOne one) {
        picked(one.set(), one.site()).ifPresent(member -> {
            bind(one.variable(), member);
            one.body().accept(this);
        });
    }

    @Override
    public void visit(Stmt.WithAgents statement) {
        statement.dispatch(this);
    }

    @Override
    public void visit(Stmt.Visit visit) {
        List<List<AgentState>> byCell = members(visit.cells()).stream()
                .map(direction ->
                        withinReach(direction, visit.cells(), visit.variable().span()))
                .map(direction -> List.copyOf(agents.at(visit.variable().kind(), grid.neighbour(home, direction))))
                .toList();
        if (visit.site().isPresent()) {
            List<AgentState> candidates = byCell.stream().flatMap(List::stream).toList();
            if (!candidates.isEmpty()) {
                namedAgents.put(
                        visit.variable(), candidates.get(draws.pick(visit.site().getAsInt(), candidates.size())));
                visit.body().accept(this);
            }
            return;
        }
        for (int cell = 0; cell < byCell.size(); cell++) {
            List<AgentState> visited = byCell.get(cell);
            draws.inTurn(cell, () -> {
                int turn = 0;
                for (AgentState agent : visited) {
                    if (agents.isAlive(agent)) {
                        namedAgents.put(visit.variable(), agent);
                        draws.inSaltedTurn(turn++, () -> visit.body().accept(this));
                    }
                }
            });
        }
    }

    @Override
    public void visit(Stmt.Move move) {
        decision.orElseThrow().position = grid.neighbour(home, (Value.Direction) value(move.direction()));
        decision.orElseThrow().claims = move.claims();
        decision.orElseThrow().claimsAny = false;
    }

    @Override
    public void visit(Stmt.ClaimAny claim) {
        decision.orElseThrow().position = home;
        decision.orElseThrow().claims = false;
        decision.orElseThrow().claimsAny = true;
    }

    @Override
    public void visit(Stmt.Kill kill) {
        agents.remove(kill.agent().kind(), namedAgents.get(kill.agent()));
    }

    @Override
    public void visit(Stmt.Put put) {
        int number = numberOf(put.target());
        if (put.target() instanceof Expr.AgentValue member) {
            namedAgents.get(member.agent()).values()[number] = value(put.value());
            return;
        }
        int[] cell = aimedAt((Expr.AttributeValue) put.target());
        double value = value(put.value()).asDouble();
        if (grid.number(cell) >= 0) {
            storage.assign(number, cell, value);
        }
    }

    @Override
    public void visit(Stmt.Give give) {
        int number = numberOf(give.target());
        Optional<Symbol.Agent> receiver =
                give.target() instanceof Expr.AgentValue member ? Optional.of(member.agent()) : Optional.empty();
        long owner = receiver.isPresent()
                ? namedAgents.get(receiver.get()).identity()
                : grid.number(aimedAt((Expr.AttributeValue) give.target()));
        Value amount = value(give.amount());
        if (owner >= 0) {
            gifts.add(new Gift(
                    receiver.map(Symbol.Agent::kind),
                    owner,
                    number,
                    give.target().type(),
                    amount));
        }
    }

    @Override
    public void visit(Stmt.Die die) {
        decision.orElseThrow().dies = true;
    }

    @Override
    public void visit(Stmt.Spawn spawn) {
        Value[] values = Field.of(spawn.kind().attributes()).stream()
                .map(field -> typed(field.type(), 0))
                .toArray(Value[]::new);
        for (Stmt.Assign assign : spawn.assignments()) {
            int first = spawn.kind().positionOf((Symbol.Attribute) assign.target());
            assign(values, first + element(assign.target(), assign.index()), assign.value());
        }
        agents.spawn(spawn.kind(), home, values);
    }

    private void assign(Value[] values, int position, Expr value) {
        pending = values[position];
        values[position] = value(value);
    }

    private Optional<Value> picked(ValueSet set, int site) {
        if (set instanceof ValueSet.Listed listed) {
            return Optional.of(
                    value(listed.members().get(draws.pick(site, listed.members().size()))));
        }
        List<Value> members = members(set);
        return members.isEmpty() ? Optional.empty() : Optional.of(members.get(draws.pick(site, members.size())));
    }

    /** The number of a cell's field, or of an agent's value. */
    private int numberOf(Expr.Stored stored) {
        int element = element(stored.attribute(), stored.index());
        return stored instanceof Expr.AgentValue member
                ? member.agent().kind().positionOf(member.attribute()) + element
                : grid.field(stored.attribute(), element);
    }

    private int[] selected(Optional<Expr> direction, Span span) {
        return direction.isEmpty() ? here : grid.seen(here, withinReach(value(direction.get()), direction.get(), span));
    }

    /** Unlike a read, a write is not reflected by a mirror. */
    private int[] aimedAt(Expr.AttributeValue target) {
        return target.direction()
                .map(direction -> grid.neighbour(
                        home,
                        withinReach(
                                value(direction), direction, target.attribute().span())))
                .orElse(home);
    }

    /** Fails at the {@code dir} in the code, or else at the span. */
    private Value.Direction withinReach(Value direction, Construct code, Span span) {
        if (((Value.Direction) direction).isWithinReach()) {
            return (Value.Direction) direction;
        }
        List<Expr.Displacement> made = new Reads().add(code).all(Expr.Displacement.class);
        throw failure(new Fault(
                Fault.Kind.BEYOND_REACH, made.isEmpty() ? span : made.get(0).span()));
    }

    static Value typed(Type type, double stored) {
        return type.isReal() ? new Value.Real(stored) : new Value.Int((long) stored);
    }
}
