package dev.vitro.runtime.gamma.device;

import static dev.vitro.kernels.gamma.Parameters.FIRST;

import dev.vitro.kernels.gamma.EntryPoint;
import dev.vitro.kernels.gamma.LocalBlock;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.gamma.device.policy.SchedulingPolicy;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.Inits;
import dev.vitro.runtime.opencl.KernelArguments;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the terms of the large {@code @init}s on the device: into local blocks while that pays, and else into the store. */
final class Generators {
    private static final int PLACES_A_LAUNCH = 1 << 24;

    private final DeviceRun run;
    private final Store store;
    private final SchedulingPolicy policy;
    private final List<Plan.Generator> generators;
    private final Deque<InitRange> unmade;
    private boolean begun;
    private Optional<LocalPass> pass = Optional.empty();

    Generators(DeviceRun run, SchedulingPolicy policy, List<InitRange> ranges) {
        unmade = new ArrayDeque<>(ranges);
        this.policy = policy;
        this.run = run;
        store = run.store;
        generators = run.plan.generators();
    }

    /** Stops the run if a kernel failed to make a term, counting its places from {@code first}. */
    static void refuseFault(Store store, int number, long first) {
        if (store.firstFault().isPresent()) {
            Plan.Generator generator = store.plan.generators().get(number);
            throw Inits.failure(generator, first + store.firstFault().getAsInt());
        }
    }

    boolean isDone() {
        return unmade.isEmpty();
    }

    /** Whether it is about to make many terms without local blocks. */
    boolean isInert() {
        return begun
                && isLarge(unmade.element())
                && pass.filter(LocalPass::isPaying).isEmpty();
    }

    List<InitRange> unmade() {
        return List.copyOf(unmade);
    }

    /** The terms of a table that are still to be made. */
    long unmade(int table) {
        return InitRange.terms(unmade(), run.plan, table);
    }

    void step(long mostReactions) {
        int current = unmade.element().generator();
        long next = unmade.element().first();
        long end = unmade.element().end();
        if (!begun && isLarge(unmade.element())) {
            pass = policy.localBlock(new LocalBlock.Generated(current), run.counters())
                    .map(block -> {
                        LocalPass.prepare(run, block);
                        return new LocalPass(
                                run,
                                block,
                                policy.sizing(block),
                                unmade.element().first(),
                                end);
                    });
            begun = true;
            if (pass.isEmpty()) {
                // Another device may yet take the range over.
                return;
            }
        }
        if (pass.isPresent() && pass.get().isPaying() && mostReactions > 0) {
            pass.get().advance(mostReactions);
            next = pass.get().next();
        } else {
            pass = Optional.empty();
            next += generate(current, next, end);
        }
        unmade.remove();
        if (next == end) {
            pass = Optional.empty();
            begun = false;
        } else {
            unmade.addFirst(new InitRange(current, next, end));
        }
    }

    /** Whether it is worth a trial of local blocks. */
    private boolean isLarge(InitRange range) {
        return range.end() - range.first() >= 8L << run.schedule.blockBits();
    }

    /** Gives the number of places that it made. */
    private int generate(int current, long next, long end) {
        Plan.Generator generator = generators.get(current);
        Map<Integer, Integer> terms = generator.termsByTable();
        terms.forEach((table, each) -> store.reserve(table, (end - next) * each));
        int places = (int) Math.min(PLACES_A_LAUNCH, end - next);
        int share = run.schedule.isCpu() ? run.share(places) : 1;
        store.send();
        run.launchShares(EntryPoint.GENERATE, new KernelArguments().set(FIRST, next), places, share, current);
        store.receive();
        refuseFault(store, current, next);
        terms.forEach((table, each) -> store.appended(table, places * each));
        return places;
    }
}
