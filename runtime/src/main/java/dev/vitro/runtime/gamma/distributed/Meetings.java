package dev.vitro.runtime.gamma.distributed;

import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Table;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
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

    /** Sites are reviewed after so many rounds, or sooner if they have spent so many probes each. */
    private static final int ROUNDS_BETWEEN_REVIEWS = 4;

    private static final long PROBES_BETWEEN_REVIEWS = 1 << 20;

    /** Thinning that costs more probes than this for each term is not brisk. */
    private static final int PROBES_A_TERM = 64;

    /** Up to so many times a site's few terms are generated without a trial of how they react. */
    private static final int FEW_FOR_A_TRIAL = 4;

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
    private int roundsSinceReview;
    private long probesAtReview;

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

    /** Notes the initial memory, and says whether it had better start at one site. */
    boolean startsTogether(long[] terms) {
        searches.forEach(search -> search.reviewed = search.terms(terms));
        boolean thins = plan.reactions().stream()
                .anyMatch(reaction ->
                        allTables().stream().mapToInt(reaction::growth).sum() < 0);
        return mustAllMeet(terms) && (!thins || LongStream.of(terms).sum() <= FEW_FOR_A_TRIAL * capacity.few() * sites);
    }

    /**
     * Whether the memory fits one site, and the bulk of it has little to do apart: it is bound for rules without a key,
     * and at most changes its relation on the way.
     */
    boolean mustAllMeet(long[] terms) {
        long all = LongStream.of(terms).sum();
        Set<Integer> bulk = allTables().stream()
                .filter(table -> terms[table] > all / 4)
                .collect(Collectors.toCollection(HashSet::new));
        Predicate<Reaction> takesBulk =
                reaction -> reaction.slots().stream().anyMatch(slot -> bulk.contains(slot.table()));
        List<Reaction> solitary = plan.reactions().stream()
                .filter(reaction -> reaction.slots().size() == 1)
                .toList();
        for (int known = 0; known < bulk.size(); ) {
            known = bulk.size();
            solitary.stream()
                    .filter(takesBulk)
                    .forEach(reaction -> reaction.products().forEach(product -> bulk.add(product.table())));
        }
        List<Search> meeting = searches.stream()
                .filter(search -> takesBulk.test(search.reaction))
                .toList();
        return all <= capacity.most()
                && !meeting.isEmpty()
                && meeting.stream().allMatch(search -> search.key.isEmpty())
                && solitary.stream().filter(takesBulk).noneMatch(Meetings::repeats);
    }

    private static boolean repeats(Reaction solitary) {
        return solitary.products().stream()
                .anyMatch(product -> product.table() == solitary.slots().get(0).table());
    }

    void gatheredAll() {
        for (Search search : searches) {
            search.arranged = false;
            search.gathered = true;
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
    Optional<Arrangement> review(long[] terms, long probes) {
        long spent = probes - probesAtReview;
        if (++roundsSinceReview < ROUNDS_BETWEEN_REVIEWS && spent < PROBES_BETWEEN_REVIEWS * sites) {
            return Optional.empty();
        }
        roundsSinceReview = 0;
        probesAtReview = probes;
        Optional<Search> stalled = Optional.empty();
        for (Search search : searches) {
            long own = search.terms(terms);
            long brisk = Math.max(Math.min(own / 8, BRISK_THINNING), spent / PROBES_A_TERM);
            if (isBulkWithoutKey(search, terms) && !search.gathered && search.reviewed - own < brisk) {
                stalled = Optional.of(search);
            }
            search.reviewed = own;
        }
        return stalled.map(search -> {
            searches.forEach(other -> other.arranged = false);
            return gather(search, search.tables);
        });
    }

    private boolean isBulkWithoutKey(Search search, long[] terms) {
        long own = search.terms(terms);
        return search.key.isEmpty()
                && search.mayMatch(terms)
                && own <= capacity.most()
                && own >= LongStream.of(terms).sum() / 4;
    }

    private Set<Integer> allTables() {
        return plan.tables().stream().map(Table::number).collect(Collectors.toSet());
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
            return gather(search, allTables());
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
