package dev.vitro.runtime.caos.generated;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Precision;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.source.Source;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;

/** A random, correct CAOS program, which its family and seed reproduce. About one in fifty can fault. */
public record GeneratedProgram(Family family, long seed, String text) {
    public static GeneratedProgram of(Family family, long seed) {
        return new GeneratedProgram(family, seed, new ProgramWriter(family, new SeededRandom(seed)).program());
    }

    /** A nearby seed gives no simpler program, so there is no shrinking. */
    public static Arbitrary<GeneratedProgram> arbitrary(Family family) {
        return Arbitraries.randomValue(random -> of(family, random.nextLong()));
    }

    public Setup setup() {
        Program program = Caos.check(
                        new Source("generated.caos", text),
                        List.of(),
                        family == Family.SINGLE ? Precision.SINGLE : Precision.DOUBLE)
                .program();
        return Setup.of(program, new Overrides(Map.of(), Optional.empty(), OptionalInt.empty(), seed));
    }

    @Override
    public String toString() {
        return "the generated program " + family + ":" + seed + "\n" + text;
    }
}
