package dev.vitro.kernels.caos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.plan.Partition;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.PlanPrinter;
import dev.vitro.kernels.caos.plan.Preference;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** The order of a run's steps, as it is printed. */
class StepPlanTest {
    private static final String TWO_SECTIONS = """
            cell { int v; bool b; } init { v = X % 3; }
            behaviour { v = (v[left] + v[up] + b) % 3; } behaviour { b = v[down] == v; }
            observe ("o", true) { int "v" = sum(v); }
            """;
    private static final String ANTS = Programs.TORUS + """
            cell { int mark; } agent ant { int load; } let int here = count(ant);
            init { spawn ant; } behaviour { mark = here[left]; }
            """;

    @Test
    void unfusedSectionsEachExchangeWhatTheyWrite() {
        assertThat(print(Programs.TORUS + TWO_SECTIONS, "arrays,steps=0,dense", 1))
                .endsWith("""
                at the start:
                  launch vitro_init: initialise the cells
                  exchange the halos of v, b

                each time step:
                  launch vitro_behaviour_0: behaviour 1
                  exchange the halos of v
                  launch vitro_behaviour_1: behaviour 2
                  exchange the halos of b

                for observer "o":
                  reduce [ADD]
                """);
    }

    @Test
    void fusedStepsExchangeOnceALaunch() {
        assertThat(print(Programs.TORUS + TWO_SECTIONS, "arrays,steps=4", 1)).contains("""
                up to 4 time steps at once:
                  launch vitro_behaviour_0: behaviours 1 to 2
                  exchange the halos of v, b
                  or, while few cells stir, launch vitro_sparse_0 on tiles of [16, 32] and leave out the rows that repeat

                for observer "o", unless the launch reduces it on its way:
                """);
        assertThat(print(Programs.TORUS + TWO_SECTIONS, "arrays,steps=4,overlap,dense", 2))
                .contains("behaviours 1 to 2, bands first; during the interior, exchange the halos of v, b\n\n");
    }

    @Test
    void lockstepFillsItsOwnHalos() {
        assertThat(print(Programs.TORUS + TWO_SECTIONS, "arrays,lockstep,dense", 1))
                .contains("  clear the scratch memory\n  launch vitro_behaviour_0: behaviours 1 to 2\n\n");
    }

    @Test
    void aStaticGridExchangesNothingUntilItIsCut() {
        String program = Programs.TORUS.replace("cyclic", "static") + TWO_SECTIONS;

        assertThat(print(program, "steps=2", 1)).contains("copy the boundary").doesNotContain("exchange");
        assertThat(print(program, "steps=2", 2)).contains("exchange the halos of v, b");
    }

    @Test
    void agentsOfSeveralBlocksNeedGhostsNumbersAndMigration() {
        String program = ANTS + "behaviour ant { with (0.1) spawn ant; claim up; }";

        assertThat(print(program, "steps=0", 2)).contains("""
                each time step:
                  exchange the ghosts of ant, [1, 1] deep, if stale
                  fill the counts of ant, if stale
                  launch vitro_behaviour_0: behaviour 1
                  exchange the halos of mark
                  launch vitro_behaviour_1: behaviour 2 of each ant, staged; outdates the bins of ant
                  number the newborn ant across the blocks
                  migrate ant
                  settle the claims of ant
                  migrate ant
                """);
        assertThat(print(program, "steps=0", 1)).doesNotContain("ghosts", "across", "migrate");
    }

    @Test
    void agentsThatStayWhereTheyAreLeaveTheirBinsCurrent() {
        assertThat(print(ANTS + "behaviour ant { load += mark; }", "steps=0", 1))
                .contains("behaviour 2 of each ant, in place\n");
    }

    private static String print(String program, String schedule, int blocks) {
        Dataflow dataflow = Programs.lower(program);
        return PlanPrinter.print(new Plan(
                dataflow,
                Programs.CPU,
                Preference.parse(Optional.of(schedule)),
                new Partition(dataflow.shape(), List.of(1, blocks))));
    }
}
