package dev.vitro.kernels.gamma;

import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Role;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * A private block of memory in which one work item lets a share of some terms react. Any part of a multiset may react
 * alone, so this needs no claims. What is left is flushed to the store.
 *
 * @param tables those that the terms, and whatever they can turn into, belong to
 * @param roles those that start in these tables, and only read any other, which is then the store's
 */
public record LocalBlock(Source source, List<Integer> tables, List<Role> roles) {
    /** Where the terms come from. */
    public sealed interface Source {}

    public record Generated(int generator) implements Source {}

    /** The drivers among a table's rows. */
    public record Stored(int table) implements Source {}

    /** Nothing if no rule can fire on such terms alone, or if strided passes would serve them better. */
    public static Optional<LocalBlock> of(Plan plan, Source source) {
        Set<Integer> tables = new TreeSet<>();
        if (source instanceof Generated generated) {
            plan.generators().get(generated.generator).terms().forEach(term -> tables.add(term.table()));
        } else {
            tables.add(((Stored) source).table);
        }
        Predicate<Role> enabled =
                role -> tables.contains(role.table()) && plan.isLocal(role.reaction()) && fits(role.reaction(), tables);
        for (int known = 0; known < tables.size(); ) {
            known = tables.size();
            for (Role role : plan.roles()) {
                if (enabled.test(role)) {
                    role.reaction().products().forEach(product -> tables.add(product.table()));
                }
            }
        }
        List<Role> roles = plan.roles().stream().filter(enabled).toList();
        // A block would move the rows that a `@once` rule is going through.
        boolean enumerated = source instanceof Stored stored
                && plan.enumerations().stream().anyMatch(role -> role.reads(stored.table));
        return roles.isEmpty() || enumerated || plan.exchanges().stream().anyMatch(enabled)
                ? Optional.empty()
                : Optional.of(new LocalBlock(source, List.copyOf(tables), roles));
    }

    public boolean nestsScans() {
        return roles.stream().anyMatch(role -> role.scans() > 1);
    }

    /** The tables of the store that a role reads. */
    public List<Integer> shared(Role role) {
        return role.reaction().slots().stream()
                .map(Reaction.Slot::table)
                .filter(table -> !tables.contains(table))
                .toList();
    }

    /**
     * Terms outside may serve as a switch, such as a packet's, or as all the partners of one term. A reaction that needs
     * both them and partners inside would seldom find these.
     */
    private static boolean fits(Reaction reaction, Set<Integer> tables) {
        List<Reaction.Slot> inside = reaction.slots().stream()
                .filter(slot -> tables.contains(slot.table()))
                .toList();
        boolean lone = inside.size() == 1 && !inside.get(0).kept();
        return reaction.slots().stream()
                .allMatch(slot -> inside.contains(slot)
                        || slot.kept() && (lone || slot.pattern().variables().isEmpty()));
    }

    public long bytes(Plan plan, Schedule schedule) {
        return bytes(plan, schedule, tables.size());
    }

    /** Where the first so many of its tables end. */
    long bytes(Plan plan, Schedule schedule, int firstTables) {
        long bytes = 0;
        for (int table : tables.subList(0, firstTables)) {
            bytes += new Layout(plan.tables().get(table)).bytes(schedule.blockBits());
        }
        return bytes;
    }
}
