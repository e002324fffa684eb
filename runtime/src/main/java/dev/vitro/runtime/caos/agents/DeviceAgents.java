package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.kernels.caos.emit.Census;
import dev.vitro.kernels.caos.graph.Bin;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Step;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.Population;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Chain;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A run's agents on this rank's devices. The methods that take a step are collective. */
public final class DeviceAgents {
    /**
     * A block's own agents of a kind, in a table whose columns lie as {@code AgentLayout} says. The census has their number, which
     * the host knows to be at {@code most} so many, and last saw as the {@code estimate}.
     */
    public record Rows(Buffer table, long room, int first, Buffer census, int capacity, int most, int estimate) {}

    private static final long MOST_SAVED_BESIDE_TURNS = 8 << 20;

    private final Plan plan;
    private final Program program;
    private final GridBlocks blocks;
    private final List<BlockAgents> own = new ArrayList<>();
    private final Migration migration;
    private final Optional<Chain> chain;

    /** Every rank must agree on what is current, so it follows from the steps made and not from what agents did. */
    private final Set<Bin> currentBins = new HashSet<>();

    private final Set<Symbol.Kind> currentGhosts = new HashSet<>();

    /** The kinds that behaviours spawn. */
    private final Set<Symbol.Kind> growing = new LinkedHashSet<>();

    /** Of several blocks. One block's kernels keep it in its census. */
    private long nextIdentity;

    public DeviceAgents(Plan plan, GridBlocks blocks) {
        this.plan = plan;
        this.blocks = blocks;
        program = plan.dataflow().setup().program();
        chain = Optional.of(blocks.own())
                .filter(any -> plan.agents().isChained())
                .map(one -> one.get(0).workspace().binary().chain(AgentKernels.chained(plan), plan.groups()));
        blocks.own().forEach(block -> own.add(new BlockAgents(plan, block)));
        migration = new Migration(plan, blocks, own);
        plan.agents().behaviours().forEach(pass -> growing.addAll(pass.born()));
        plan.dataflow().turns().forEach(turn -> growing.addAll(turn.born()));
    }

    /** Collective: each rank gives some of the agents, wherever they are. */
    public void load(Population population) {
        setNextIdentity(population.nextIdentity());
        for (Symbol.Kind kind : program.kinds()) {
            AgentRecords given =
                    population.agents().getOrDefault(kind, new AgentRecords(program.rank(), kind.values()));
            migration.deal(kind, plan.agents().isStoredInOrder(kind) ? given.sorted() : given);
        }
    }

    public void exchangeGhosts(Step.ExchangeGhosts step) {
        if (currentGhosts.add(step.kind())) {
            migration.exchangeGhosts(step.kind(), step.depth());
        }
    }

    public void fill(Step.FillBin step, LaunchState state) {
        Bin bin = step.bin();
        if (currentBins.add(bin)) {
            own.forEach(block ->
                    block.bins().fill(bin, !bin.lists() || plan.binning().countsByLists(bin.kind()), state));
        }
    }

    /** Unless the host {@code waits} for a section's births, it must ask later whether a table {@link #hasOverflowed}. */
    public void run(Step.RunAgents step, boolean waits, LaunchState state) {
        own.forEach(block -> block.run(step, waits, state));
        step.changed().forEach(this::outdate);
        step.filled().ifPresent(currentBins::add);
    }

    private void outdate(Symbol.Kind kind) {
        currentBins.removeIf(bin -> bin.kind() == kind);
        currentGhosts.remove(kind);
    }

    public void numberChildren(Step.NumberChildren step) {
        number(step.kind(), step.pass().isStaged());
    }

    private void number(Symbol.Kind kind, boolean areListed) {
        long cells = Box.whole(plan.shape().extents()).cells();
        for (BlockAgents block : own) {
            block.sorter()
                    .sortChildren(
                            kind, areListed, Math.max(cells, block.census().identityBound()));
        }
        if (plan.partition().count() > 1) {
            List<LongBuffer> parents =
                    own.stream().map(block -> block.sorter().keys(kind)).toList();
            long born = new IdentityOrder(blocks.ranks()).number(parents, nextIdentity);
            own.forEach(block -> block.sorter().identify(kind));
            setNextIdentity(nextIdentity + born);
        }
    }

    private long nextIdentity() {
        return plan.partition().count() > 1 ? nextIdentity : own.get(0).census().get(Census.NEXT_IDENTITY);
    }

    private void setNextIdentity(long identity) {
        nextIdentity = identity;
        own.forEach(block -> block.census().set(Census.NEXT_IDENTITY, identity));
    }

    /** Of one of this rank's blocks. If their number is to be {@code exact}, it may wait for the device. */
    public Rows rows(int block, Symbol.Kind kind, boolean exact) {
        AgentTable table = own.get(block).table(kind);
        int most = exact ? table.count() : table.most();
        return new Rows(
                table.buffer(),
                table.room(),
                table.first(),
                own.get(block).census().buffer(),
                table.capacity(),
                most,
                table.estimate());
    }

    /** Makes room for so many. */
    public void reserve(int block, Symbol.Kind kind, int count) {
        own.get(block).table(kind).reserve(count);
    }

    /**
     * Collective, after kernels have filled a kind's {@link #rows} anew.
     *
     * @param areRecounted whether they have changed the census
     * @param haveChildren whether the last rows may be children, which hold their parents' complements
     */
    public void rewritten(Symbol.Kind kind, boolean areRecounted, boolean haveChildren) {
        outdate(kind);
        if (areRecounted) {
            own.forEach(block ->
                    block.census().outdate(haveChildren ? block.table(kind).capacity() : 0));
        }
        if (haveChildren) {
            number(kind, false);
        }
    }

    /** As with {@link #run}, unless the host {@code waits} the list may overflow. */
    public void listGifts(Step.ListGifts step, boolean waits, LaunchState state) {
        own.forEach(block -> block.gifts().list(step.pass(), waits, state));
        if (plan.partition().count() > 1) {
            List<Parcel> foreign = new ArrayList<>();
            own.forEach(block -> foreign.addAll(block.gifts().foreign()));
            List<List<ByteBuffer>> arrivals = Parcel.deliver(foreign, blocks);
            for (int i = 0; i < own.size(); i++) {
                own.get(i).gifts().receive(step.pass(), arrivals.get(i), state);
            }
        }
    }

    public void addGifts(Step.AddGifts step, LaunchState state) {
        own.forEach(block -> block.gifts().add(step.pass(), state));
    }

    public void claimAny(Step.ClaimAny step, LaunchState state) {
        AgentPass pass = step.pass();
        own.forEach(block -> block.emptyCells().survey(pass, state));
        if (plan.partition().count() == 1) {
            own.get(0).emptyCells().draw(pass, state);
        } else {
            Symbol.Kind kind = pass.actor().orElseThrow();
            List<LongBuffer> ranks =
                    own.stream().map(block -> block.sorter().keys(kind)).toList();
            long claimants = new IdentityOrder(blocks.ranks()).number(ranks, 0);
            long[] emptyBefore = emptyCellsBeforeRows();
            for (int i = 0; i < own.size(); i++) {
                own.get(i).emptyCells().drawRows(pass, claimants, emptyBefore, ranks.get(i), state);
            }
            migration.migrate(kind);
        }
        own.forEach(block -> block.emptyCells().place(pass, state));
    }

    /** For each block's part of each row, and then for the end of the grid. */
    private long[] emptyCellsBeforeRows() {
        long rows = Box.whole(plan.shape().extents()).cells() / plan.shape().extent(0);
        long[] counts = new long[Math.toIntExact(rows * plan.partition().parts().get(0))];
        own.forEach(block -> block.emptyCells().countByRow(counts));
        long[] all = blocks.ranks().reduce(Communicator.Reduction.SUM, counts);
        long[] before = new long[all.length + 1];
        for (int i = 0; i < all.length; i++) {
            before[i + 1] = before[i] + all[i];
        }
        return before;
    }

    public void regroup(Step.Regroup step, LaunchState state) {
        own.forEach(block -> block.regroup(step.kind(), state));
    }

    public void migrate(Step.Migrate step) {
        migration.migrate(step.kind());
    }

    /** For a plan that is chained; see {@link BlockAgents#repeat}. */
    public int repeat(Runnable round, int most) {
        return own.get(0).repeat(chain.orElseThrow(), round, most);
    }

    /**
     * Whether the host gains by not waiting for births and gifts. A GPU's sequential sections wait in any case, and for a CPU's
     * large ones the wait costs less than the copy that running ahead needs.
     */
    public boolean mayRunAhead() {
        boolean talliesGifts = plan.agents().behaviours().stream()
                .flatMap(pass -> pass.giving().stream())
                .anyMatch(giving -> giving.each().isEmpty());
        return (talliesGifts || !growing.isEmpty())
                && (plan.dataflow().turns().isEmpty() || chain.isPresent() && canSave(MOST_SAVED_BESIDE_TURNS));
    }

    /** Whether they can be saved in so many bytes. Those of several blocks wait for the host at every step anyway. */
    public boolean canSave(long mostBytes) {
        return plan.partition().count() == 1 && own.get(0).canSave(mostBytes);
    }

    /** Gives the tables that might soon be full more room. */
    public void keepHeadroom() {
        growing.forEach(kind -> own.get(0).table(kind).keepHeadroom());
    }

    public void save() {
        own.get(0).save();
    }

    /** Waits for the device. If so, all that has been computed since they were saved is void. */
    public boolean hasOverflowed() {
        return own.get(0).isFull();
    }

    /** Goes back to the agents that were saved, with room for any that did not fit, and says whether there is that room. */
    public boolean restore() {
        BlockAgents block = own.get(0);
        Map<AgentTable, Long> wanted = new HashMap<>();
        growing.forEach(kind -> wanted.put(block.table(kind), block.census().get(Census.WANTED.of(kind))));
        long gifts = block.census().get(Census.GIFTS);
        block.restore();
        currentBins.clear();
        if (!block.gifts().canHold(gifts)
                || !wanted.entrySet().stream().allMatch(each -> each.getKey().canHold(each.getValue()))) {
            return false;
        }
        wanted.forEach(AgentTable::reserve);
        block.gifts().reserve(gifts);
        return true;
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
        return new Engine.Census(Arrays.stream(all).boxed().toList(), nextIdentity());
    }

    /** Launches an observer's reductions in one of this rank's blocks, and gives the number of its groups. */
    public int measure(int block, String kernel, Symbol.Kind kind, LaunchState state) {
        return own.get(block).measure(kernel, kind, state);
    }

    /** The records that a listing makes of this rank's agents, in order of identity. */
    public AgentRecords list(int number, LaunchState state) {
        Observer.Roster roster = plan.dataflow().listings().get(number).roster();
        AgentRecords mine = new AgentRecords(program.rank(), roster.entries().size());
        own.forEach(block -> block.records().list(AgentKernels.listing(number), roster.kind(), mine, state));
        return mine.sorted();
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
                AgentRecords records = block.records().readAll(kind);
                for (int agent = 0; agent < records.size(); agent++) {
                    all.add(records, agent);
                }
            }
            agents.put(kind, all);
        }
        return new Population(agents, nextIdentity());
    }
}
