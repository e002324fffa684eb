package dev.vitro.runtime.caos.engine;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;

/**
 * Agents on the host, each a record of 64-bit words: its identity, its position from 0 along each axis, and some
 * values. A value is in the low bytes of its word, as a device holds it.
 */
public final class AgentRecords {
    private static final int MOST_WORDS = Integer.MAX_VALUE - 16;
    private static final int MERGED_BYTES = 1 << 20;

    private final int rank;
    private final int width;
    private long[] words = new long[0];
    private int size;

    public AgentRecords(int rank, int values) {
        this.rank = rank;
        width = 1 + rank + values;
    }

    public static long word(Type type, Value value) {
        return type == Type.Basic.DOUBLE
                ? Double.doubleToRawLongBits(value.asDouble())
                : Integer.toUnsignedLong(
                        type == Type.Basic.FLOAT
                                ? Float.floatToRawIntBits((float) value.asDouble())
                                : (int) value.asLong());
    }

    public int size() {
        return size;
    }

    /** The bytes of a record. */
    public int recordBytes() {
        return width * Long.BYTES;
    }

    public long identity(int agent) {
        return words[agent * width];
    }

    public int position(int agent, int axis) {
        return (int) words[agent * width + 1 + axis];
    }

    public Value value(int agent, int number, Type type) {
        long word = words[agent * width + 1 + rank + number];
        return !type.isReal()
                ? new Value.Int((int) word)
                : new Value.Real(
                        type == Type.Basic.DOUBLE ? Double.longBitsToDouble(word) : Float.intBitsToFloat((int) word));
    }

    public void setIdentity(int agent, long identity) {
        words[agent * width] = identity;
    }

    public void setPosition(int agent, int axis, int position) {
        words[agent * width + 1 + axis] = position;
    }

    public void setValue(int agent, int number, Type type, Value value) {
        words[agent * width + 1 + rank + number] = word(type, value);
    }

    /** Appends an agent whose words are all zero, and gives its number. */
    public int add() {
        reserve(1);
        return size++;
    }

    /** Appends another's agent, with as many of its words as both have, and gives its number. */
    public int add(AgentRecords source, int agent) {
        int added = add();
        System.arraycopy(source.words, agent * source.width, words, added * width, Math.min(width, source.width));
        return added;
    }

    /** Appends the records that remain in a little-endian buffer, whose position stays. */
    public void addAll(ByteBuffer records) {
        int count = records.remaining() / recordBytes();
        reserve(count);
        records.slice().order(ByteOrder.LITTLE_ENDIAN).asLongBuffer().get(words, size * width, count * width);
        size += count;
    }

    /** Some records, in a new direct buffer. */
    public ByteBuffer bytes(int first, int count) {
        ByteBuffer bytes = Buffer.onHost(Math.multiplyExact(count, recordBytes()));
        bytes.asLongBuffer().put(words, first * width, count * width);
        return bytes;
    }

    /** The same agents in order of identity. */
    public AgentRecords sorted() {
        long[] identities = new long[size];
        boolean ordered = true;
        for (int agent = 0; agent < size; agent++) {
            identities[agent] = identity(agent);
            ordered &= agent == 0 || identities[agent - 1] < identities[agent];
        }
        if (ordered) {
            return this;
        }
        Arrays.sort(identities);
        AgentRecords sorted = new AgentRecords(rank, width - 1 - rank);
        sorted.reserve(size);
        sorted.size = size;
        for (int agent = 0; agent < size; agent++) {
            System.arraycopy(
                    words,
                    agent * width,
                    sorted.words,
                    Arrays.binarySearch(identities, identity(agent)) * width,
                    width);
        }
        return sorted;
    }

    /**
     * Collective, for records that are sorted: hands those of all the ranks to rank 0 in order of identity, a batch at a time, so
     * that it never holds them all.
     */
    public void mergeOnFirst(Communicator ranks, Consumer<AgentRecords> batches) {
        if (ranks.size() == 1) {
            batches.accept(this);
            return;
        }
        int most = Math.max(1, MERGED_BYTES / recordBytes() / ranks.size());
        long last = 0;
        for (int from = 0, to = 0; last < Long.MAX_VALUE; from = to) {
            last = ranks.min(size - from > most ? identity(from + most - 1) : Long.MAX_VALUE);
            while (to < size && identity(to) <= last) {
                to++;
            }
            AgentRecords batch = new AgentRecords(rank, width - 1 - rank);
            ranks.gather(bytes(from, to - from)).forEach(batch::addAll);
            batches.accept(batch.sorted());
        }
    }

    private void reserve(int more) {
        long needed = ((long) size + more) * width;
        if (needed <= words.length) {
            return;
        }
        long most = Math.min(MOST_WORDS, Runtime.getRuntime().maxMemory() / Long.BYTES / 3);
        if (needed > most) {
            throw VitroException.failed(
                    Diagnostic.error("the host's memory cannot list more than " + most / width + " of these agents")
                            .withHelp("give Java more, as in JAVA_TOOL_OPTIONS=-Xmx16g"));
        }
        words = Arrays.copyOf(words, (int) Math.min(most, Math.max(needed, words.length * 3L / 2)));
    }
}
