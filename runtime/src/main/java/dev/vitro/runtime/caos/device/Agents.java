package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.kernels.caos.graph.AgentUpdate;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Flow;
import dev.vitro.kernels.caos.graph.Op;
import dev.vitro.kernels.caos.graph.Section;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Population;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.cluster.Communicator;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A run's agents on the devices: it runs their sections, and refreshes a bin only when something is about to read it. */
final class Agents {
    private final Plan plan;
    private final Program program;
    private final Blocks blocks;
    private final List<BlockAgents> own;
    private final Migration migration;
    private final boolean isSplit;

    private final Map<Section, AgentPass> passes = new IdentityHashMap<>();
    private final Map<AgentPass, Optional<Bin>> marking = new IdentityHashMap<>();
    private final Map<Flow, List<Bin>> binsRead = new IdentityHashMap<>();

    /** How deep each kind's ghosts lie along each axis, if it has any. */
    private final Map<Symbol.Kind, int[]> reaches = new HashMap<>();

    /** What is up to date. Every rank must agree, so it follows from the program and not from what agents did. */
    private final Set<Bin> fresh = new HashSet<>();

    private final Set<Symbol.Kind> haunted = new HashSet<>();
    private long nextIdentity;

    Agents(Plan plan, Blocks blocks) {
        this.plan = plan;
        this.blocks = blocks;
        Dataflow dataflow = plan.dataflow();
        program = dataflow.setup().program();
        isSplit = plan.partition().count() > 1;

        own = blocks.own().stream().map(block -> new BlockAgents(plan, block)).toList();
        migration = new Migration(plan, blocks, own);
        AgentKernels.behaviours(plan).forEach(pass -> passes.put(pass.section(), pass));
        for (Symbol.Kind kind : isSplit ? program.kinds() : List.<Symbol.Kind>of()) {
            int[] reach = IntStream.range(0, program.rank())
                    .map(axis -> Math.max(
                            dataflow.reach(new Bin(kind, false), axis), dataflow.reach(new Bin(kind, true), axis)))
                    .toArray();
            if (Arrays.stream(reach).sum() > 0) {
                reaches.put(kind, reach);
            }
        }
    }

    /** Each block takes its own. */
    void load(Population population) {
        nextIdentity = population.nextIdentity();
        population.agents().forEach((kind, given) -> {
            AgentRecords agents = AgentKernels.isStoredInOrder(plan, kind) ? given.sorted() : given;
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

    /** Collective: refreshes the bins that a flow reads. */
    void prepare(Flow flow, Moment moment) {
        for (Bin bin : binsRead.computeIfAbsent(flow, this::binsOf)) {
            if (reaches.containsKey(bin.kind()) && haunted.add(bin.kind())) {
                migration.haunt(bin.kind(), reaches.get(bin.kind()), moment);
            }
            if (fresh.add(bin)) {
                own.forEach(block ->
                        block.bins().fill(bin, !bin.lists() || plan.binning().countsByLists(bin.kind()), moment));
            }
        }
    }

    /** Collective: runs a behaviour if it meets agents, and otherwise only prepares for it. */
    void step(Section section, Moment moment) {
        if (section.meetsAgents()) {
            run(passes.get(section), moment);
        } else {
            prepare(section.flow(), moment);
        }
    }

    /** Collective. */
    void run(AgentPass pass, Moment moment) {
        prepare(pass.section().flow(), moment);
        Optional<Bin> marked = marking.computeIfAbsent(pass, same -> AgentKernels.markedBy(plan, pass));
        List<int[]> children = new ArrayList<>();
        own.forEach(block -> children.add(block.run(pass, marked, nextIdentity, moment)));
        for (int born = 0; born < pass.born().size(); born++) {
            Symbol.Kind kind = pass.born().get(born);
            nextIdentity += isSplit ? migration.name(kind, nextIdentity) : children.get(0)[born];
            outdate(kind);
        }
        if (pass.section().conduct().isEmpty()) {
            return;
        }
        AgentUpdate conduct = pass.section().conduct().get();
        Symbol.Kind kind = conduct.kind();
        if (conduct.mayDie() || conduct.mayMove() || reaches.containsKey(kind)) {
            outdate(kind);
        }
        marked.ifPresent(fresh::add);
        if (conduct.mayMove() && isSplit) {
            migration.migrate(kind, moment);
        }
        // Claimants have moved on trial, so rivals meet in one block.
        if (conduct.mayClaim()) {
            own.forEach(block -> block.bins().award(pass, kind, moment));
            if (isSplit) {
                migration.migrate(kind, moment);
            }
        }
    }

    /** Launches an observer's reductions in one of this rank's blocks, and gives the number of its groups. */
    int measure(int block, String kernel, Symbol.Kind kind, Moment moment) {
        return own.get(block).measure(kernel, kind, moment);
    }

    /** Collective: on rank 0 the records of all the agents, and on the others none. */
    AgentRecords list(Observer.Roster roster, Moment moment) {
        List<Dataflow.Listing> listings = plan.dataflow().listings();
        int number = listings.stream()
                .takeWhile(listing -> listing.roster() != roster)
                .toList()
                .size();
        prepare(listings.get(number).flow(), moment);
        AgentRecords mine = new AgentRecords(program.rank(), roster.entries().size());
        own.forEach(block -> block.list(AgentKernels.listing(number), roster.kind(), mine, moment));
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
    byte[] marks(Region region, Moment moment) {
        byte[] marks = new byte[region.width() * region.height()];
        for (Symbol.Kind kind : program.kinds()) {
            own.forEach(block -> block.mark(kind, region, marks, moment));
        }
        return marks;
    }

    /** The agents of this rank's blocks. */
    Population population() {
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

    private void outdate(Symbol.Kind kind) {
        fresh.removeIf(bin -> bin.kind() == kind);
        haunted.remove(kind);
    }

    private List<Bin> binsOf(Flow flow) {
        Set<Integer> fields = flow.loads().stream().map(Op.Load::field).collect(Collectors.toSet());
        return plan.binning().bins().stream()
                .filter(bin -> fields.contains(bin.field(program)))
                .map(bin -> plan.binning().countsByLists(bin.kind()) ? new Bin(bin.kind(), true) : bin)
                .toList();
    }
}
