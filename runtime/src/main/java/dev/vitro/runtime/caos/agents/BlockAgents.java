package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.kernels.caos.emit.Census;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Layout;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Step;
import dev.vitro.runtime.caos.agents.AgentLauncher.Work;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.picture.AgentMarks;
import dev.vitro.runtime.caos.picture.Region;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.Chain;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** The agents in one block, with the sections and observers that meet them. */
final class BlockAgents {
    private final Plan plan;
    private final GridBlock block;
    private final AgentLauncher launcher;
    private final BlockCensus census;
    private final BlockBins bins;
    private final IdentitySort sorter;
    private final BlockGifts gifts;
    private final EmptyCells emptyCells;
    private final BlockRecords records;
    private final HostMemory forPixels = new HostMemory();

    BlockAgents(Plan plan, GridBlock block) {
        this.plan = plan;
        this.block = block;
        launcher = new AgentLauncher(plan, block);
        census = launcher.census();
        bins = new BlockBins(plan, block, launcher);
        sorter = new IdentitySort(plan, block.workspace(), launcher);
        gifts = new BlockGifts(plan, block, launcher);
        emptyCells = new EmptyCells(plan, block, launcher, sorter);
        records = new BlockRecords(block, launcher);
    }

    Box box() {
        return block.box();
    }

    AgentTable table(Symbol.Kind kind) {
        return launcher.table(kind);
    }

    BlockBins bins() {
        return bins;
    }

    BlockCensus census() {
        return census;
    }

    IdentitySort sorter() {
        return sorter;
    }

    BlockGifts gifts() {
        return gifts;
    }

    EmptyCells emptyCells() {
        return emptyCells;
    }

    BlockRecords records() {
        return records;
    }

    /**
     * Runs a section.
     *
     * @param waits whether the host sees to it that the children fit. If not, the census may be left {@link Census#FULL}.
     */
    void run(Step.RunAgents step, boolean waits, LaunchState state) {
        AgentPass pass = step.pass();
        Work work =
                pass.actor().map(launcher::own).orElse(new Work(0, block.box().cells()));
        if (pass.tallies() == 0) {
            Optional<Buffer> marks = step.filled().flatMap(bin -> bins.emptied(bin, state));
            rewritten(pass).ifPresent(table -> table.beginRewrite(table.capacity()));
            launcher.launch(
                    pass.kernel(),
                    work,
                    marks.orElse(launcher.scratch()),
                    marks.isPresent() ? AgentKernels.REMEMBERS : 0,
                    state);
        } else {
            tally(pass, work, state);
            complete(pass, work, state);
            // The look after a second try also brings the tables' estimates up to date.
            while (waits && !pass.born().isEmpty() && isFull()) {
                pass.born().forEach(kind -> table(kind).reserve(census.get(Census.WANTED.of(kind))));
                census.set(Census.FULL, 0);
                complete(pass, work, state);
            }
        }
        rewritten(pass).ifPresent(table -> table.endRewrite(!pass.isStaged()));
    }

    private Optional<AgentTable> rewritten(AgentPass pass) {
        return pass.actor().filter(kind -> pass.rewrites()).map(this::table);
    }

    /** Leaves the work items' tallies in the scratch buffer, as prefix sums if the threading scans them. */
    private void tally(AgentPass pass, Work work, LaunchState state) {
        int length = pass.tallies() * launcher.mostItems(work) + 1;
        long stagedChildren = pass.isStaged() ? pass.born().size() * work.most() : 0;
        Buffer tallies = launcher.scratch((length + stagedChildren) * Integer.BYTES);
        if (pass.isStaged()) {
            rewritten(pass).orElseThrow().beginRewrite(work.most() + stagedChildren);
        }
        launcher.launch(pass.isStaged() ? pass.kernel() : pass.tallyKernel(), work, tallies, 1, state);
        if (plan.schedule().threading().scansTallies()) {
            launcher.primitives().scan(tallies, length);
        }
    }

    /** Stores the outcome of a section that has been tallied. If that does not fit, nothing changes. */
    private void complete(AgentPass pass, Work work, LaunchState state) {
        Buffer tallies = launcher.scratch();
        if (pass.isStaged()) {
            Buffer rows =
                    pass.born().isEmpty() ? tallies : sorter.rows(pass.born().get(0));
            launcher.launch(pass.gatherKernel(), block.box(), work, tallies, rows, 1, state);
        } else {
            rewritten(pass).ifPresent(table -> table.beginRewrite(table.capacity()));
            launcher.launch(pass.kernel(), block.box(), work, tallies, gifts.newRows(pass), 0, state);
        }
        launcher.launchSingle(pass.commitKernel(), work, 1, state);
        long mostBirths = 0;
        for (Symbol.Kind kind : pass.born()) {
            mostBirths += table(kind).capacity();
        }
        census.outdate(mostBirths);
    }

    /**
     * Makes the launches of up to so many rounds, of which the host goes through only the first few if it can.
     *
     * @return the rounds that the device makes beyond those
     */
    int repeat(Chain chain, Runnable round, int most) {
        List<AgentTable> tables = launcher.tables();
        int[] epochs = tables.stream().mapToInt(AgentTable::epoch).toArray();
        long identities = census.identityBound();
        int[] more = {0};
        chain.repeat(round, () -> {
            Arrays.setAll(epochs, i -> (tables.get(i).epoch() - epochs[i]) / Chain.RECORDED_ROUNDS);
            more[0] = most - Chain.RECORDED_ROUNDS;
            for (int i = 0; i < epochs.length; i++) {
                more[0] = (int) Math.min(more[0], tables.get(i).advancesLeft(epochs[i]));
            }
            for (int i = 0; i < epochs.length; i++) {
                tables.get(i).advanceEpoch(more[0] * epochs[i]);
            }
            if (census.isStale()) {
                census.outdate((census.identityBound() - identities) / Chain.RECORDED_ROUNDS * more[0]);
            }
            return more[0];
        });
        return more[0];
    }

    void regroup(Symbol.Kind kind, LaunchState state) {
        table(kind).beginRewrite(table(kind).most());
        launcher.launchSingle(AgentKernels.regroup(kind), launcher.own(kind), 1, state);
        table(kind).endRewrite(false);
    }

    boolean isFull() {
        return census.get(Census.FULL) != 0;
    }

    /** Whether its tables are small enough to be saved, and to be staged when they are full. */
    boolean canSave(long mostBytes) {
        return launcher.tables().stream().mapToLong(AgentTable::bytesInUse).sum() <= mostBytes
                && launcher.tables().stream().allMatch(table -> table.canHold(4L * table.capacity()));
    }

    void save() {
        census.save();
        launcher.tables().forEach(AgentTable::save);
    }

    void restore() {
        census.restore();
        launcher.tables().forEach(AgentTable::restore);
        bins.forget();
    }

    /** Launches an observer's reductions, and gives the number of its groups. */
    int measure(String kernel, Symbol.Kind kind, LaunchState state) {
        // There is room for this many partial totals.
        return launcher.launch(kernel, launcher.own(kind).inGroups(plan.groups()), launcher.scratch(), 1, state);
    }

    /** Marks the pixels that have an agent of a kind under them. Only the pixels leave the device. */
    void mark(Symbol.Kind kind, Region region, byte[] marks, LaunchState state) {
        if (table(kind).count() == 0 || region.box().meet(box()).isEmpty()) {
            return;
        }
        long bytes = Layout.roundUp(marks.length, Integer.BYTES);
        Buffer pixels = block.workspace().staging(bytes);
        pixels.fill(0, bytes, 0);
        launcher.launch(
                AgentKernels.draw(kind), region.box(), launcher.own(kind), pixels, pixels, region.shift(), state);
        ByteBuffer drawn = forPixels.of(marks.length);
        pixels.read(0, drawn);
        for (int pixel = 0; pixel < marks.length; pixel++) {
            marks[pixel] = drawn.get(pixel) != 0 ? AgentMarks.mark(kind.number()) : marks[pixel];
        }
    }
}
