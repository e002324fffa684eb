package dev.vitro.runtime.gamma.bulk;

import dev.vitro.kernels.gamma.bulk.BulkSchedule;
import dev.vitro.kernels.gamma.bulk.HashTableCode;
import dev.vitro.kernels.gamma.bulk.Index;
import dev.vitro.kernels.gamma.bulk.IndexCode;
import dev.vitro.kernels.gamma.bulk.KernelSource;
import dev.vitro.kernels.gamma.bulk.Keying;
import dev.vitro.kernels.gamma.bulk.RowFormat;
import dev.vitro.kernels.gamma.bulk.Schema;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.runtime.format.Counts;
import dev.vitro.runtime.gamma.engine.Capacity;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.Result;
import dev.vitro.runtime.opencl.Binary;
import dev.vitro.runtime.opencl.Buffer;
import dev.vitro.runtime.opencl.HostMemory;
import dev.vitro.runtime.opencl.Kernel;
import dev.vitro.runtime.opencl.KernelArguments;
import dev.vitro.runtime.opencl.Primitives;
import dev.vitro.runtime.opencl.Queue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** What the parts of the bulk engine share: the queue, its kernels and memory, and the counts of each reaction. */
final class BulkDevice {
    /** The buffers that are kept from one launch to the next. Each holds a batch at most. */
    enum Scratch {
        PRODUCTS,
        JOINED,
        PARTITIONED,
        HALF_PARTITIONED,
        INSERTED,
        EXTRACTED,
        COUNTS,
        TASKS,
        FAILURES
    }

    /** A table or an index may have at most this many rows or slots, so that kernels can number them by ints. */
    static final int MOST_ROWS = 1 << 30;

    final Schema schema;
    final BulkSchedule schedule;
    final Queue queue;
    final SplittableRandom random;

    /** By reaction. */
    final long[] fired;

    final long[] probes;

    /** Each reaction's joins in words, as they were last planned. */
    final Map<Reaction, List<String>> plans = new LinkedHashMap<>();

    /** For a kernel's parameters that a launch does not use. */
    final Buffer unused;

    private final Map<String, Kernel> kernels = new HashMap<>();
    private final Map<Scratch, Map<Integer, Buffer>> scratch = new EnumMap<>(Scratch.class);
    private final Map<Keying, Built<HashTableCode>> hashTables = new HashMap<>();
    private final Map<Index, Built<IndexCode>> indexes = new HashMap<>();
    private final HostMemory staging = new HostMemory();
    private final long[] bytesOnHost;
    private Binary shared;
    private long allocated;

    /** The code of a hash table or an index, with its kernel. */
    record Built<T>(T code, KernelSource source) {}

    BulkDevice(Schema schema, BulkSchedule schedule, Queue queue, long seed) {
        this.schema = schema;
        this.schedule = schedule;
        this.queue = queue;
        random = new SplittableRandom(seed);
        fired = new long[schema.plan().reactions().size()];
        probes = new long[fired.length];
        bytesOnHost = new long[schema.tables()];
        unused = queue.allocate(Long.BYTES);
    }

    /** The least n for which 2 to the power n is at least the count. */
    static int bitsFor(long count) {
        return Long.SIZE - Long.numberOfLeadingZeros(Math.max(1, count) - 1);
    }

    static void requireRows(long rows) {
        if (rows > MOST_ROWS) {
            throw new Engine.Full("a relation or its index may have at most " + Counts.of(MOST_ROWS, "row"));
        }
    }

    Built<HashTableCode> code(Keying keying) {
        return hashTables.computeIfAbsent(keying, key -> {
            HashTableCode code = new HashTableCode(schema, keying, "");
            return new Built<>(code, code.kernel());
        });
    }

    Built<IndexCode> code(Index index) {
        return indexes.computeIfAbsent(index, key -> {
            IndexCode code = new IndexCode(schema, index, "");
            return new Built<>(code, code.kernel());
        });
    }

    /** Builds the kernel, unless that has been done, and queues it. */
    void launch(KernelSource source, KernelArguments arguments, long items, int group) {
        kernels.computeIfAbsent(source.text(), text -> queue.build(text, "").kernel(source.name()))
                .with(source.signature(), arguments)
                .launchUpTo(items, group);
    }

    Binary shared() {
        shared = shared == null ? queue.build(KernelSource.shared(), "") : shared;
        return shared;
    }

    Primitives primitives() {
        return new Primitives(queue, shared(), schedule.items(), schedule.shareGroup(), schedule.group());
    }

    /** Buffers of these sizes for terms, or none if it throws {@link Engine.Full}. They go back through {@link #free}. */
    List<Buffer> allocate(long... sizes) {
        long bytes = Arrays.stream(sizes).sum();
        Capacity.requireOnDevice(
                queue.device().info(),
                allocated + bytes,
                Arrays.stream(sizes).max().orElse(0));
        allocated += bytes;
        return Arrays.stream(sizes).mapToObj(queue::allocate).toList();
    }

    void free(List<Buffer> buffers) {
        for (Buffer buffer : buffers) {
            allocated -= buffer.bytes();
            buffer.close();
        }
    }

    /** Notes how many terms a table may come to hold, unless the host could not then write the result. */
    void expect(int table, long terms) {
        RowFormat format = schema.format(table);
        long varying = IntStream.range(0, format.columns().size())
                .filter(column -> format.words(column) > 0)
                .count();
        long bytes = terms * Result.bytesPerTerm((int) varying);
        if (bytes > bytesOnHost[table]) {
            Capacity.requireOnHost(Arrays.stream(bytesOnHost).sum() - bytesOnHost[table] + bytes);
        }
        bytesOnHost[table] = bytes;
    }

    /** At least so many bytes, whose contents are lost if they have to grow. */
    Buffer scratch(Scratch use, long bytes) {
        return scratch(use, 0, bytes);
    }

    Buffer scratch(Scratch use, int number, long bytes) {
        return scratch.computeIfAbsent(use, key -> new HashMap<>()).compute(number, (key, held) -> {
            if (held != null && held.bytes() >= bytes) {
                return held;
            }
            Optional.ofNullable(held).ifPresent(Buffer::close);
            return queue.allocate(1L << bitsFor(Math.max(Long.BYTES, bytes)));
        });
    }

    Buffer write(Scratch use, int[] ints) {
        ByteBuffer bytes = staging.of(ints.length * Integer.BYTES);
        bytes.asIntBuffer().put(ints);
        Buffer buffer = scratch(use, bytes.capacity());
        buffer.write(0, bytes);
        return buffer;
    }

    int[] read(Buffer buffer, long first, int count) {
        ByteBuffer bytes = staging.of(count * Integer.BYTES);
        buffer.read(first * Integer.BYTES, bytes);
        int[] ints = new int[count];
        bytes.asIntBuffer().get(ints);
        return ints;
    }
}
