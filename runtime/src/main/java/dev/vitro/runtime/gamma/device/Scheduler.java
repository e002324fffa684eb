package dev.vitro.runtime.gamma.device;

import dev.vitro.kernels.gamma.ControlBlock.Entry;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.Layout;
import dev.vitro.runtime.gamma.device.policy.Choice;
import dev.vitro.runtime.gamma.device.policy.ChoiceResult;
import dev.vitro.runtime.gamma.device.policy.SchedulingPolicy;
import dev.vitro.runtime.gamma.device.policy.WideRule;
import dev.vitro.runtime.gamma.engine.Engine.State;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** Runs the strategy that the {@link SchedulingPolicy} chooses, a step at a time, and tells the policy what came of it. */
final class Scheduler {
    final SchedulingPolicy policy;
    private final DeviceRun run;
    private final Store store;
    private final PrefetchTuner prefetch = new PrefetchTuner();
    private final List<WideRule> wideRules;
    private Optional<Strategy> current = Optional.empty();
    private boolean anyHasDriven;
    private long probes;

    Scheduler(DeviceRun run) {
        this.run = run;
        store = run.store;
        policy = new SchedulingPolicy(run.plan, run.schedule);
        wideRules = WideRule.all(run.plan);
        setBulkStates();
    }

    /** Must come before terms are added from outside. */
    void beforeAdding() {
        interrupt();
        if (anyHasDriven) {
            wideRules.forEach(WideRule::noteAdded);
        }
    }

    /** Must come before the store is changed from outside. */
    void interrupt() {
        current.ifPresent(Strategy::abandon);
        current = Optional.empty();
        policy.interrupt();
    }

    /** Whether a strategy is under way, which nothing else may disturb. */
    boolean isBusy() {
        return current.isPresent();
    }

    /** Of all slices and rounds. */
    long probes() {
        return probes;
    }

    State step(long mostReactions) {
        boolean mayFire = mostReactions > 0;
        Strategy strategy = current.isPresent() ? current.get() : strategy(policy.choose(run.counters(), mayFire));
        // One that throws is not advanced again.
        current = Optional.empty();
        Optional<ChoiceResult> outcome = strategy.advance(mostReactions);
        if (outcome.isEmpty()) {
            current = Optional.of(strategy);
            return State.RUNNING;
        }
        probes += outcome.get().work().probes();
        policy.observe(outcome.get(), run.counters(), mayFire).ifPresent(this::delegate);
        boolean woke = outcome.get() instanceof ChoiceResult.Slice && wakeForWideRules();
        return outcome.get().isAtRest() && !woke
                ? State.AT_REST
                : !mayFire && outcome.get().wouldFire() ? State.AT_LIMIT : State.RUNNING;
    }

    private Strategy strategy(Choice choice) {
        if (choice instanceof Choice.Round round) {
            return Round.begin(run, round);
        } else if (choice instanceof Choice.Local local) {
            return LocalPass.overTable(run, local, policy.sizing(local.block()));
        } else if (choice instanceof Choice.Strided strided) {
            return new StridedPass(run, strided);
        } else if (choice instanceof Choice.Sort sort) {
            return unused -> {
                run.maintenance.sort(sort.table());
                return Optional.of(new ChoiceResult.Sorted());
            };
        } else if (choice instanceof Choice.OrderBacklog order) {
            return unused -> {
                run.maintenance.orderBacklog(order.table());
                return Optional.of(new ChoiceResult.Sorted());
            };
        }
        if (!anyHasDriven) {
            anyHasDriven = true;
            setBulkStates();
        }
        return new Slice(run, (Choice.Slice) choice, prefetch);
    }

    /** While no term has driven, the leading roles find every match. Later, terms that are added must try all roles. */
    private void setBulkStates() {
        for (int table = 0; table < store.tables(); table++) {
            boolean drives = run.plan.rolesOf(table).stream()
                    .anyMatch(role -> anyHasDriven || run.schedule.leads(run.plan, role));
            int driver = anyHasDriven ? Layout.WAITING : Layout.WAITING | Layout.LEADS;
            store.set(table, Field.BULK_STATE, Layout.ALIVE | (drives ? driver : 0));
        }
    }

    private boolean wakeForWideRules() {
        boolean woke = false;
        for (WideRule rule : wideRules) {
            OptionalInt table = rule.takeWaking(run.counters());
            table.ifPresent(run.maintenance::wake);
            woke |= table.isPresent();
        }
        return woke;
    }

    private void delegate(SchedulingPolicy.Delegation delegation) {
        run.count(Event.DELEGATION);
        int table = delegation.role().table();
        boolean again = (store.get(Entry.STOPPED_STATE) & Layout.DELEGATED) != 0;
        int role = 1 << run.plan.rolesOf(table).indexOf(delegation.role());
        store.set(table, Field.DELEGATED_ROLES, again ? store.get(table, Field.DELEGATED_ROLES) | role : role);
        store.setStates(table, store.get(Entry.STOPPED_ROW), (byte) (Layout.ALIVE | Layout.QUEUED | Layout.DELEGATED));
        run.maintenance.wake(delegation.partners());
    }
}
