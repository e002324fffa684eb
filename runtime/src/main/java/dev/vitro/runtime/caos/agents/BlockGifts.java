package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.emit.Census;
import dev.vitro.kernels.caos.emit.GiftKernels;
import dev.vitro.kernels.caos.emit.GiftKernels.Column;
import dev.vitro.kernels.caos.emit.GiftKernels.Kernel;
import dev.vitro.kernels.caos.plan.AgentPass;
import dev.vitro.kernels.caos.plan.Giving;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.caos.agents.AgentLauncher.Work;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The list of a section's gifts in one block. */
final class BlockGifts {
    private static final int RECORD_BYTES = GiftKernels.RECORD_WORDS * Long.BYTES;
    private static final int MOST_GIFTS = 1 << 30;

    private final Plan plan;
    private final GridBlock block;
    private final AgentLauncher launcher;
    private final BlockCensus census;
    private final int columns;
    private final long mostRoom;
    private final GrowingBuffer newRows;
    private Buffer list;
    private int room;

    BlockGifts(Plan plan, GridBlock block, AgentLauncher launcher) {
        this.plan = plan;
        this.block = block;
        this.launcher = launcher;
        census = launcher.census();
        boolean hasReals = plan.agents().behaviours().stream()
                .anyMatch(pass -> pass.giving().filter(Giving::hasReals).isPresent());
        Column last = hasReals ? Column.BUCKETS : plan.partition().count() > 1 ? Column.FOREIGN : Column.AMOUNTS;
        columns = last.ordinal() + 1;
        DeviceInfo device = block.workspace().queue().device().info();
        mostRoom =
                Math.min(MOST_GIFTS, Math.min(device.largestAllocation(), device.memory() / 3) / Long.BYTES / columns);
        newRows = new GrowingBuffer(block.workspace().queue());
        list = block.workspace().queue().allocate(0);
    }

    /** Unless the host {@code waits} to see that the gifts fit, the census may be left {@link Census#FULL}. */
    void list(AgentPass pass, boolean waits, LaunchState state) {
        Giving giving = pass.giving().orElseThrow();
        Work givers = launcher.own(pass.actor().orElseThrow());
        if (giving.each().isPresent()) {
            require(givers.most() * giving.each().getAsInt(), pass);
        } else {
            int length = launcher.mostItems(givers) + 1;
            Buffer tallies = launcher.scratch((long) length * Integer.BYTES);
            reserve(0);
            launcher.launch(Kernel.TALLY.of(pass), givers, tallies, 1, state);
            if (plan.schedule().threading().scansTallies()) {
                launcher.primitives().scan(tallies, length);
            }
        }
        if (plan.partition().count() > 1) {
            census.set(Census.FOREIGN_GIFTS, 0);
        }
        launcher.launch(Kernel.LIST.of(pass), block.box(), givers, launcher.scratch(), list, room, state);
        launcher.launchSingle(Kernel.COMMIT.of(pass), givers, room, state);
        census.outdate(0);
        if (waits && (giving.each().isEmpty() || plan.partition().count() > 1)) {
            long foreignWords = census.get(Census.FOREIGN_GIFTS) * GiftKernels.RECORD_WORDS;
            if (require(Math.max(census.get(Census.GIFTS), foreignWords), pass)) {
                census.set(Census.FULL, 0);
                list(pass, true, state);
            }
        }
    }

    /** The gifts for other blocks. Those of one giver keep their order. */
    List<Parcel> foreign() {
        long[] order = new long[(int) census.get(Census.FOREIGN_GIFTS)];
        ByteBuffer records = Buffer.onHost(Math.multiplyExact(order.length, RECORD_BYTES));
        list.read((long) Column.FOREIGN.ordinal() * room * Long.BYTES, records);
        Arrays.setAll(order, i -> records.getLong(i * RECORD_BYTES) << Integer.SIZE | i);
        Arrays.sort(order);
        ByteBuffer sorted = Buffer.onHost(records.capacity());
        int[] blocks = new int[order.length];
        for (int i = 0; i < order.length; i++) {
            blocks[i] = (int) (order[i] >> Integer.SIZE);
            sorted.put(i * RECORD_BYTES, records, (int) order[i] * RECORD_BYTES, RECORD_BYTES);
        }
        return Parcel.split(sorted, blocks, RECORD_BYTES);
    }

    void receive(AgentPass pass, List<ByteBuffer> arrivals, LaunchState state) {
        long arrived = arrivals.stream().mapToLong(ByteBuffer::remaining).sum() / RECORD_BYTES;
        if (arrived == 0) {
            return;
        }
        if (require(census.get(Census.GIFTS) + arrived, pass)) {
            list(pass, true, state);
        }
        Buffer records = block.workspace().staging(arrived * RECORD_BYTES);
        BlockRecords.write(arrivals, records, 0);
        launcher.launch(Kernel.RECEIVE.of(pass), block.box(), new Work(0, arrived), records, list, room, state);
        census.set(Census.GIFTS, census.get(Census.GIFTS) + arrived);
    }

    /** Where a section that {@link AgentPass#forwardsRows} notes them. */
    Buffer newRows(AgentPass pass) {
        return newRows.of(
                pass.forwardsRows() ? launcher.table(pass.actor().orElseThrow()).room() * Integer.BYTES : 0);
    }

    void add(AgentPass pass, LaunchState state) {
        Work gifts = new Work(0, 0, Census.GIFTS, room, Integer.MAX_VALUE);
        launcher.launch(Kernel.ADD.of(pass), block.box(), gifts, newRows.of(0), list, room, state);
        if (pass.giving().orElseThrow().hasReals()) {
            launcher.launch(Kernel.ADD_IN_ORDER.of(pass), block.box(), gifts, newRows.of(0), list, room, state);
        }
    }

    boolean canHold(long gifts) {
        return gifts < mostRoom;
    }

    private boolean require(long gifts, AgentPass pass) {
        if (!canHold(gifts)) {
            throw VitroException.failed(Diagnostic.error(
                            pass.actor().orElseThrow().span(),
                            String.format(
                                    Locale.ROOT,
                                    "the agents of this kind give too often: %,d times or more in one section, and the device has room for %,d gifts",
                                    gifts,
                                    mostRoom))
                    .withHelp("let each agent add up what it gets, with `foreach`, or use more devices"));
        }
        return reserve(gifts);
    }

    /** Says whether the list had to grow, which empties it. */
    boolean reserve(long gifts) {
        if (gifts < room) {
            return false;
        }
        list.close();
        room = (int) Math.min(mostRoom, AgentTable.withHeadroom(gifts) | 1);
        list = block.workspace().queue().allocate((long) room * columns * Long.BYTES);
        if (columns > Column.BUCKETS.ordinal()) {
            list.fill((long) Column.BUCKETS.ordinal() * room * Long.BYTES, (long) room * Integer.BYTES, 0);
        }
        return true;
    }
}
