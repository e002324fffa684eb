package dev.vitro.runtime.gamma.device.policy;

import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.List;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;

/** When the terms of a {@linkplain Reaction#isWide wide} reaction's only role must drive again. */
public final class WideRule {
    private final Role role;

    /** Those that make terms for its other slots. */
    private final List<Reaction> suppliers;

    private long supplied;
    private boolean added;

    private WideRule(Plan plan, Role role) {
        this.role = role;
        Set<Integer> partners = role.steps().stream()
                .skip(1)
                .map(step -> role.slot(step).table())
                .collect(Collectors.toSet());
        suppliers = plan.reactions().stream()
                .filter(reaction -> reaction.products().stream().anyMatch(made -> partners.contains(made.table())))
                .toList();
    }

    public static List<WideRule> all(Plan plan) {
        return plan.roles().stream()
                .filter(role -> role.reaction().isWide())
                .map(role -> new WideRule(plan, role))
                .toList();
    }

    /** Terms have come from outside. */
    public void noteAdded() {
        added = true;
    }

    /** The table that must be woken now, if there may be a match without a driver and its last waking is over. */
    public OptionalInt takeWaking(Counters counters) {
        long fired = suppliers.stream()
                .mapToLong(reaction -> counters.fired()[reaction.number()])
                .sum();
        if (!added && fired == supplied
                || counters.table(role.table()).backlog() > 0
                || role.reaction().slots().stream()
                        .anyMatch(slot -> counters.table(slot.table()).live() == 0)) {
            return OptionalInt.empty();
        }
        added = false;
        supplied = fired;
        return OptionalInt.of(role.table());
    }
}
