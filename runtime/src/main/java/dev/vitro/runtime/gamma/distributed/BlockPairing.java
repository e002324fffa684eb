package dev.vitro.runtime.gamma.distributed;

import dev.vitro.runtime.gamma.engine.Engine;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * A block nested-loop join, for terms that have no key and are too many for one shard. For a join of k slots the terms fall
 * into k blocks for each shard that they need. A match lies within some k blocks, so none is left once every set of k
 * blocks has rested on one shard.
 */
final class BlockPairing {
    private static final int MOST_SETS = 1 << 21;

    private final int slots;
    private final int shards;
    private final SplittableRandom random;

    /** Sets of blocks, as bits. */
    private final List<Long> untried = new ArrayList<>();

    private final Set<Long> current = new HashSet<>();

    BlockPairing(int slots, int shards, long seed) {
        this.slots = slots;
        this.shards = shards;
        random = new SplittableRandom(seed);
        double sets = 1;
        for (int chosen = 0; chosen < slots; chosen++) {
            sets = sets * (slots * shards - chosen) / (chosen + 1);
        }
        if (slots * shards >= Long.SIZE || sets > MOST_SETS) {
            throw new Engine.Full("a rule whose " + slots + " filters share no variable has terms for " + shards
                    + " devices, which are too many to try in every combination");
        }
        addSets(0, 0);
    }

    /** The shard of each block at the next step. The first set is drawn at random, so that no set waits for ever. */
    int[] nextStep() {
        int[] placed = new int[slots * shards];
        long taken = 0;
        int shard = 0;
        current.clear();
        int start = random.nextInt(untried.size());
        for (int i = 0; i < untried.size() && shard < shards; i++) {
            long set = untried.get((start + i) % untried.size());
            if ((set & taken) == 0) {
                for (long rest = set; rest != 0; rest &= rest - 1) {
                    placed[Long.numberOfTrailingZeros(rest)] = shard;
                }
                taken |= set;
                shard++;
                current.add(set);
            }
        }
        for (int block = 0, spare = shard * slots; block < placed.length; block++) {
            if ((taken >> block & 1) == 0) {
                placed[block] = spare++ / slots;
            }
        }
        return placed;
    }

    /** Notes that the shards have rested after the last step, and says whether every set has now been tried. */
    boolean completeStep() {
        untried.removeAll(current);
        return untried.isEmpty();
    }

    private void addSets(int block, long chosen) {
        if (Long.bitCount(chosen) == slots) {
            untried.add(chosen);
        } else if (block < slots * shards) {
            addSets(block + 1, chosen | 1L << block);
            addSets(block + 1, chosen);
        }
    }
}
