package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.AgentStream;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Population;
import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.Region;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** All the agents, each kind's in order of identity, and those that the present section has spawned. */
final class AgentStore {
    private final Program program;
    private final GridShape grid;
    private final Map<Symbol.Kind, List<AgentState>> living = new HashMap<>();
    private final Map<Symbol.Kind, List<AgentState>> spawned = new HashMap<>();

    /** By the number of their cell, made when first asked for. */
    private final Map<Symbol.Kind, Map<Integer, List<AgentState>>> bins = new HashMap<>();

    private long nextIdentity;

    /** In a sequential section: the agents that have been removed, and the children that stand on their cells already. */
    private final Set<AgentState> removed = new HashSet<>();

    private final Map<AgentState, Birth> births = new HashMap<>();

    /** A child's place in the order in which children are numbered. */
    private record Birth(int kind, long parent, int serial) {
        static final Comparator<Birth> ORDER = Comparator.comparingInt(Birth::kind)
                .thenComparingLong(Birth::parent)
                .thenComparingInt(Birth::serial);
    }

    /** The lots by which claims are settled; the lowest wins. */
    interface Lots {
        long of(long drawer, int round);
    }

    AgentStore(Program program, GridShape grid, Population initial) {
        this.program = program;
        this.grid = grid;
        nextIdentity = initial.nextIdentity();
        for (Symbol.Kind kind : program.kinds()) {
            living.put(kind, new ArrayList<>());
            spawned.put(kind, new ArrayList<>());
        }
        initial.agents().forEach((kind, given) -> {
            AgentRecords records = given.sorted();
            List<Field> fields = Field.of(kind.attributes());
            for (int i = 0; i < records.size(); i++) {
                int agent = i;
                living.get(kind)
                        .add(new AgentState(
                                records.identity(agent),
                                IntStream.range(0, program.rank())
                                        .map(axis -> records.position(agent, axis))
                                        .toArray(),
                                IntStream.range(0, fields.size())
                                        .mapToObj(number -> records.value(
                                                agent,
                                                number,
                                                fields.get(number).type()))
                                        .toArray(Value[]::new)));
            }
        });
    }

    List<AgentState> of(Symbol.Kind kind) {
        return living.get(kind);
    }

    Optional<AgentState> find(Symbol.Kind kind, long identity) {
        int index = Collections.binarySearch(of(kind), new AgentState(identity, null, null), this::compare);
        return index < 0 ? Optional.empty() : Optional.of(of(kind).get(index));
    }

    List<AgentState> at(Symbol.Kind kind, int[] position) {
        return binsOf(kind).getOrDefault(grid.number(position), List.of());
    }

    /** The cells that hold an agent of a kind. */
    int occupiedCells(Symbol.Kind kind) {
        return binsOf(kind).size();
    }

    /** The numbers of the others, ascending. */
    IntStream emptyCells(Symbol.Kind kind) {
        return IntStream.range(0, grid.cells()).filter(cell -> !binsOf(kind).containsKey(cell));
    }

    private Map<Integer, List<AgentState>> binsOf(Symbol.Kind kind) {
        return bins.computeIfAbsent(
                kind, same -> of(kind).stream().collect(Collectors.groupingBy(agent -> grid.number(agent.position()))));
    }

    /** Orders agents by their identities, and children by those that they are going to get. */
    int compare(AgentState a, AgentState b) {
        return a.identity() < 0 && b.identity() < 0
                ? Birth.ORDER.compare(births.get(a), births.get(b))
                : Long.compareUnsigned(a.identity(), b.identity());
    }

    boolean isAlive(AgentState agent) {
        return !removed.contains(agent);
    }

    /** Removes an agent at once. */
    void remove(Symbol.Kind kind, AgentState agent) {
        if (removed.add(agent)) {
            leave(kind, agent);
        }
    }

    /** Moves an agent at once. */
    void move(Symbol.Kind kind, AgentState agent, int[] target) {
        leave(kind, agent);
        System.arraycopy(target, 0, agent.position(), 0, target.length);
        enter(kind, agent);
    }

    /** Ends a turn: the children of this agent's identity, or this cell's number, appear on their cell. */
    void admitSpawned(long parent) {
        for (Symbol.Kind kind : program.kinds()) {
            for (AgentState child : spawned.get(kind)) {
                births.put(child, new Birth(kind.number(), parent, births.size()));
                enter(kind, child);
            }
            spawned.get(kind).clear();
        }
    }

    /** Ends a sequential section. Only the children that have outlived it get identities. */
    void endTurns() {
        program.kinds().forEach(kind -> of(kind).removeAll(removed));
        births.keySet().stream()
                .filter(this::isAlive)
                .sorted(this::compare)
                .forEach(child ->
                        spawned.get(program.kinds().get(births.get(child).kind)).add(child));
        births.clear();
        removed.clear();
        addSpawned();
    }

    private void leave(Symbol.Kind kind, AgentState agent) {
        List<AgentState> here = at(kind, agent.position());
        here.remove(agent);
        if (here.isEmpty()) {
            binsOf(kind).remove(grid.number(agent.position()));
        }
    }

    private void enter(Symbol.Kind kind, AgentState agent) {
        List<AgentState> here = binsOf(kind).computeIfAbsent(grid.number(agent.position()), cell -> new ArrayList<>());
        here.add(~Collections.binarySearch(here, agent, this::compare), agent);
    }

    void spawn(Symbol.Kind kind, int[] position, Value[] values) {
        spawned.get(kind).add(new AgentState(-1, position.clone(), values));
    }

    /** Carries out what the agents of a kind have decided. */
    void apply(Symbol.Kind kind, List<AgentDecision> decisions, Lots lots) {
        Comparator<AgentDecision> byLot = Comparator.comparingLong(decision -> lots.of(decision.agent.identity(), 0));
        Map<Integer, AgentDecision> winners = new HashMap<>();
        for (AgentDecision decision : decisions) {
            if (decision.claims && !decision.dies && at(kind, decision.position).isEmpty()) {
                winners.merge(grid.number(decision.position), decision, BinaryOperator.minBy(byLot));
            }
        }
        List<AgentDecision> wanderers =
                decisions.stream().filter(each -> each.claimsAny && !each.dies).toList();
        if (!wanderers.isEmpty()) {
            int[] free =
                    emptyCells(kind).filter(cell -> !winners.containsKey(cell)).toArray();
            for (int i = 0; i < wanderers.size(); i++) {
                long drawn =
                        AgentStream.shuffled(i, Math.max(wanderers.size(), free.length), drawer -> lots.of(drawer, 1));
                if (drawn < free.length) {
                    wanderers.get(i).position = grid.position(free[(int) drawn]);
                }
            }
        }
        List<AgentState> survivors = new ArrayList<>();
        for (AgentDecision decision : decisions) {
            int target = grid.number(decision.position);
            boolean moves = target >= 0 && (!decision.claims || winners.get(target) == decision);
            if (!decision.dies) {
                survivors.add(new AgentState(
                        decision.agent.identity(),
                        moves ? decision.position : decision.agent.position(),
                        decision.values));
            }
        }
        living.put(kind, survivors);
        bins.remove(kind);
    }

    /** Ends a section: its children get their identities, by kind and then in the order of their spawning. */
    void addSpawned() {
        for (Symbol.Kind kind : program.kinds()) {
            for (AgentState child : spawned.get(kind)) {
                of(kind).add(new AgentState(nextIdentity++, child.position(), child.values()));
                bins.remove(kind);
            }
            spawned.get(kind).clear();
        }
    }

    /** The agents of a kind, each with values of these types. */
    AgentRecords records(Symbol.Kind kind, List<Type> types, BiFunction<AgentState, Integer, Value> value) {
        AgentRecords records = new AgentRecords(program.rank(), types.size());
        for (AgentState agent : of(kind)) {
            int number = records.add();
            records.setIdentity(number, agent.identity());
            for (int axis = 0; axis < program.rank(); axis++) {
                records.setPosition(number, axis, agent.position()[axis]);
            }
            for (int i = 0; i < types.size(); i++) {
                records.setValue(number, i, types.get(i), value.apply(agent, i));
            }
        }
        return records;
    }

    byte[] marks(Region region) {
        byte[] marks = new byte[region.width() * region.height()];
        for (Symbol.Kind kind : program.kinds()) {
            of(kind).forEach(agent -> AgentMarks.put(
                    marks, region, axis -> axis < program.rank() ? agent.position()[axis] : 0, kind.number()));
        }
        return marks;
    }

    Population population() {
        Map<Symbol.Kind, AgentRecords> agents = new HashMap<>();
        for (Symbol.Kind kind : program.kinds()) {
            agents.put(
                    kind,
                    records(
                            kind,
                            Field.of(kind.attributes()).stream()
                                    .map(Field::type)
                                    .toList(),
                            (agent, i) -> agent.values()[i]));
        }
        return new Population(agents, nextIdentity);
    }
}
