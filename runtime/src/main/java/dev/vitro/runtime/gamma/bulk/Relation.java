package dev.vitro.runtime.gamma.bulk;

import dev.vitro.kernels.gamma.bulk.Index;
import dev.vitro.kernels.gamma.bulk.Keying;
import dev.vitro.kernels.gamma.bulk.RowFormat;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.terms.Batcher;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;

/**
 * The terms of one table. They are a list of rows, beside which a set has a hash table of the same terms. While a rule
 * adds to a relation whose terms merge or replace each other, they are moved into a hash table, and out again to be read.
 */
final class Relation {
    private final BulkDevice device;
    private final int table;
    private final RowFormat format;
    private final Optional<Keying> declared;
    private final boolean isSet;
    private final RowList list;
    private final Map<Index, DeviceIndex> indexes = new HashMap<>();
    private Optional<HashTable> hashed = Optional.empty();

    Relation(BulkDevice device, int table) {
        this.device = device;
        this.table = table;
        format = device.schema.format(table);
        declared = device.schema.declared(table);
        isSet = device.schema.isSet(table);
        list = new RowList(device, format);
    }

    int terms() {
        return list.terms() + (isSet ? 0 : hashed.map(HashTable::size).orElse(0));
    }

    /** All its terms. */
    Batch rows() {
        if (!isSet && hashed.isPresent()) {
            list.reserve(hashed.get().size());
            hashed.get().forEachBatch(list::add);
            dropHashTable();
        }
        return list.all();
    }

    /** That of a declared relation, with all its terms. */
    HashTable hashTable() {
        makeRoom(declared.orElseThrow(), 0);
        return hashed.orElseThrow();
    }

    /** With all its terms, and room for more if it is growing. */
    DeviceIndex index(Index index, int more) {
        Batch all = rows();
        long needed = all.size() + (index.growing() ? (long) more : 0);
        if (!indexes.containsKey(index) || indexes.get(index).capacity < needed) {
            dropIndexes(index::equals);
            indexes.put(index, new DeviceIndex(device, index, index.growing() ? 2 * needed : needed));
        }
        indexes.get(index).update(all);
        return indexes.get(index);
    }

    void dropIndexes(Predicate<Index> which) {
        for (Index index : indexes.keySet().stream().filter(which).toList()) {
            indexes.remove(index).free();
        }
    }

    /**
     * Makes room for more terms, or throws {@link Engine.Full}.
     *
     * @param merge how they are to be merged as they come
     */
    void reserve(long more, Optional<Keying> merge) {
        device.expect(table, terms() + more);
        BulkDevice.requireRows(terms() + more);
        Optional<Keying> keying = declared.or(() -> merge);
        if (isSet || keying.isEmpty()) {
            list.reserve(more);
        }
        keying.ifPresent(present -> makeRoom(present, more));
    }

    /** Adds what has been reserved, and says how many terms that added or improved. */
    long add(Batch batch, Optional<Keying> merge) {
        if (batch.size() == 0) {
            return 0;
        }
        dropIndexes(index -> !index.growing());
        if (declared.isEmpty() && merge.isEmpty()) {
            list.add(batch);
            return batch.size();
        }
        HashTable.Insertion insertion = hashed.orElseThrow().insert(batch);
        if (isSet) {
            list.add(insertion.added());
        }
        return insertion.changes();
    }

    /** Counts the terms that a kernel of joins has added to a declared relation and to its growing indexes. */
    void grewTo(int terms) {
        dropIndexes(index -> !index.growing());
        indexes.values().forEach(index -> index.grewTo(terms));
        hashed.orElseThrow().grewTo(terms);
        list.resize(isSet ? terms : 0);
    }

    /** Whether some terms have yet to meet the others of their key. */
    boolean hasUnmerged() {
        return list.terms() > (hashed.isPresent() ? 0 : 1);
    }

    /** Moves a batch of those into the hash table. */
    void mergeSome(Keying keying, long most) {
        int count = (int) Math.min(
                Math.max(most, device.schedule.leastShare()),
                Math.min(list.terms(), device.schedule.batchRows(format)));
        dropIndexes(index -> true);
        growHashTable(keying, count);
        hashed.orElseThrow().insert(list.range(list.terms() - count, count));
        list.resize(list.terms() - count);
    }

    /** Whether two terms have one key. It changes nothing. */
    boolean canMerge(Keying keying) {
        HashTable keys = new HashTable(device, new Keying(format, keying.key(), new Keying.Distinct()), rows().size());
        insertList(keys);
        keys.free();
        return keys.size() < terms();
    }

    void beginConsuming() {
        rows();
        list.beginConsuming();
    }

    void consume(Batch numbers) {
        list.consume(numbers);
    }

    void endConsuming() {
        if (list.endConsuming()) {
            dropIndexes(index -> true);
            dropHashTable();
            device.expect(table, terms());
        }
    }

    void stream(Consumer<Terms> sink) {
        list.stream(sink);
        hashed.filter(any -> !isSet)
                .ifPresent(held -> held.forEachBatch(batch -> {
                    Batch rows = batch.joined(device, BulkDevice.Scratch.JOINED);
                    for (int first = 0; first < rows.size(); first += Batcher.ROWS) {
                        Batch some =
                                new Batch(format, rows.buffer(), first, Math.min(Batcher.ROWS, rows.size() - first));
                        sink.accept(RowTransfers.read(device, some, row -> true));
                    }
                }));
    }

    void clear() {
        list.clear();
        dropIndexes(index -> true);
        dropHashTable();
        device.expect(table, 0);
    }

    private void makeRoom(Keying keying, long more) {
        while (!isSet && declared.isPresent() && list.terms() > 0) {
            mergeSome(keying, list.terms());
        }
        growHashTable(keying, more);
    }

    private void growHashTable(Keying keying, long more) {
        if (hashed.filter(held -> held.hasRoomFor(more)).isPresent()) {
            return;
        }
        if (isSet) {
            // The list has the same terms, so the old table and the new need not fit together.
            dropHashTable();
            hashed = Optional.of(new HashTable(device, keying, terms() + more));
            insertList(hashed.get());
        } else {
            HashTable larger =
                    new HashTable(device, keying, hashed.map(HashTable::size).orElse(0) + more);
            hashed.ifPresent(held -> held.forEachBatch(larger::insert));
            dropHashTable();
            hashed = Optional.of(larger);
        }
    }

    private void insertList(HashTable into) {
        int step = device.schedule.batchRows(format);
        for (int first = 0; first < list.terms(); first += step) {
            into.insert(list.range(first, Math.min(step, list.terms() - first)));
        }
    }

    private void dropHashTable() {
        hashed.ifPresent(HashTable::free);
        hashed = Optional.empty();
    }
}
