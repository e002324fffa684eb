package dev.vitro.runtime.gamma.distributed;

import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.Packer;
import dev.vitro.runtime.format.Unpacker;
import dev.vitro.runtime.gamma.distributed.Shard.Status;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.TermChannel;
import dev.vitro.runtime.gamma.terms.Batcher;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** One move of terms to the shards that a partitioning gives them. Each rank has the same number of shards. */
final class TermExchange {
    private final Partitioning target;
    private final JobCounters totals;
    private final PartitioningPolicy policy;

    /** By shard of the job, what this rank sends it. */
    private final List<Deque<Terms>> outgoing;

    private long turn;

    TermExchange(Partitioning target, JobCounters totals, PartitioningPolicy policy) {
        this.target = target;
        this.totals = totals;
        this.policy = policy;
        outgoing = queues();
    }

    /** Collective. */
    void run(List<Shard> own, Communicator ranks) {
        for (int local = 0; local < own.size(); local++) {
            unload(own.get(local), ranks.rank() * own.size() + local);
        }
        if (gathersUnmade()) {
            gatherUnmade(own, ranks);
        }
        TermChannel channel = new TermChannel(ranks);
        for (int local = 0; local < own.size(); local++) {
            List<Deque<Terms>> byRank = IntStream.iterate(
                            local, shard -> shard < outgoing.size(), shard -> shard + own.size())
                    .mapToObj(outgoing::get)
                    .toList();
            channel.allToAll(byRank, own.get(local)::add);
        }
    }

    /** Takes all of a shard's terms out, those that stay included, unless it can keep its engine. */
    private void unload(Shard shard, int number) {
        long[] held = shard.terms();
        boolean receivesAll = target instanceof Partitioning.Gather && number == 0;
        boolean reloads = shard.is(Status.FULL)
                || gathersUnmade()
                || receivesAll
                        && policy.reloads(
                                moving(totals.terms()) - moving(held),
                                LongStream.of(held).sum());
        if (!reloads && (receivesAll || moving(held) == 0)) {
            return;
        }
        List<Deque<Terms>> parts = split(shard, number);
        if (reloads
                || IntStream.range(0, parts.size())
                        .anyMatch(to -> to != number && !parts.get(to).isEmpty())) {
            shard.clear();
            IntStream.range(0, parts.size()).forEach(to -> outgoing.get(to).addAll(parts.get(to)));
        }
    }

    private List<Deque<Terms>> split(Shard shard, int number) {
        int tables = totals.terms().length;
        List<Deque<Terms>> parts = queues();
        Batcher batcher = new Batcher(
                Batcher.ROWS, (key, batch) -> parts.get(key / tables).add(batch));
        turn = number;
        shard.stream(shape -> true, (table, terms) -> {
            if (!target.moves(table) || target instanceof Partitioning.Gather) {
                parts.get(target.moves(table) ? 0 : number).add(terms);
                return;
            }
            for (int row = 0; row < terms.size(); row++) {
                batcher.add(target.shard(table, terms, row, turn++) * tables + table, terms, row);
            }
        });
        batcher.flush();
        return parts;
    }

    private boolean gathersUnmade() {
        return target instanceof Partitioning.Gather && totals.any(Status.GENERATING);
    }

    /** The first shard is to generate what all were, which is quicker than moving it. */
    private static void gatherUnmade(List<Shard> own, Communicator ranks) {
        Packer out = new Packer();
        out.list(
                own.stream().flatMap(shard -> shard.unmade().stream()).toList(), range -> out.numbers(range.numbers()));
        List<InitRange> all = ranks.gather(out.bytes()).stream()
                .flatMap(bytes -> new Unpacker(bytes).list(in -> InitRange.of(in.numbers())).stream())
                .toList();
        own.forEach(shard -> shard.assign(shard == own.get(0) ? InitRange.joined(all) : List.of()));
    }

    private long moving(long[] byTable) {
        return IntStream.range(0, byTable.length)
                .filter(target::moves)
                .mapToLong(table -> byTable[table])
                .sum();
    }

    private List<Deque<Terms>> queues() {
        return Stream.<Deque<Terms>>generate(ArrayDeque::new)
                .limit(totals.shards())
                .toList();
    }
}
