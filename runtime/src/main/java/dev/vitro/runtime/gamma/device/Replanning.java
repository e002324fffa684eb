package dev.vitro.runtime.gamma.device;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.gamma.ControlBlock.Field;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Role;
import dev.vitro.kernels.gamma.plan.Sample;
import dev.vitro.kernels.gamma.plan.Table;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Plans the joins again from the terms as they stand, once a reaction has made so many probes that an estimate may be wrong. */
final class Replanning {
    private static final int SAMPLED_ROWS = 4096;
    /** The first attempt waits for the probes of so many slices, as a new plan costs a build of the kernels. */
    private static final int SLICES = 8;
    /** A reaction is costly beyond so many probes for each term and firing, which also repay reading every term. */
    private static final int PROBES_EACH = 32;
    /** Of the probes, from one attempt to the next. */
    private static final int GROWTH = 4;

    /** By reaction, its probes when the run began, and how many more it must make before the next attempt. */
    private final long[] before;

    private final long[] patience;

    private final Set<Integer> costly = new HashSet<>();

    Replanning(DeviceRun run) {
        before = run.usage.probes.clone();
        patience = new long[before.length];
        Arrays.fill(
                patience, Math.max(run.schedule.launchProbes() / SLICES, (long) SLICES * run.schedule.sliceProbes()));
    }

    /** A plan in which a costly reaction searches in another way, if there is one, and room to move the terms. */
    Optional<Plan> better(DeviceRun run) {
        for (Reaction reaction : run.plan.reactions()) {
            int number = reaction.number();
            long probes = run.usage.probes[number] - before[number];
            if (probes < patience[number]
                    || probes / PROBES_EACH < run.counters().live() + run.log.fired[number]) {
                continue;
            }
            patience[number] = GROWTH * probes;
            costly.add(number);
            if (run.store.bytes() <= run.store.queue.device().info().memory() / 8) {
                Plan plan = run.plan.replanned(
                        run.plan.tables().stream()
                                .map(table -> sample(run, table))
                                .toList(),
                        costly);
                return Optional.of(plan)
                        .filter(other -> !searches(other, reaction).equals(searches(run.plan, reaction)));
            }
        }
        return Optional.empty();
    }

    /** A step without its index's number, which other reactions may change. */
    private record Visit(int slot, List<Expr> key) {}

    private static Set<List<Visit>> searches(Plan plan, Reaction reaction) {
        return plan.roles().stream()
                .filter(role -> role.reaction() == reaction)
                .map(role -> role.steps().stream()
                        .map(step -> new Visit(
                                step.slot(), step.access() instanceof Role.Lookup lookup ? lookup.key() : List.of()))
                        .toList())
                .collect(Collectors.toSet());
    }

    private static Sample sample(DeviceRun run, Table table) {
        int live = run.store.get(table.number(), Field.LIVE);
        int columns = table.columns().size();
        SplittableRandom random = new SplittableRandom(live);
        List<long[]> rows = new ArrayList<>();
        new Transfers(run.store)
                .stream(
                        table.number(),
                        terms -> IntStream.range(0, terms.size())
                                .filter(row -> random.nextInt(live) < SAMPLED_ROWS)
                                .forEach(row -> rows.add(IntStream.range(0, columns)
                                        .mapToLong(
                                                column -> terms.column(column).bits(row))
                                        .toArray())));
        return new Sample(live, columns, rows);
    }
}
