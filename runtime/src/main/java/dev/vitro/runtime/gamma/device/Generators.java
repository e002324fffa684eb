package dev.vitro.runtime.gamma.device;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.Vessel;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.Inits;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the terms of the large {@code @init}s on the device: into vessels while that pays, and else into the store. */
final class Generators {
    private static final int PLACES_A_LAUNCH = 1 << 24;

    private final Reactor reactor;
    private final Store store;
    private final List<Plan.Generator> generators;
    private final Deque<InitRange> unmade;
    private boolean begun;
    private Optional<Brewing> brewing = Optional.empty();

    Generators(Reactor reactor, List<InitRange> stretches) {
        unmade = new ArrayDeque<>(stretches);
        this.reactor = reactor;
        store = reactor.store;
        generators = reactor.plan.generators();
    }

    /** Stops the run if a kernel failed to make a term, counting its places from {@code first}. */
    static void refuseFault(Store store, int number, long first) {
        if (store.faulty().isPresent()) {
            Plan.Generator generator = store.plan.generators().get(number);
            Inits.expand(generator, first + store.faulty().getAsInt(), term -> {});
            throw VitroException.failed(Diagnostic.error(generator.source().span(), "a result is out of range"));
        }
    }

    boolean isDone() {
        return unmade.isEmpty();
    }

    /** Whether it is about to make many terms without vessels. */
    boolean isInert() {
        return begun
                && isLarge(unmade.element())
                && brewing.filter(Brewing::isPaying).isEmpty();
    }

    List<InitRange> unmade() {
        return List.copyOf(unmade);
    }

    /** The terms of a table that are still to be made. */
    long unmade(int table) {
        return InitRange.terms(unmade(), reactor.plan, table);
    }

    void step(long mostReactions) {
        int current = unmade.element().generator();
        long next = unmade.element().first();
        long end = unmade.element().end();
        if (!begun && isLarge(unmade.element())) {
            brewing = reactor.vessel(new Vessel.Generated(current)).map(vessel -> {
                new Upkeep(reactor).prepareFor(vessel);
                return new Brewing(reactor, vessel, unmade.element().first(), end);
            });
            begun = true;
            if (brewing.isEmpty()) {
                // Another device may yet take the stretch over.
                return;
            }
        }
        if (brewing.isPresent() && !brewing.get().isOver() && mostReactions > 0) {
            brewing.get().step(mostReactions);
            next = brewing.get().next();
        } else {
            brewing = Optional.empty();
            next += generate(current, next, end);
        }
        unmade.remove();
        if (next == end) {
            brewing = Optional.empty();
            begun = false;
        } else {
            unmade.addFirst(new InitRange(current, next, end));
        }
    }

    /** Whether it is worth a trial of vessels. */
    private boolean isLarge(InitRange stretch) {
        return stretch.end() - stretch.first() >= 8L << reactor.schedule.vesselBits();
    }

    /** Gives the number of places that it made. */
    private int generate(int current, long next, long end) {
        Plan.Generator generator = generators.get(current);
        Map<Integer, Integer> terms = generator.termsByTable();
        terms.forEach((table, each) -> store.reserve(table, (end - next) * each));
        int places = (int) Math.min(PLACES_A_LAUNCH, end - next);
        int share = reactor.schedule.isCpu() ? reactor.share(places) : 1;
        store.send();
        reactor.launch(
                reactor.kernel(Reactor.Part.MAIN, "generate" + current)
                        .with(next)
                        .with(places)
                        .with(share),
                places,
                share);
        store.receive();
        refuseFault(store, current, next);
        terms.forEach((table, each) -> store.appended(table, places * each));
        return places;
    }
}
