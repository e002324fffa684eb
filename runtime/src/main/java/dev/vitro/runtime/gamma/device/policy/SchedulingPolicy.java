package dev.vitro.runtime.gamma.device.policy;

import dev.vitro.kernels.gamma.ControlBlock.Status;
import dev.vitro.kernels.gamma.LocalBlock;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Ranking;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * Chooses how the store reacts next. Its choices depend only on the counters and outcomes that it has been shown, never
 * on a device or a clock, so a run can be repeated. Only a slice ends the run, and slices alone make it fair.
 */
public final class SchedulingPolicy {
    /** The driver that was stopped gives up the role, and every term of the table of partners drives instead. */
    public record Delegation(Role role, int partners) {}

    private static final int LEAST_QUEUE_TURNS = 1024;

    private final Plan plan;
    private final Schedule schedule;
    private final Thresholds thresholds;
    private final RoundPolicy rounds;
    private final LocalPolicy local;
    private final SortPolicy sorts;
    private final SharingPolicy sharing;
    private final List<StridePolicy> strides = new ArrayList<>();
    private final List<RankingPolicy> rankings = new ArrayList<>();
    private int stepsSinceSlice;

    /** Whether a slice has used up its budget since the store was at rest. A tiny run builds no parallel kernels. */
    private boolean large;

    /** The round that will finish a search that was too long for a slice. */
    private Optional<Choice> longSearch = Optional.empty();

    /** Whether the last long search was left until after a local pass. */
    private boolean postponed;

    public SchedulingPolicy(Plan plan, Schedule schedule) {
        this(plan, schedule, Thresholds.DEFAULT);
    }

    SchedulingPolicy(Plan plan, Schedule schedule, Thresholds thresholds) {
        this.plan = plan;
        this.schedule = schedule;
        this.thresholds = thresholds;
        rounds = new RoundPolicy(plan, schedule, thresholds.rounds());
        local = new LocalPolicy(plan, schedule, thresholds.local());
        sorts = new SortPolicy(plan, schedule, thresholds.sorts());
        sharing = new SharingPolicy(plan, schedule, thresholds.sharing());
        for (int exchange = 0; exchange < plan.exchanges().size(); exchange++) {
            strides.add(new StridePolicy(plan, exchange, schedule, thresholds.strides()));
        }
        for (int table = 0; table < plan.tables().size(); table++) {
            Ranking.of(plan, table)
                    .ifPresent(ranking -> rankings.add(new RankingPolicy(plan, ranking, schedule, thresholds.sorts())));
        }
    }

    /** @param mayFire if not, the choice only finds out whether a rule could */
    public Choice choose(Counters counters, boolean mayFire) {
        sharing.before(counters);
        Optional<Choice> choice = sorts.choose();
        if (choice.isEmpty()) {
            choice = longSearch;
            longSearch = Optional.empty();
        }
        for (int ranking = 0; choice.isEmpty() && ranking < rankings.size(); ranking++) {
            choice = rankings.get(ranking).choose(counters);
        }
        if (choice.isEmpty() && ++stepsSinceSlice < thresholds.slices().mostStepsApart()) {
            choice = parallel(counters, mayFire);
        }
        if (choice.isPresent()) {
            return choice.get();
        }
        stepsSinceSlice = 0;
        long queueTurns = LEAST_QUEUE_TURNS + thresholds.slices().queueTurnsPerTerm() * counters.live();
        return new Choice.Slice(
                schedule.sliceProbes() / thresholds.slices().overdraw(), (int) Math.min(1 << 30, queueTurns));
    }

    /** Learns from the outcome of the last choice. A delegation must be made before the store changes. */
    public Optional<Delegation> observe(ChoiceResult outcome, Counters counters, boolean mayFire) {
        if (outcome instanceof ChoiceResult.Slice slice) {
            searched(slice.work(), counters);
            return afterSlice(slice, counters, mayFire);
        } else if (outcome instanceof ChoiceResult.Round round) {
            searched(round.work(), counters);
            rounds.observe(round);
            stepsSinceSlice += round.rounds() - 1;
        } else if (outcome instanceof ChoiceResult.Local pass) {
            local.observe(pass);
            // A slice thins out what the blocks have left, before a round searches from all of it.
            stepsSinceSlice = thresholds.slices().mostStepsApart();
        } else if (outcome instanceof ChoiceResult.Strided strided) {
            strides.get(strided.exchange()).observe(counters);
        }
        return Optional.empty();
    }

    /** The store is about to be changed from outside, so the driver of a long search may not stay first. */
    public void interrupt() {
        longSearch = Optional.empty();
    }

    /** Nothing if local blocks are of no use for these terms as the store stands, or would not fit. */
    public Optional<LocalBlock> localBlock(LocalBlock.Source source, Counters counters) {
        return local.usable(source, counters);
    }

    public LocalSizing sizing(LocalBlock block) {
        return new LocalSizing(block, schedule, thresholds.local());
    }

    public SharingPolicy sharing() {
        return sharing;
    }

    private Optional<Choice> parallel(Counters counters, boolean mayFire) {
        Optional<Choice> choice = Optional.empty();
        for (int exchange = 0; mayFire && choice.isEmpty() && exchange < strides.size(); exchange++) {
            choice = strides.get(exchange).choose(counters);
        }
        if (large && mayFire && choice.isEmpty()) {
            choice = local.choose(counters);
        }
        return large && choice.isEmpty() ? rounds.choose(counters) : choice;
    }

    private void searched(ChoiceResult.Work work, Counters counters) {
        rounds.observe(work);
        sorts.observe(work, counters);
        sharing.observe(work);
    }

    private Optional<Delegation> afterSlice(ChoiceResult.Slice slice, Counters counters, boolean mayFire) {
        Status status = slice.status();
        large = status != Status.RESTING && (large || status != Status.FULL);
        rounds.tick();
        local.tick();
        // On a GPU, one driver that fires most of a slice's reactions leaves the device idle.
        boolean dominates = !schedule.isCpu()
                && slice.lastDriveReactions() > Math.max(slice.work().reactions() / 2, schedule.fewestDrivers());
        if (slice.stopped().isEmpty() || status == Status.LIMITED && !dominates) {
            return Optional.empty();
        }
        Role role = slice.stopped().get();
        Optional<Delegation> delegation = delegation(role, counters);
        // Nor may such a driver keep a GPU from the backlog, whose terms can find many of its matches at once.
        if (delegation.isPresent() || !schedule.isCpu()) {
            rounds.preferBacklog();
        }
        if (status == Status.TOO_LONG) {
            // Local blocks spare nested scans so much that they go first; not twice running, or the search might
            // starve.
            postponed = !postponed && mayFire && local.sparesNestedScans(role.table(), counters);
            if (delegation.isEmpty() && !postponed) {
                longSearch = Optional.of(new Choice.Round(role.table(), false, schedule.items(), 1));
            }
        }
        return delegation;
    }

    /** A kept driver with a vast search, such as the term that switches a packet on, would hold up everything. */
    private Optional<Delegation> delegation(Role role, Counters counters) {
        int largest = role.table();
        for (Role.Step step : role.steps()) {
            int table = role.slot(step).table();
            largest = counters.table(table).live() > counters.table(largest).live() ? table : largest;
        }
        long own = counters.table(role.table()).live();
        return schedule.mayDelegate(plan, role)
                        && counters.table(largest).live() > thresholds.slices().delegationRatio() * own
                ? Optional.of(new Delegation(role, largest))
                : Optional.empty();
    }
}
