package dev.vitro.runtime.caos.generated;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.reference.ReferenceEngine;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The generator is only as good as the programs it writes, and the comparison as the differences it finds. */
class GeneratedProgramTest {
    private static final int SAMPLE = 40;

    @Provide
    Arbitrary<GeneratedProgram> programs() {
        return Arbitraries.of(Family.class).flatMap(GeneratedProgram::arbitrary);
    }

    @Property(tries = 600, seed = "1")
    void everyProgramIsAcceptedAndReproducible(@ForAll("programs") GeneratedProgram program) {
        assertThat(program.setup().extents()).hasSizeBetween(1, 4);
        assertThat(GeneratedProgram.of(program.family(), program.seed())).isEqualTo(program);
    }

    @ParameterizedTest
    @EnumSource
    void mostProgramsRunToTheEndAndStayLively(Family family) {
        List<Trace> finished = LongStream.range(0, SAMPLE)
                .mapToObj(seed -> Trace.of(GeneratedProgram.of(family, seed).setup(), GeneratedProgramTest::reference))
                .filter(trace -> trace.fault().isEmpty())
                .toList();

        assertThat(finished).hasSizeGreaterThan(SAMPLE * 9 / 10 - 1);
        assertThat(finished).filteredOn(GeneratedProgramTest::endsVaried).hasSizeGreaterThan(SAMPLE * 2 / 3);
    }

    @Test
    void theProgramsUseEveryConstruct() {
        String all = LongStream.range(0, 200)
                .mapToObj(seed -> GeneratedProgram.of(Family.GENERAL, seed).text())
                .collect(Collectors.joining());

        assertThat(all)
                .contains(
                        "switch",
                        "default:",
                        "forone",
                        "choose",
                        "with (",
                        "else",
                        "let ",
                        "return",
                        "init[",
                        "moore(",
                        "neumann(",
                        "offset(",
                        "random()",
                        "normal()",
                        "W:",
                        "prod(",
                        "avg(",
                        "min(",
                        "max(",
                        "all(",
                        "any(",
                        "cnt(",
                        "<<=",
                        "-=",
                        "++",
                        "&&",
                        " ? ");
    }

    @Test
    void aComparisonNamesTheFirstDifferingCell() {
        String text = """
                param int mark = 7; timesteps 1;
                grid X:5:l<.>r:cyclic, Y:4:u<.>d:cyclic; cell { int v; }
                behaviour { v = X == 3 && Y == 2 ? mark : 0; }
                observeall ("s", true) { int "v" = v; }
                """;
        Setup right = new GeneratedProgram(Family.GENERAL, 0, text).setup();
        Setup wrong =
                Setup.of(right.program(), new Overrides(Map.of("mark", "8"), Optional.empty(), OptionalInt.empty(), 0));
        EngineComparison comparison = new EngineComparison(right);

        comparison.assertAgrees("same", GeneratedProgramTest::reference);
        assertThatThrownBy(() -> comparison.assertAgrees("other", setup -> reference(wrong)))
                .hasMessageContaining(
                        "other: `v` at time step 1 in the cell at [3, 2] is Int[value=8], expected Int[value=7]")
                .hasMessageContaining(text);
    }

    private static Engine reference(Setup setup) {
        return new ReferenceEngine(setup, InitialState.FROM_INITS);
    }

    private static boolean endsVaried(Trace trace) {
        int end = trace.readings().get(trace.readings().size() - 1).timestep();
        return trace.readings().stream()
                .anyMatch(reading -> reading.timestep() == end
                        && reading.what().startsWith("a")
                        && Set.copyOf(reading.values()).size() > 1);
    }
}
