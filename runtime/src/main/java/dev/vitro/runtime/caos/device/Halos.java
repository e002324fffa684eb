package dev.vitro.runtime.caos.device;

import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Plane;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.function.Predicate;

/** Keeps the blocks' halos filled as deep as the next launch reads. */
final class Halos {
    private final Plan plan;
    private final Blocks blocks;
    /** For each pass and parity, made on first use. */
    private final Exchange[] afterPass;

    private int steps;

    Halos(Plan plan, Blocks blocks) {
        this.plan = plan;
        this.blocks = blocks;
        afterPass = new Exchange[2 * plan.passes().size()];
    }

    /** Fills every plane's halo for launches of this many steps, and keeps to that depth from now on. */
    void deepen(int newSteps, int parity) {
        steps = newSteps;
        // The agents keep their own bins' halos.
        int declared = Field.of(plan.dataflow().setup().program()).size();
        for (int i = 0; i < afterPass.length; i++) {
            if (afterPass[i] != null) {
                afterPass[i].close();
                afterPass[i] = null;
            }
        }
        try (Exchange all = exchange(plane -> plane.field() < declared, parity, 0)) {
            all.run(Exchange.NO_LAUNCH);
        }
    }

    /** Launches the stages of a pass at this parity, and refills the halos of what it writes. */
    void refresh(int pass, int parity, IntConsumer stages) {
        int slot = 2 * pass + parity;
        if (afterPass[slot] == null) {
            afterPass[slot] = exchange(plane -> plan.passes().get(pass).writes(plane.field()), parity, pass + 1);
        }
        afterPass[slot].run(stages);
    }

    private Exchange exchange(Predicate<Plane> chosen, int parity, int passesDone) {
        Map<Plane, Long> planes = new LinkedHashMap<>();
        for (Plane plane : plan.layout().planes()) {
            if (chosen.test(plane)) {
                planes.put(plane, plan.layout().offset(plane, parity, passesDone));
            }
        }
        return new Exchange(plan, blocks, planes, steps);
    }
}
