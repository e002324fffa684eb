package dev.vitro.kernels.caos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.plan.DirectTiles;
import dev.vitro.kernels.caos.plan.FusedTiles;
import dev.vitro.kernels.caos.plan.Lockstep;
import dev.vitro.kernels.caos.plan.Partition;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Preference;
import dev.vitro.kernels.caos.plan.Schedule;
import dev.vitro.kernels.caos.plan.Speeds;
import dev.vitro.kernels.caos.plan.Sweep;
import dev.vitro.kernels.caos.plan.Target;
import dev.vitro.kernels.caos.plan.Threading;
import dev.vitro.kernels.caos.plan.Wavefront;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

/** Which schedules are legal, and how the target decides among them. */
class ScheduleTest {
    private static final Preference FREE = Preference.parse(Optional.empty());
    private static final Speeds TYPICAL = Speeds.typical(Threading.CPU);

    @Test
    void eachKindCanBeAskedFor() {
        assertThat(asked(Programs.HEAT, "cpu,steps=0", 1)).isInstanceOf(Sweep.class);
        assertThat(asked(Programs.HEAT, "cpu,steps=3", 1)).isInstanceOf(Wavefront.class);
        assertThat(asked(Programs.HEAT, "lockstep", 1)).isInstanceOf(Lockstep.class);
        assertThat(asked(Programs.HEAT, "gpu,steps=0", 1)).isInstanceOf(DirectTiles.class);
        assertThat(asked(Programs.HEAT, "gpu,steps=3", 1)).isInstanceOf(FusedTiles.class);
    }

    @Test
    void lockstepNeedsOneBlockOnACpu() {
        assertThat(asked(Programs.HEAT, "lockstep", 2)).isNotInstanceOf(Lockstep.class);
        assertThat(asked(Programs.HEAT, "gpu,lockstep", 1)).isNotInstanceOf(Lockstep.class);
    }

    @Test
    void aFusedMarginWrapsAtMostOnce() {
        assertThat(asked(Programs.HEAT.replace("4096", "5"), "cpu,steps=9", 1).fusedSteps())
                .isEqualTo(5);
    }

    @Test
    void drawsAreNotFusedWhereAWordStraddlesTheWrap() {
        String program = Programs.TORUS + "cell { int v; } init { v = X % 2; } behaviour { with (0.5) v = v[left]; }";

        assertThat(asked(program, "steps=4", 1).fusedSteps()).isEqualTo(4);
        assertThat(asked(program.replace("4096", "100"), "steps=4", 1)).isInstanceOf(Sweep.class);
    }

    @Test
    void frequentSnapshotsBoundTheFusedSteps() {
        String program = Programs.HEAT + "observeall (\"s\", timestep % 2 == 0) { double \"u\" = u; }";

        assertThat(Programs.plan(program, Programs.NVIDIA).schedule().fusedSteps())
                .isEqualTo(2);
    }

    @Test
    void groupsKeepWithinALimitOrBecomeSingleWorkItems() {
        for (int limit : List.of(1024, 200, 64, 16, 15, 1)) {
            Target target = Target.of(Programs.NVIDIA, FREE).withGroupsOfAtMost(limit);

            assertThat(plan(Programs.LIFE, target).schedule().groupSize())
                    .isEqualTo(limit < 16 ? 1 : Math.min(256, Integer.highestOneBit(limit)));
        }
    }

    @Test
    void aSmallerCacheGetsSmallerTiles() {
        DeviceInfo small = new DeviceInfo(
                "cpu", "any", "1", DeviceInfo.Kind.CPU, 8, 1L << 35, 1L << 33, 512 << 10, 4096, 32, true, false);
        Preference fused = Preference.parse(Optional.of("steps=16"));

        assertThat(plan(Programs.HEAT, Target.of(small, fused), fused, 1).scratchBytes())
                .isLessThan(plan(Programs.HEAT, Target.of(Programs.CPU, fused), fused, 1)
                                .scratchBytes()
                        / 2);
    }

    @Test
    void measuredSpeedsCountOnlyByWholeFactorsOfTwo() {
        assertThat(measured(1.9, 0.51).speeds()).isEqualTo(TYPICAL);
        assertThat(measured(5, 0.3).speeds())
                .isEqualTo(new Speeds(4 * TYPICAL.instructions(), TYPICAL.bytes() / 2, TYPICAL.launch()));
    }

    @Test
    void fastMemoryFusesFewerStepsUnlessThatCouldChangeASum() {
        String summed = Programs.HEAT + "observe (\"o\", timestep == timesteps) { double \"u\" = sum(u); }";
        Schedule usual = Programs.plan(Programs.HEAT, Programs.CPU).schedule();

        assertThat(plan(Programs.HEAT, measured(1, 100)).schedule().fusedSteps())
                .isLessThan(usual.fusedSteps());
        assertThat(plan(summed, measured(1, 100)).schedule()).isEqualTo(usual);
    }

    private static Target measured(double arithmetic, double memory) {
        return Target.of(Programs.CPU, FREE)
                .withMeasured(
                        new Speeds(arithmetic * TYPICAL.instructions(), memory * TYPICAL.bytes(), TYPICAL.launch()));
    }

    private static Schedule asked(String program, String schedule, int blocks) {
        Preference preference = Preference.parse(Optional.of(schedule));
        return plan(program, Target.of(Programs.CPU, preference), preference, blocks)
                .schedule();
    }

    private static Plan plan(String program, Target target) {
        return plan(program, target, FREE, 1);
    }

    private static Plan plan(String program, Target target, Preference preference, int blocks) {
        Dataflow dataflow = Programs.lower(program);
        return new Plan(dataflow, target, preference, new Partition(dataflow.shape(), List.of(1, blocks)));
    }
}
