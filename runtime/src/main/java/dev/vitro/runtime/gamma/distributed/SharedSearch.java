package dev.vitro.runtime.gamma.distributed;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.SearchDelegate;
import dev.vitro.runtime.gamma.engine.SearchDelegate.Drivers;
import dev.vitro.runtime.gamma.engine.SearchDelegate.SearchResult;
import dev.vitro.runtime.gamma.engine.SingleDeviceEngine;
import dev.vitro.runtime.gamma.engine.TermChannel;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * Idle shards share the searches of the first. Each takes a copy of its terms, and at each step a range of its drivers.
 * Those without a match retire; the first shard fires the others afterwards, alone. Every method is collective.
 */
final class SharedSearch implements AutoCloseable {
    private static final int FIRST_RANGE = 64;

    private final List<Shard> shards;
    private final Communicator ranks;
    private final DeviceThreads threads;

    /** Present on rank 0. */
    private final Optional<SearchDelegate> original;

    /** By shard of this rank. The job's first has none, and one that has no room for a copy loses it. */
    private final SingleDeviceEngine[] copies;

    private final Drivers drivers;
    private int next;
    private int rangeLength = FIRST_RANGE;
    private long searched;
    private long retired;

    SharedSearch(Optional<SearchDelegate> original, List<Shard> shards, Communicator ranks, DeviceThreads threads) {
        this.original = original;
        this.shards = shards;
        this.ranks = ranks;
        this.threads = threads;
        drivers = broadcast(original.map(SearchDelegate::offer));
        next = drivers.first();
        copies = new SingleDeviceEngine[shards.size()];
        Arrays.setAll(
                copies, local -> holdsOriginal(local) ? null : shards.get(local).acquire(List.of()));
        Deque<Terms> terms = new ArrayDeque<>();
        original.ifPresent(unused -> shards.get(0).stream(shape -> true, (table, batch) -> terms.add(batch)));
        new TermChannel(ranks).broadcast(terms, this::copy);
        threads.each(shards.size(), local -> onCopy(local).ifPresent(delegate -> delegate.adopt(drivers)));
    }

    boolean pays(PartitioningPolicy policy) {
        return policy.sharedSearchPays(searched, retired);
    }

    boolean isComplete() {
        return next == end();
    }

    /** Searches one range on every shard. */
    void step() {
        int all = shards.size() * ranks.size();
        int each = Math.min(rangeLength, (end() - next - 1) / all + 1);
        IntUnaryOperator start = shard -> (int) Math.min(end(), next + (long) shard * each);
        SearchResult[] own = new SearchResult[shards.size()];
        threads.each(shards.size(), local -> {
            int shard = ranks.rank() * shards.size() + local;
            int from = start.applyAsInt(shard);
            own[local] = (holdsOriginal(local) ? original : onCopy(local))
                    .map(delegate -> delegate.search(drivers, from, start.applyAsInt(shard + 1) - from))
                    .orElse(new SearchResult(each, Integer.MAX_VALUE, new BitSet()));
        });
        List<SearchResult> results = allGather(List.of(own));
        for (int shard = 0; shard < all; shard++) {
            searched += results.get(shard).searched();
            retired += results.get(shard).retired().cardinality();
            if (original.isPresent()) {
                original.get().retire(drivers, start.applyAsInt(shard), results.get(shard));
            }
        }
        rangeLength = results.stream().mapToInt(SearchResult::nextCount).min().orElseThrow();
        next = start.applyAsInt(all);
    }

    /** Not collective. */
    @Override
    public void close() {
        IntStream.range(0, copies.length).forEach(this::drop);
    }

    private int end() {
        return drivers.first() + drivers.states().length;
    }

    private boolean holdsOriginal(int local) {
        return local == 0 && ranks.isFirst();
    }

    private Optional<SearchDelegate> onCopy(int local) {
        return Optional.ofNullable(copies[local]).flatMap(SingleDeviceEngine::searchDelegate);
    }

    private void copy(Terms batch) {
        for (int local = 0; local < copies.length; local++) {
            try {
                if (copies[local] != null) {
                    copies[local].add(batch);
                }
            } catch (Engine.Full noRoom) {
                drop(local);
            }
        }
    }

    private void drop(int local) {
        if (copies[local] != null) {
            shards.get(local).release(copies[local]);
            copies[local] = null;
        }
    }

    private List<SearchResult> allGather(List<SearchResult> own) {
        Packer out = new Packer();
        out.list(
                own,
                each -> out.number(each.searched())
                        .number(each.nextCount())
                        .array(each.retired().toByteArray()));
        Function<Unpacker, SearchResult> read =
                in -> new SearchResult((int) in.number(), (int) in.number(), BitSet.valueOf(in.array()));
        return ranks.allGather(out.bytes()).stream()
                .flatMap(bytes -> new Unpacker(bytes).list(read).stream())
                .toList();
    }

    private Drivers broadcast(Optional<Drivers> ofFirst) {
        Packer out = new Packer();
        ofFirst.ifPresent(own -> out.number(own.table())
                .number(own.kind().ordinal())
                .number(own.first())
                .array(own.states()));
        Unpacker in = new Unpacker(ranks.broadcast(out.bytes()));
        return new Drivers(
                (int) in.number(), DeviceInfo.Kind.values()[(int) in.number()], (int) in.number(), in.array());
    }
}
