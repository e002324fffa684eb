package dev.vitro.runtime.caos.agents;

import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.kernels.caos.emit.AgentKernels;
import dev.vitro.kernels.caos.emit.Census;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Threading;
import dev.vitro.runtime.caos.blocks.Workspace;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.HostMemory;
import dev.vitro.runtime.opencl.Kernel;
import java.nio.ByteBuffer;
import java.nio.LongBuffer;

/** Sorts some rows of a block's table: claimants by their identities, or children by their parents', to be numbered. */
final class IdentitySort {
    /** A CPU sorts fewer keys than this faster on one core, in fewer launches. */
    private static final int SERIAL_SORT = 1 << 16;

    private static final int DIGITS = 256;

    /** The capacity of a table for each work item that sorts. Mostly few of its rows take part. */
    private static final int ROWS_OF_ITEM = 1024;

    private final Plan plan;
    private final Workspace workspace;
    private final AgentLauncher launcher;
    private final BlockCensus census;
    private final GrowingBuffer work;
    private final GrowingBuffer digits;
    private final HostMemory onHost = new HostMemory();

    /** Where the census has the number of rows of the last sort. */
    private int counted;

    IdentitySort(Plan plan, Workspace workspace, AgentLauncher launcher) {
        this.plan = plan;
        this.workspace = workspace;
        this.launcher = launcher;
        census = launcher.census();
        work = new GrowingBuffer(workspace.queue());
        digits = new GrowingBuffer(workspace.queue());
    }

    /** The buffer that starts with the rows. */
    Buffer rows(Symbol.Kind kind) {
        return work.of(4 * room(kind) * Integer.BYTES);
    }

    private long room(Symbol.Kind kind) {
        return launcher.table(kind).capacity();
    }

    /**
     * Sorts the children's rows, and numbers them if the grid is one block.
     *
     * @param areListed whether their rows are in the buffer, rather than at the end of the table
     * @param parents the place of every parent in the order is less
     */
    void sortChildren(Symbol.Kind kind, boolean areListed, long parents) {
        int first = areListed ? 0 : launcher.table(kind).first();
        sort(kind, Census.BORN.of(kind), first, parents, plan.partition().count() == 1);
    }

    /** Their rows are in the buffer. */
    void sortClaimants(Symbol.Kind kind) {
        sort(kind, Census.CLAIMANTS, 0, census.identityBound(), false);
    }

    private void sort(Symbol.Kind kind, int index, int first, long keys, boolean numbers) {
        counted = index;
        if (plan.schedule().threading() == Threading.CPU && census.lastSeen(counted) < SERIAL_SORT) {
            withRows(withTable(AgentKernels.SORT_ALONE, kind), kind)
                    .with(room(kind))
                    .with(first)
                    .with(digits.of(DIGITS * Integer.BYTES))
                    .with(numbers ? 1 : 0)
                    .launch(1, 1);
            return;
        }
        int items = (int) Math.min(workers(), room(kind) / ROWS_OF_ITEM + 1);
        Buffer counts = digits.of((long) items * DIGITS * Integer.BYTES);
        // An even number of passes ends in the first half.
        int passes = (Long.SIZE - Long.numberOfLeadingZeros(keys | 1) + 15) / 16 * 2;
        for (int digit = 0; digit < passes; digit++) {
            if (digit % Integer.BYTES == 0) {
                launch(
                        withRows(withTable(AgentKernels.IDENTITY_KEYS, kind), kind)
                                .with(room(kind))
                                .with(digit == 0 ? first : 0)
                                .with(digit * Byte.SIZE),
                        room(kind));
            }
            pass(AgentKernels.COUNT_KEYS, kind, items, digit, counts);
            launcher.primitives().scan(counts, items * DIGITS);
            pass(AgentKernels.MOVE_KEYS, kind, items, digit, counts);
        }
        if (numbers) {
            launch(withRows(withTable(AgentKernels.NUMBER, kind), kind), room(kind));
        }
    }

    private void pass(String kernel, Symbol.Kind kind, int items, int digit, Buffer counts) {
        launch(
                withRows(workspace.kernel(kernel), kind)
                        .with(room(kind))
                        .with(items)
                        .with(digit)
                        .with(counts),
                items);
    }

    /** The keys of the last sort. Those of children are to be replaced by their identities before {@link #identify}. */
    LongBuffer keys(Symbol.Kind kind) {
        ByteBuffer bytes = onHost.of(bytes());
        Buffer copies = workspace.staging(bytes.remaining());
        copy(kind, copies, false);
        copies.read(0, bytes);
        return bytes.asLongBuffer();
    }

    void identify(Symbol.Kind kind) {
        Buffer copies = workspace.staging(bytes());
        copies.write(0, onHost.of(bytes()));
        copy(kind, copies, true);
    }

    private int count() {
        return (int) census.get(counted);
    }

    private int bytes() {
        return Math.multiplyExact(count(), Long.BYTES);
    }

    private void copy(Symbol.Kind kind, Buffer copies, boolean gives) {
        launch(
                withTable(AgentKernels.COPY_IDENTITIES, kind)
                        .with(rows(kind))
                        .with(count())
                        .with(copies)
                        .with(gives ? 1 : 0),
                count());
    }

    /** Identities are a table's first column. */
    private Kernel withTable(String kernel, Symbol.Kind kind) {
        return workspace.kernel(kernel).with(launcher.table(kind).buffer());
    }

    private Kernel withRows(Kernel kernel, Symbol.Kind kind) {
        return kernel.with(census.buffer()).with(counted).with(rows(kind));
    }

    private int workers() {
        return plan.groups() * plan.schedule().groupSize();
    }

    private void launch(Kernel kernel, long items) {
        kernel.launchUpTo(Math.min(items, workers()), plan.schedule().groupSize());
    }
}
