package dev.vitro.runtime.gamma.spread;

import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Decides which terms meet next, and when none need to. A reaction of several slots is settled once each of its possible
 * matches has rested at some site, and stays so until a term is added to one of its tables. It goes by the job's totals
 * alone, so every rank decides alike.
 */
final class Meetings {
    /** So many fewer terms from one review to the next is brisk, however many are left. */
    private static final long BRISK_THINNING = 1 << 16;

    /** What is known of the matches of one reaction that span sites. */
    private static final class Search {
        final Reaction reaction;
        final Set<Integer> tables = new TreeSet<>();
        final Optional<int[][]> key;
        Optional<Tour> tour = Optional.empty();
        boolean settled;

        /** Whether its terms have been gathered since the sites were last evened out. */
        boolean gathered;

        /** Whether the terms lie as they were arranged for this reaction, with none added since. */
        boolean arranged;

        /** Its terms when the sites were last reviewed. */
        long reviewed = Long.MAX_VALUE;

        Search(Reaction reaction, Plan plan) {
            this.reaction = reaction;
            reaction.slots().forEach(slot -> tables.add(slot.table()));
            key = Keys.of(reaction, plan);
        }

        long terms(long[] byTable) {
            return tables.stream().mapToLong(table -> byTable[table]).sum();
        }

        boolean mayMatch(long[] byTable) {
            return !settled && tables.stream().allMatch(table -> byTable[table] > 0);
        }
    }

    private final Plan plan;
    private final int sites;
    private final List<Search> searches = new ArrayList<>();
    private Capacity capacity;
    private int turn;
    private long tours;

    /** Meetings that moved far more terms than reacted. */
    private int wasted;

    Meetings(Plan plan, int sites, Capacity capacity) {
        this.plan = plan;
        this.sites = sites;
        this.capacity = capacity;
        for (Reaction reaction : plan.reactions()) {
            if (reaction.slots().size() > 1) {
                searches.add(new Search(reaction, plan));
            }
        }
    }

    void added(int table) {
        for (Search search : searches) {
            if (search.tables.contains(table)) {
                search.settled = false;
                search.arranged = false;
                search.tour = Optional.empty();
            }
        }
    }

    /** Evens the sites out. One has just held so many terms, and may have had no room for more. */
    Arrangement scatter(long heaviest, boolean full) {
        for (Search search : searches) {
            search.arranged = false;
            search.gathered = false;
        }
        wasted = 0;
        if (full) {
            capacity = capacity.atMost(heaviest / 2);
        }
        return new Arrangement.Scattered(sites);
    }

    /**
     * Nothing if no match spans sites.
     *
     * @param terms by table
     * @param rested whether every site is at rest
     * @param reactions since the last meeting
     */
    Optional<Arrangement> next(long[] terms, boolean rested, long reactions) {
        for (Search search : searches) {
            if (search.arranged && rested) {
                search.settled = search.tour.map(Tour::rested).orElse(true);
            }
            search.arranged = false;
        }
        for (int i = 0; i < searches.size(); i++) {
            Search search = searches.get(turn);
            turn = (turn + 1) % searches.size();
            if (search.mayMatch(terms)) {
                wasted += reactions < LongStream.of(terms).sum() / 4 ? 1 : 0;
                search.arranged = true;
                return Optional.of(arrange(search, terms));
            }
        }
        return Optional.empty();
    }

    /**
     * Looks at sites that are still at work. Terms without a key must meet at one site in the end, so keeping them apart pays
     * only while it thins them out; a site that lacks their partners would search in vain for a long time.
     */
    Optional<Arrangement> review(long[] terms) {
        Optional<Search> stalled = Optional.empty();
        for (Search search : searches) {
            long own = search.terms(terms);
            if (search.key.isEmpty()
                    && search.mayMatch(terms)
                    && !search.gathered
                    && own <= capacity.most()
                    && own >= LongStream.of(terms).sum() / 4
                    && search.reviewed - own < Math.min(own / 8, BRISK_THINNING)) {
                stalled = Optional.of(search);
            }
            search.reviewed = own;
        }
        return stalled.map(search -> {
            searches.forEach(other -> other.arranged = false);
            return gather(search, search.tables);
        });
    }

    private Arrangement gather(Search search, Set<Integer> tables) {
        search.tour = Optional.empty();
        search.gathered = true;
        return new Arrangement.Gathered(tables);
    }

    private Arrangement arrange(Search search, long[] terms) {
        long all = LongStream.of(terms).sum();
        long own = search.terms(terms);
        // A chain of reactions that hops from site to site runs far faster at one.
        boolean hopping = wasted > 2 * searches.size() + 2;
        if (all <= capacity.few() || hopping && all <= capacity.most()) {
            return gather(search, IntStream.range(0, terms.length).boxed().collect(Collectors.toSet()));
        }
        if (search.key.isPresent()) {
            return new Arrangement.Hashed(
                    search.key.get(), IntStream.range(0, sites).toArray());
        }
        if (own <= capacity.most()) {
            return gather(search, search.tables);
        }
        if (search.tour.isEmpty()) {
            int needed = (int) Math.min(sites, (own - 1) / capacity.most() + 1);
            search.tour = Optional.of(new Tour(search.reaction.slots().size(), needed, tours++));
        }
        int[][] columns = new int[terms.length][];
        for (int table : search.tables) {
            columns[table] = IntStream.range(
                            0, plan.tables().get(table).columns().size())
                    .toArray();
        }
        return new Arrangement.Hashed(columns, search.tour.get().next());
    }
}
