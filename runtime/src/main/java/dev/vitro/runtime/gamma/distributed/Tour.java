package dev.vitro.runtime.gamma.distributed;

import dev.vitro.runtime.gamma.engine.Engine;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;

/**
 * Brings together, in turn, every combination of terms that are too many for one site and have no key. For a reaction
 * of k slots the terms fall into k groups for each site that they need. A match lies within some k groups, so none is
 * left once every set of k groups has rested at one site.
 */
final class Tour {
    private static final int MOST_SETS = 1 << 21;

    private final int slots;
    private final int sites;
    private final SplittableRandom random;

    /** Sets of groups, as bits. */
    private final List<Long> unmet = new ArrayList<>();

    private final Set<Long> meeting = new HashSet<>();

    Tour(int slots, int sites, long seed) {
        this.slots = slots;
        this.sites = sites;
        random = new SplittableRandom(seed);
        double sets = 1;
        for (int chosen = 0; chosen < slots; chosen++) {
            sets = sets * (slots * sites - chosen) / (chosen + 1);
        }
        if (slots * sites >= Long.SIZE || sets > MOST_SETS) {
            throw new Engine.Full("a rule whose " + slots + " filters share no variable has terms for " + sites
                    + " devices, which are too many to try in every combination");
        }
        list(0, 0);
    }

    /** The site of each group at the next meeting. Where the search starts is drawn, so that no set waits for ever. */
    int[] next() {
        int[] placed = new int[slots * sites];
        long taken = 0;
        int site = 0;
        meeting.clear();
        int start = random.nextInt(unmet.size());
        for (int i = 0; i < unmet.size() && site < sites; i++) {
            long set = unmet.get((start + i) % unmet.size());
            if ((set & taken) == 0) {
                for (long rest = set; rest != 0; rest &= rest - 1) {
                    placed[Long.numberOfTrailingZeros(rest)] = site;
                }
                taken |= set;
                site++;
                meeting.add(set);
            }
        }
        for (int group = 0, spare = site * slots; group < placed.length; group++) {
            if ((taken >> group & 1) == 0) {
                placed[group] = spare++ / slots;
            }
        }
        return placed;
    }

    /** Notes that the last meeting came to rest, and says whether all the sets now have. */
    boolean rested() {
        unmet.removeAll(meeting);
        return unmet.isEmpty();
    }

    private void list(int group, long chosen) {
        if (Long.bitCount(chosen) == slots) {
            unmet.add(chosen);
        } else if (group < slots * sites) {
            list(group + 1, chosen | 1L << group);
            list(group + 1, chosen);
        }
    }
}
