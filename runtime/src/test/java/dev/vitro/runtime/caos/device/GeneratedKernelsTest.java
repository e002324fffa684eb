package dev.vitro.runtime.caos.device;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.runtime.caos.generated.EngineComparison;
import dev.vitro.runtime.caos.generated.Family;
import dev.vitro.runtime.caos.generated.GeneratedProgram;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

/** Generated programs give the reference engine's results under every representation, schedule and partition. */
class GeneratedKernelsTest {
    @Provide
    Arbitrary<GeneratedProgram> finite() {
        return GeneratedProgram.arbitrary(Family.FINITE);
    }

    @Provide
    Arbitrary<GeneratedProgram> general() {
        return GeneratedProgram.arbitrary(Family.GENERAL);
    }

    @Property(tries = 12, seed = "1")
    void bitPlanesAgree(@ForAll("finite") GeneratedProgram program) {
        assertAgrees(program, "planes");
    }

    @Property(tries = 12, seed = "2")
    void arraysAgree(@ForAll("general") GeneratedProgram program) {
        assertAgrees(program, "arrays");
    }

    /** The program's seed also decides the depth of fusion, the rows and the partition. */
    static void assertAgrees(GeneratedProgram program, String representation) {
        SplittableRandom random = new SplittableRandom(program.seed());
        Setup setup = program.setup();
        EngineComparison comparison = new EngineComparison(program);
        for (String style : List.of("cpu", "gpu")) {
            String schedule = representation + "," + style
                    + (style.equals("cpu") && random.nextInt(3) == 0 ? ",lockstep" : ",steps=" + random.nextInt(6))
                    + ",rows=" + (1 << random.nextInt(3)) + ",overlap";
            int devices = random.nextInt(4) == 0 ? 2 : 1;
            Optional<List<Integer>> parts = random.nextInt(3) == 0
                    ? Optional.of(setup.extents().stream()
                            .map(extent -> 1 + random.nextInt(Math.min(extent, 3)))
                            .toList())
                    : Optional.empty();
            comparison.assertAgrees(
                    schedule + " on " + devices + " devices in parts " + parts,
                    same -> Engines.open(same, schedule, devices, parts));
        }
    }
}
