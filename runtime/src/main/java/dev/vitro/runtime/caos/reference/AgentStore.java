package dev.vitro.runtime.caos.reference;

import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Population;
import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.Region;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.ToLongFunction;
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

    List<AgentState> at(Symbol.Kind kind, int[] position) {
        return bins.computeIfAbsent(
                        kind,
                        same -> of(kind).stream()
                                .collect(Collectors.groupingBy(agent -> grid.number(agent.position()))))
                .getOrDefault(grid.number(position), List.of());
    }

    void spawn(Symbol.Kind kind, int[] position, Value[] values) {
        spawned.get(kind).add(new AgentState(-1, position, values));
    }

    /** Carries out what the agents of a kind have decided. Of rival claims, the one of the lowest priority wins. */
    void apply(Symbol.Kind kind, List<AgentDecision> decisions, ToLongFunction<AgentState> priority) {
        Map<Integer, AgentDecision> winners = new HashMap<>();
        for (AgentDecision decision : decisions) {
            if (decision.claims && !decision.dies && at(kind, decision.position).isEmpty()) {
                winners.merge(
                        grid.number(decision.position),
                        decision,
                        (a, b) -> priority.applyAsLong(a.agent) < priority.applyAsLong(b.agent) ? a : b);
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
