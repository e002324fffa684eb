package dev.vitro.runtime.gamma.device;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.Vessel;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.runtime.gamma.Inits;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Makes the terms of the large {@code @init}s on the device: into vessels while that pays, and else into the store. */
final class Generators {
    private static final int PLACES_A_LAUNCH = 1 << 24;

    private final Reactor reactor;
    private final Store store;
    private final List<Plan.Generator> generators;
    private int current;
    private long next;
    private Optional<Brewing> brewing = Optional.empty();

    Generators(Reactor reactor) {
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
        return current == generators.size();
    }

    /** The terms of a table that are still to be made. */
    long unmade(int table) {
        long terms = 0;
        for (int number = current; number < generators.size(); number++) {
            Plan.Generator generator = generators.get(number);
            terms += (generator.count() - (number == current ? next : 0))
                    * generator.termsByTable().getOrDefault(table, 0);
        }
        return terms;
    }

    void step(long mostReactions) {
        long count = generators.get(current).count();
        if (next == 0 && count >= 8L << reactor.schedule.vesselBits()) {
            brewing =
                    reactor.vessel(new Vessel.Generated(current)).map(vessel -> new Brewing(reactor, vessel, 0, count));
        }
        if (brewing.isPresent() && !brewing.get().isOver() && mostReactions > 0) {
            brewing.get().step(mostReactions);
            next = brewing.get().next();
        } else {
            brewing = Optional.empty();
            generate();
        }
        if (next == count) {
            brewing = Optional.empty();
            next = 0;
            current++;
        }
    }

    private void generate() {
        Plan.Generator generator = generators.get(current);
        Map<Integer, Integer> terms = generator.termsByTable();
        terms.forEach((table, each) -> store.reserve(table, (generator.count() - next) * each));
        int places = (int) Math.min(PLACES_A_LAUNCH, generator.count() - next);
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
        next += places;
    }
}
