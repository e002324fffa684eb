package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Stmt;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.AgentStream;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.RandomStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs code that meets agents, for a cell or for one of its agents. */
final class Actor extends Cell {
    private final Grid grid;
    private final Herds herds;
    private final int rank;
    private final int timestep;
    private final long key;
    private final Map<Symbol.Agent, Agent> named = new HashMap<>();
    private Optional<Fate> fate = Optional.empty();

    Actor(Setup setup, Grid grid, Cell.Storage storage, Herds herds, int timestep) {
        super(setup, grid, storage, timestep);
        this.grid = grid;
        this.herds = herds;
        this.timestep = timestep;
        rank = setup.program().rank();
        key = new RandomStream(setup.seed()).key();
    }

    /** Runs the code that follows as this agent. */
    Fate become(Symbol.Kind kind, Agent agent) {
        named.put(kind.self(), agent);
        fate = Optional.of(new Fate(kind, agent));
        return fate.get();
    }

    /** What the agent draws against rival claims. */
    long lot(int site, Agent agent) {
        return new AgentStream(key, agent.identity(), timestep, 0).bits(place(site));
    }

    @Override
    protected Value input(Expr expression) {
        if (expression instanceof Expr.AgentValue read) {
            return named.get(read.agent())
                    .values()[
                    read.agent().kind().positionOf(read.attribute()) + element(read.attribute(), read.index())];
        }
        if (expression instanceof Expr.Order order) {
            return new Value.Int(Long.compare(
                    named.get(order.first()).identity(),
                    named.get(order.second()).identity()));
        }
        if (expression instanceof Expr.Sample sample) {
            return new Value.Real(
                    sample.distribution() == Expr.Distribution.UNIFORM
                            ? (double) digits(sample.site()) / (1 << RandomStream.DIGITS)
                            : stream().normal(place(sample.site())));
        }
        return super.input(expression);
    }

    @Override
    protected void store(Symbol.Attribute attribute, int element, Value value) {
        if (fate.isPresent()) {
            fate.get().values[fate.get().kind.positionOf(attribute) + element] = value;
        } else {
            super.store(attribute, element, value);
        }
    }

    @Override
    protected boolean chance(int site, double probability) {
        return digits(site) < (int) (probability * (1 << RandomStream.DIGITS));
    }

    @Override
    protected int pick(int site, int count) {
        return (int) ((long) digits(site) * count >> RandomStream.DIGITS);
    }

    @Override
    protected void act(Stmt.WithAgents statement) {
        if (statement instanceof Stmt.Visit visit) {
            visit(visit);
        } else if (statement instanceof Stmt.Spawn spawn) {
            Value[] values = Field.of(spawn.kind().attributes()).stream()
                    .map(field -> Value.zero(field.type(), rank))
                    .toArray(Value[]::new);
            for (Stmt.Assign assign : spawn.assignments()) {
                int position = spawn.kind().positionOf((Symbol.Attribute) assign.target())
                        + element(assign.target(), assign.index());
                values[position] = value(assign.value());
            }
            herds.spawn(spawn.kind(), home(), values);
        } else if (statement instanceof Stmt.Move move) {
            fate.orElseThrow().position = grid.neighbour(home(), (Value.Direction) value(move.direction()));
            fate.orElseThrow().claims = move.claims();
        } else {
            fate.orElseThrow().dies = true;
        }
    }

    private void visit(Stmt.Visit visit) {
        List<List<Agent>> crowds = new ArrayList<>();
        for (Value direction : all(visit.cells())) {
            crowds.add(herds.at(visit.variable().kind(), grid.neighbour(home(), (Value.Direction) direction)));
        }
        if (visit.site().isPresent()) {
            List<Agent> candidates = crowds.stream().flatMap(List::stream).toList();
            if (!candidates.isEmpty()) {
                named.put(visit.variable(), candidates.get(pick(visit.site().getAsInt(), candidates.size())));
                run(visit.body());
            }
            return;
        }
        for (int cell = 0; cell < crowds.size(); cell++) {
            turns().add(cell);
            for (int turn = 0; turn < crowds.get(cell).size(); turn++) {
                named.put(visit.variable(), crowds.get(cell).get(turn));
                runRolled(turn, visit.body());
            }
            turns().remove(turns().size() - 1);
        }
    }

    private int digits(int site) {
        return stream().digits(place(site));
    }

    private AgentStream stream() {
        return new AgentStream(
                key, fate.isPresent() ? fate.get().agent.identity() : AgentStream.drawerAt(home()), timestep, salt());
    }
}
