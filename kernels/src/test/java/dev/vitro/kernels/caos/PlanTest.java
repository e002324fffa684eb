package dev.vitro.kernels.caos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.circuit.Circuit;
import dev.vitro.kernels.caos.circuit.Cover;
import dev.vitro.kernels.caos.circuit.Instructions;
import dev.vitro.kernels.caos.emit.CaosKernels;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Preference;
import dev.vitro.kernels.caos.plan.Representation;
import dev.vitro.kernels.caos.plan.Schedule;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class PlanTest {
    @Test
    void finiteStateTakesBitPlanesAndLargeGridsFuseSteps() {
        for (DeviceInfo device : List.of(Programs.CPU, Programs.NVIDIA)) {
            Schedule life = Programs.plan(Programs.LIFE.replace("4096", "32768"), device)
                    .schedule();
            Schedule heat = Programs.plan(Programs.HEAT, device).schedule();

            assertThat(life.representation()).isEqualTo(Representation.PLANES);
            assertThat(heat.representation()).isEqualTo(Representation.ARRAYS);
            assertThat(List.of(life, heat)).allMatch(schedule -> schedule.fusedSteps() > 1);
        }
    }

    @Test
    void aSmallGridMakesManyStepsInOneLaunch() {
        for (DeviceInfo device : List.of(Programs.CPU, Programs.NVIDIA)) {
            assertThat(Programs.plan(Programs.LIFE.replace("4096", "256"), device)
                            .schedule()
                            .steps())
                    .isGreaterThan(8);
        }
    }

    @Test
    void rowsLieAlongTheLastAxisThatIsThickAndRead() {
        assertThat(rowAxis(64, "back")).isEqualTo(2);
        assertThat(rowAxis(3, "back")).isEqualTo(1);
        assertThat(rowAxis(64, "down")).isEqualTo(1);
    }

    private static int rowAxis(int depth, String direction) {
        String program = """
                grid X:64:left<.>right:static, Y:64:up<.>down:static, Z:%d:front<.>back:static;
                cell { double u; } init { u = X; } behaviour { u = u[up] + u[%s]; }
                """.formatted(depth, direction);
        return Programs.plan(program, Programs.CPU).schedule().tiling().rowAxis();
    }

    @Test
    void probabilitiesOfFewValuesAreTabulatedForBitPlanes() {
        String ising = "extern double exp(double);" + Programs.TORUS + """
                cell { int s; } init { s = 1; }
                behaviour { if ((X + Y + timestep) % 2 == 0) with (exp(-s * (s[left] + s[right] + s[up] + s[down]) / 1.1)) s = -s; }
                """;
        Plan plan = Programs.plan(ising, Programs.CPU);

        assertThat(plan.schedule().representation()).isEqualTo(Representation.PLANES);
        assertThat(plan.layout().planes()).hasSize(1);
    }

    @Test
    void lifeIsASmallCircuitOnEitherKindOfProcessor() {
        assertThat(instructionsOfLife(Programs.CPU)).isLessThanOrEqualTo(18);
        assertThat(instructionsOfLife(Programs.NVIDIA)).isLessThanOrEqualTo(12);
    }

    @Test
    void onlyFrequentObserversAreMeasuredWithinFusedSteps() {
        Plan plan = Programs.plan(Programs.HEAT + """
                observe ("often", timestep % 5 == 0) { double "u" = sum(u); }
                observe ("last", timestep == timesteps) { double "u" = sum(u); }
                """, Programs.CPU);

        assertThat(plan.fusedMeasures())
                .extracting(measure -> ((Observer.Series) measure.observer()).name())
                .containsExactly("often");
    }

    @Test
    void aGridOfTenBillionCellsTakesTwoBitsEach() {
        assertThat(Programs.plan(Programs.LIFE.replace("4096", "100000"), Programs.CPU)
                        .layout()
                        .bytes())
                .isLessThan(2_520_000_000L);
    }

    @Test
    void aDeviceWithoutDoublesGetsNone() {
        String program =
                Programs.LIFE + "observe (\"o\", true) { double \"share\" = avg(on); float \"f\" = sum(X * 0.5f); }";

        assertThat(CaosKernels.of(Programs.plan(program, Programs.WITHOUT_DOUBLE), false)
                        .source()
                        .replaceAll("(?s)#ifdef cl_khr_fp64.*?#endif", ""))
                .doesNotContain("double")
                .doesNotContain("fp64");
    }

    @Test
    void aWrongScheduleIsExplained() {
        assertThatThrownBy(() -> Preference.parse(Optional.of("planes,rows=3")))
                .hasMessageContaining("`rows=3`")
                .hasMessageContaining("power of two");
    }

    private static int instructionsOfLife(DeviceInfo device) {
        Plan plan = Programs.plan(Programs.LIFE, device);
        Circuit circuit =
                plan.circuits().of(plan.dataflow().behaviours().get(0).flow()).orElseThrow();
        return new Cover(circuit, device.kind() == DeviceInfo.Kind.GPU ? Instructions.TERNARY : Instructions.SELECTING)
                .size();
    }
}
