package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Step;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.Population;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.cluster.Communicator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** A run's agents on this rank's devices. The methods that take a step are collective. */
public final class DeviceAgents {
    private final Plan plan;
    private final Program program;
    private final GridBlocks blocks;
    private final List<BlockAgents> own = new ArrayList<>();
    private final Migration migration;

    /** Every rank must agree on what is current, so it follows from the steps made and not from what agents did. */
    private final Set<Bin> currentBins = new HashSet<>();

    private final Set<Symbol.Kind> currentGhosts = new HashSet<>();
    private long nextIdentity;

    public DeviceAgents(Plan plan, GridBlocks blocks) {
        this.plan = plan;
        this.blocks = blocks;
        program = plan.dataflow().setup().program();
        blocks.own().forEach(block -> own.add(new BlockAgents(plan, block)));
        migration = new Migration(plan, blocks, own);
    }

    /** Each block takes its own. */
    public void load(Population population) {
        nextIdentity = population.nextIdentity();
        population.agents().forEach((kind, given) -> {
            AgentRecords agents = plan.agents().isStoredInOrder(kind) ? given.sorted() : given;
            List<AgentRecords> shares =
                    own.stream().map(block -> block.table(kind).newRecords()).toList();
            for (int agent = 0; agent < agents.size(); agent++) {
                int number = migration.blockOf(agents, agent);
                if (blocks.rankOf(number) == blocks.ranks().rank()) {
                    shares.get(blocks.indexOf(number)).add(agents, agent);
                }
            }
            for (int i = 0; i < own.size(); i++) {
                own.get(i).table(kind).append(shares.get(i));
            }
        });
    }

    public void exchangeGhosts(Step.ExchangeGhosts step, LaunchState state) {
        if (currentGhosts.add(step.kind())) {
            migration.exchangeGhosts(step.kind(), step.depth(), state);
        }
    }

    public void fill(Step.FillBin step, LaunchState state) {
        Bin bin = step.bin();
        if (currentBins.add(bin)) {
            own.forEach(block ->
                    block.bins().fill(bin, !bin.lists() || plan.binning().countsByLists(bin.kind()), state));
        }
    }

    public void run(Step.RunAgents step, LaunchState state) {
        for (BlockAgents block : own) {
            int[] children = block.run(step, nextIdentity, state);
            // Those of several blocks are numbered by a step of their own.
            nextIdentity += plan.partition().count() == 1
                    ? Arrays.stream(children).asLongStream().sum()
                    : 0;
        }
        currentBins.removeIf(bin -> step.changed().contains(bin.kind()));
        currentGhosts.removeAll(step.changed());
        step.filled().ifPresent(currentBins::add);
    }

    public void numberChildren(Step.NumberChildren step) {
        nextIdentity += migration.numberChildren(step.kind(), nextIdentity);
    }

    public void migrate(Step.Migrate step, LaunchState state) {
        migration.migrate(step.kind(), state);
    }

    public void settleClaims(Step.SettleClaims step, LaunchState state) {
        own.forEach(block -> block.bins().settleClaims(step.pass(), step.kind(), state));
    }

    /** Collective. */
    public Engine.Census census() {
        long[] counts = new long[program.kinds().size()];
        for (Symbol.Kind kind : program.kinds()) {
            own.forEach(block -> counts[kind.number()] += block.table(kind).count());
        }
        long[] all = blocks.ranks().reduce(Communicator.Reduction.SUM, counts);
        return new Engine.Census(Arrays.stream(all).boxed().toList(), nextIdentity);
    }

    /** Launches an observer's reductions in one of this rank's blocks, and gives the number of its groups. */
    public int measure(int block, String kernel, Symbol.Kind kind, LaunchState state) {
        return own.get(block).measure(kernel, kind, state);
    }

    /** Collective: on rank 0 the records that a listing makes of all the agents, and on the others none. */
    public AgentRecords list(int number, LaunchState state) {
        Observer.Roster roster = plan.dataflow().listings().get(number).roster();
        AgentRecords mine = new AgentRecords(program.rank(), roster.entries().size());
        own.forEach(block -> block.list(AgentKernels.listing(number), roster.kind(), mine, state));
        Communicator ranks = blocks.ranks();
        if (ranks.size() == 1) {
            return mine.sorted();
        }
        AgentRecords all = new AgentRecords(program.rank(), roster.entries().size());
        ranks.allToAll(IntStream.range(0, ranks.size())
                        .mapToObj(peer -> mine.bytes(0, peer == 0 ? mine.size() : 0))
                        .toList())
                .forEach(all::addAll);
        return all.sorted();
    }

    /** The {@link AgentMarks} of this rank's blocks. */
    public byte[] marks(Region region, LaunchState state) {
        byte[] marks = new byte[region.width() * region.height()];
        for (Symbol.Kind kind : program.kinds()) {
            own.forEach(block -> block.mark(kind, region, marks, state));
        }
        return marks;
    }

    /** The agents of this rank's blocks. */
    public Population population() {
        Map<Symbol.Kind, AgentRecords> agents = new HashMap<>();
        for (Symbol.Kind kind : program.kinds()) {
            AgentRecords all = new AgentRecords(program.rank(), kind.values());
            for (BlockAgents block : own) {
                AgentRecords records = block.table(kind).readAll();
                for (int agent = 0; agent < records.size(); agent++) {
                    all.add(records, agent);
                }
            }
            agents.put(kind, all);
        }
        return new Population(agents, nextIdentity);
    }
}
