package dev.vitro.frontend.caos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.Colour;
import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Program;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.model.ValueSet;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AppearanceTest {
    private static final Program PROGRAM = Samples.check("""
            enum ground { bare #3b2f24, rock, tree #0F0 };
            grid hex X:4:left<.>right:cyclic, Y:4:up<.>down:cyclic;
            cell { ground g; }
            agent wolf #202020 { int energy; }
            behaviour { foreach (dir d in hex(1)) g = g[d]; }
            show (rgb(2, 0.5, -1));
            """);
    private static final Setup SETUP = Setup.of(PROGRAM, Overrides.NONE);

    @Test
    void valuesAndKindsKeepTheirColours() {
        assertThat(((Type.Enumeration) PROGRAM.attributes().get(0).type()).colours())
                .isEqualTo(Map.of(0, new Colour(0x3b2f24), 2, new Colour(0x00ff00)));
        assertThat(PROGRAM.kinds().get(0).colour()).contains(new Colour(0x202020));
    }

    @Test
    void channelsAreClampedAndRounded() {
        assertThat(SETUP.constant(PROGRAM.appearance()
                                .show()
                                .orElseThrow()
                                .entry()
                                .value())
                        .asLong())
                .isEqualTo(0xff8000);
    }

    @Test
    void aHexagonsNeighboursAreGollys() {
        ValueSet.Fixed set = new ValueSet.Neighbourhood(
                ValueSet.Metric.HEX, new Expr.Literal(Type.Basic.INT, new Value.Int(1)), 2, null);

        assertThat(PROGRAM.appearance().hexagonal()).isTrue();
        assertThat(SETUP.members(set))
                .extracting(member -> ((Value.Direction) member).offsets())
                .containsExactly(
                        List.of(-1, -1), List.of(0, -1), List.of(-1, 0), List.of(1, 0), List.of(0, 1), List.of(1, 1));
    }
}
