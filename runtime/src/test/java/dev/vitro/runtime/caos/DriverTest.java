package dev.vitro.runtime.caos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.caos.Caos;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Overrides;
import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.source.Source;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.caos.engine.AgentRecords;
import dev.vitro.runtime.caos.engine.Driver;
import dev.vitro.runtime.caos.engine.Engine;
import dev.vitro.runtime.caos.engine.Population;
import dev.vitro.runtime.caos.picture.LiveCells;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DriverTest {
    private static final int STRIDE = 8;

    private final List<String> seen = new ArrayList<>();
    private final List<Integer> targets = new ArrayList<>();

    @Test
    void observingEveryStepTakesFewWholeBatches() {
        assertThat(run("timesteps 803;", "observe (\"o\", true) { int \"n\" = sum(n); }", Monitor.NONE))
                .isTrue();
        assertThat(seen)
                .isEqualTo(IntStream.rangeClosed(0, 803)
                        .mapToObj(t -> "row " + t + ": " + t)
                        .toList());
        assertThat(targets).endsWith(803).allMatch(target -> target % STRIDE == 0 || target == 803);
    }

    @Test
    void aSnapshotEndsABatch() {
        run(
                "timesteps 30;",
                "observeall (\"s\", timestep % 13 == 0) { int \"n\" = n; } observe (\"o\", timestep == 13) { int \"n\" = sum(n); }",
                Monitor.NONE);
        assertThat(seen).containsExactly("frame 0", "row 13: 13", "frame 13", "frame 26");
    }

    @Test
    void untilEndsTheRunAndNeverLooksBeyondIt() {
        assertThat(run(
                        "",
                        "observe (\"o\", timestep == timesteps) { int \"n\" = timesteps + sum(n); } until (sum(n) == 21);",
                        Monitor.NONE))
                .isTrue();
        assertThat(seen).containsExactly("row 21: 42");
        assertThat(targets).endsWith(21).isSorted();
    }

    @Test
    void aFaultInAConditionComesAfterTheRowsBeforeIt() {
        assertThatThrownBy(
                        () -> run("", "observe (\"o\", 1 / (timestep - 3) < 9) { int \"n\" = sum(n); }", Monitor.NONE))
                .hasMessageContaining("division by zero at time step 3");
        assertThat(seen).containsExactly("row 0: 0", "row 1: 1", "row 2: 2");
    }

    @Test
    void theMonitorCanStopIt() {
        Monitor impatient = new Monitor() {
            @Override
            public boolean stopRequested() {
                return !targets.isEmpty();
            }
        };
        assertThat(run("", "", impatient)).isFalse();
        assertThat(targets).containsExactly(STRIDE);
    }

    @Test
    void theLongestRunEnds() {
        assertThat(run("timesteps 2147483647;", "", Monitor.NONE)).isTrue();
        assertThat(targets).endsWith(Integer.MAX_VALUE);
    }

    private boolean run(String declarations, String observers, Monitor monitor) {
        Setup setup = Setup.of(
                Caos.check(
                                new Source(
                                        "p.caos", declarations + "grid X:1:l<.>r:cyclic; cell { int n; }" + observers),
                                List.of())
                        .program(),
                Overrides.NONE);
        Driver.Listener listener = new Driver.Listener() {
            @Override
            public void row(Observer.Series series, int timestep, List<Value> values) {
                seen.add("row " + timestep + ": " + values.get(0).asLong());
            }

            @Override
            public void frame(Observer.Snapshot snapshot, Engine engine) {
                seen.add("frame " + engine.timestep());
            }
        };
        return new Driver(setup, new Clock(), listener).run(monitor);
    }

    /** An engine whose every reduction gives the time step. */
    private final class Clock implements Engine {
        @Override
        public List<Value> globals() {
            return List.of();
        }

        private int timestep;

        @Override
        public int timestep() {
            return timestep;
        }

        @Override
        public AgentRecords list(Observer.Roster roster) {
            return new AgentRecords(1, 0);
        }

        @Override
        public Population population() {
            return Population.NONE;
        }

        @Override
        public int stride() {
            return STRIDE;
        }

        @Override
        public void advance(int target, List<Probe> probes, BiConsumer<Probe, List<Value>> answers) {
            for (Probe probe : probes) {
                assertThat(probe.timestep()).isBetween(timestep, target);
                timestep = probe.timestep();
                answers.accept(probe, List.of(new Value.Int(timestep)));
            }
            timestep = target;
            targets.add(target);
        }

        @Override
        public void endHere() {}

        @Override
        public void read(Observer.Entry entry, Box box, ByteBuffer into) {
            into.putInt(timestep);
        }

        @Override
        public LiveCells cells(int field) {
            throw new UnsupportedOperationException();
        }

        @Override
        public Description description() {
            return new Description("clock", "", 1);
        }

        @Override
        public void close() {}
    }
}
