package dev.vitro.runtime.gamma.bulk;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.bulk.HashTableCode;
import dev.vitro.kernels.gamma.bulk.HashTableCode.Report;
import dev.vitro.kernels.gamma.bulk.Keying;
import dev.vitro.kernels.gamma.bulk.RowFormat;
import dev.vitro.kernels.gamma.plan.Range;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.runtime.gamma.engine.Firings;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.KernelArguments;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Consumer;

/** A table on the device with one row for each key. It does not grow: its relation replaces it. */
final class HashTable {
    private static final int REPORT = Report.values().length;

    /** An owner of a direct table's slots needs a whole word of their bits. */
    private static final int WORD_BITS = 5;

    final Keying keying;

    private final BulkDevice device;
    private final boolean direct;
    private final long slots;

    /** Rows that come in the order of another table would crowd a few regions, if the two had one hash. */
    private final int salt;

    /** The slots' rows, and their bits. */
    private final List<Buffer> buffers;

    private int size;

    /** @param changes how many rows were new or better */
    record Insertion(Batch added, long changes) {}

    /** With room for so many rows. It is direct if that takes no more memory, or little more and is quicker. */
    HashTable(BulkDevice device, Keying keying, long rows) {
        this.device = device;
        this.keying = keying;
        RowFormat format = keying.format();
        long hashed = 1L << Math.max(HashTableCode.REGION_BITS, BulkDevice.bitsFor((rows * 4 + 2) / 3));
        double keys = keying.digits()
                .map(digits -> digits.stream().mapToDouble(Range::size).reduce(1, (a, b) -> a * b))
                .orElse(Double.POSITIVE_INFINITY);
        direct = keys
                <= (keying.isDistinct()
                        ? format.bytes(hashed) * Byte.SIZE
                        : Math.min(2 * hashed, BulkDevice.MOST_ROWS));
        slots = direct ? (long) keys : hashed;
        BulkDevice.requireRows(direct ? 0 : slots);
        long words = (slots >> WORD_BITS) + 1;
        buffers = device.allocate(format.bytes(direct && keying.isDistinct() ? 1 : slots), words * Integer.BYTES);
        buffers.get(1).fill(0, words * Integer.BYTES, 0);
        salt = device.random.nextInt();
    }

    int size() {
        return size;
    }

    /** Counts rows that a kernel of joins has inserted. */
    void grewTo(int rows) {
        size = rows;
    }

    boolean hasRoomFor(long rows) {
        return direct || size + rows <= slots / 4 * 3;
    }

    KernelArguments bind(HashTableCode code, KernelArguments arguments) {
        List<Range> digits = keying.digits().orElse(List.of());
        for (int digit = 0; digit < digits.size(); digit++) {
            arguments.set(code.leasts.get(digit), digits.get(digit).least());
            arguments.set(code.extents.get(digit), (long) digits.get(digit).size());
        }
        return arguments
                .set(code.slots, buffers.get(0))
                .set(code.used, buffers.get(1))
                .set(code.salt, salt)
                .set(code.bits, bits())
                .set(code.direct, direct ? 1 : 0);
    }

    /** It must have room. Only a set lists the rows that it added. */
    Insertion insert(Batch batch) {
        PartitionedLaunch launch = launch();
        PartitionedLaunch.Partitioned partitioned = launch.partition(
                batch.joined(device, BulkDevice.Scratch.JOINED),
                bits(),
                direct ? WORD_BITS : HashTableCode.REGION_BITS);
        Buffer added = keying.isDistinct()
                ? device.scratch(BulkDevice.Scratch.INSERTED, keying.format().bytes(batch.size()))
                : device.unused;
        Buffer buffer = reports(partitioned.owners());
        launch.insert(partitioned, added, buffer);
        int[] reports = device.read(buffer, 0, partitioned.owners() * REPORT);
        for (int at = 0; at < reports.length; at += REPORT) {
            if (reports[at + Report.FAILED_ROW.ordinal()] >= 0) {
                throw failure(
                        partitioned.rows(),
                        reports[at + Report.FAILED_ROW.ordinal()],
                        reports[at + Report.FAILED_SLOT.ordinal()]);
            }
        }
        Batch rows = reported(added, reports);
        size += rows.size();
        if (keying.conflict() instanceof Keying.Merge merge) {
            device.fired[merge.reaction().number()] += batch.size() - rows.size();
        }
        return new Insertion(
                rows,
                rows.size() + Arrays.stream(column(reports, Report.IMPROVED)).sum());
    }

    /** Hands over the rows, unless it is a set's. Each batch lasts until the next. */
    void forEachBatch(Consumer<Batch> sink) {
        RowFormat format = keying.format();
        int step = device.schedule.batchRows(format);
        for (long first = 0; first < slots && size > 0; first += step) {
            int count = (int) Math.min(step, slots - first);
            Buffer extracted = device.scratch(BulkDevice.Scratch.EXTRACTED, format.bytes(count));
            int items =
                    launch().extract(new Batch(format, buffers.get(0), (int) first, count), extracted, this::reports);
            sink.accept(reported(extracted, device.read(reports(items), 0, items * REPORT)));
        }
    }

    void free() {
        device.free(buffers);
    }

    private int bits() {
        return Math.max(1, BulkDevice.bitsFor(slots));
    }

    private PartitionedLaunch launch() {
        BulkDevice.Built<HashTableCode> built = device.code(keying);
        return new PartitionedLaunch(device, built.source(), bind(built.code(), new KernelArguments()));
    }

    private Buffer reports(int items) {
        return device.scratch(BulkDevice.Scratch.COUNTS, (long) items * REPORT * Integer.BYTES);
    }

    private Batch reported(Buffer rows, int[] reports) {
        return new Batch(keying.format(), rows, column(reports, Report.FIRST), column(reports, Report.ROWS));
    }

    private static int[] column(int[] reports, Report field) {
        int[] column = new int[reports.length / REPORT];
        Arrays.setAll(column, item -> reports[item * REPORT + field.ordinal()]);
        return column;
    }

    private VitroException failure(Batch source, int row, int slot) {
        if (slot < 0) {
            return VitroException.failed(Diagnostic.error("over a thousand terms have almost the same hash")
                    .withHelp("another --seed gives another hash"));
        }
        Reaction reaction = ((Keying.Merge) keying.conflict()).reaction();
        List<Term> terms = new ArrayList<>();
        for (Batch one : List.of(
                new Batch(keying.format(), buffers.get(0), slot, 1),
                new Batch(keying.format(), source.buffer(), row, 1))) {
            terms.addAll(RowTransfers.read(device, one, any -> true)
                    .list(device.schema.plan().names()));
        }
        Constant[] variables = matching(reaction, terms);
        if (!reaction.source().passes(variables, sought -> false)) {
            Collections.reverse(terms);
        }
        return Firings.explained(reaction.source(), matching(reaction, terms));
    }

    private static Constant[] matching(Reaction reaction, List<Term> terms) {
        Constant[] variables = new Constant[reaction.source().variables()];
        for (int slot = 0; slot < terms.size(); slot++) {
            List<Expr> parts = reaction.slots().get(slot).parts();
            for (int column = 0; column < parts.size(); column++) {
                if (parts.get(column) instanceof Expr.Variable variable) {
                    variables[variable.index()] = terms.get(slot).parts().get(column);
                }
            }
        }
        return variables;
    }
}
