package dev.vitro.runtime.gamma.device;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.GammaKernels;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.runtime.gamma.distributed.Spreads;
import dev.vitro.runtime.gamma.engine.Engine;
import dev.vitro.runtime.gamma.engine.EngineFactory;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.RunLoop;
import dev.vitro.runtime.gamma.terms.Terms;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.function.LongFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Programs that lead the scheduler down each of its paths, replayed on the reference engine. */
class SchedulesTest {
    private static final int ENOUGH_STEPS = 200_000;

    /** Runs the program to its end, which must take these paths. */
    private static Replay.Run finish(String program, DeviceInfo.Kind kind, Event... paths) {
        Replay.Run run = Replay.check(program, Replay.cramped(kind), 1, Long.MAX_VALUE, ENOUGH_STEPS);
        assertThat(run.stopped()).isEmpty();
        assertThat(run.events()).containsAll(List.of(paths));
        return run;
    }

    private static String result(String program, DeviceInfo.Kind kind, Event... paths) {
        return finish(program, kind, paths).memory().toString();
    }

    @ParameterizedTest
    @EnumSource
    void localBlocksTakeGeneratedAndStoredTerms(DeviceInfo.Kind kind) {
        String program = """
                @init I * I mod 3 for I in 1..6000
                @init t[11]
                when X then n[X, 1]
                when n[X, A] n[X, B] then n[X, A + B]
                when t[N] if N > 0 then t[N - 1] t[N - 1]
                when t[0] then n[9, 1]
                """;
        Replay.Run run = finish(program, kind, Event.LOCAL_GENERATED, Event.LOCAL_STORED);
        assertThat(run.memory()).hasToString("[n[0, 2000], n[1, 4000], n[9, 2048]]");
    }

    @ParameterizedTest
    @EnumSource
    void localBlocksReadSwitchesAndPartnersInTheStore(DeviceInfo.Kind kind) {
        String program = """
                @init active[sum] price[0, 1] price[1, 100]
                @init item[I mod 3] for I in 1..6000
                @packet sum {
                  when item[K] !price[K, P] then total[P]
                  when total[A] total[B] then total[A + B]
                }
                when !item[2] active[sum] total[202000] then active[clear]
                @packet clear { when item[_] }
                """;
        assertThat(result(program, kind, Event.LOCAL_GENERATED))
                .isEqualTo("[active[clear], price[0, 1], price[1, 100]]");
    }

    @ParameterizedTest
    @EnumSource
    void stridedPassesSortShuffledRowsWithinEachKey(DeviceInfo.Kind kind) {
        String program = """
                @init at[I * 37 mod 601, I * I mod 97 - 0.5, I mod 2] for I in 1..600
                @init active[sort]
                @packet sort { when at[I, X, T] at[J, Y, T] if X < Y and J > I then at[I, Y, T] at[J, X, T] }
                """;
        Replay.Run run = finish(program, kind, Event.SORT, Event.STRIDED_PASS);
        assertThat(run.memory()).hasSize(601);
        assertThat(run.reactions()).isBetween(300L, 10_000L);
    }

    @ParameterizedTest
    @EnumSource(names = "CPU")
    void aLateSwitchLeavesItsSearchToItsPartners(DeviceInfo.Kind kind) {
        String program = """
                @init n[2..2000] start
                when frozen start then active[sieve]
                @packet sieve { when !n[X] n[Y] if Y mod X = 0 }
                """;
        assertThat(finish(program, kind, Event.DELEGATION).memory()).hasSize(303 + 1);
    }

    @ParameterizedTest
    @EnumSource(names = "CPU")
    void aSearchLongerThanALaunchIsResumed(DeviceInfo.Kind kind) {
        String program =
                "@init m[1..50]\nwhen m[X] m[Y] m[Z] if X * X * 1009 + Y * Y * Z = 44 * 44 * 1009 + 47 * 47 * 43 then found[X, Y, Z]";
        assertThat(result(program, kind, Event.RESUMED_SEARCH)).startsWith("[found[");
    }

    @ParameterizedTest
    @EnumSource(names = "CPU")
    void improvedTermsReachTheLeastValuesWithSeveralSources(DeviceInfo.Kind kind) {
        String program = """
                @init e[I, (I * I + 1) mod 300, I mod 7] e[I, (I * 11 + 5) mod 300, 3] d[I, 999] d[I, 500 + I] for I in 0..299
                @init d[0, 0]
                when !e[A, B, W] !d[A, D] d[B, E] if D + W < E then d[B, D + W]
                """;
        assertThat(finish(program, kind).reactions()).isGreaterThan(600);
    }

    @ParameterizedTest
    @EnumSource
    void noRuleStarvesBesideEndlessOnes(DeviceInfo.Kind kind) {
        String program = """
                @init k a[I] for I in 1..200
                @init spin[0] stop
                when !k a[N] then a[N + 1]
                when spin[N] then spin[N + 1]
                when !spin[N] stop if N > 50 then halt
                when !halt k
                when !halt spin[_]
                when !halt a[_]
                """;
        assertThat(result(program, kind)).isEqualTo("[halt]");
    }

    @ParameterizedTest
    @CsvSource({"7, LOCAL_STORED", "1000, ROUND"})
    void theSeedAloneDecidesTheRunWithOrWithoutATrace(int keys, Event path) {
        DeviceInfo.Kind kind = DeviceInfo.Kind.GPU;
        String program = "@init v[I mod " + keys + ", I] for I in 1..3000\nwhen v[K, X] v[K, Y] then pair[X, Y]";
        LongFunction<Replay.Run> untraced =
                seed -> Replay.run(program, Replay.cramped(kind), seed, Long.MAX_VALUE, ENOUGH_STEPS, Optional.empty());
        assertThat(finish(program, kind, path)).isEqualTo(untraced.apply(1)).isNotEqualTo(untraced.apply(2));
    }

    @ParameterizedTest
    @EnumSource(names = "GPU")
    void anOverflowNamesItsRuleAndTerms(DeviceInfo.Kind kind) {
        String program =
                "@init v[I, 4611686018427387904 - I] for I in 0..999\n@init w[I, 4611686018427387904] for I in 0..999\nwhen v[I, X] w[I, Y] then s[X + Y]";
        assertThatThrownBy(() -> finish(program, kind))
                .isInstanceOf(VitroException.class)
                .hasMessageContaining("test.gamma:3:1")
                .hasMessageContaining("`v[0, 4611686018427387904] w[0, 4611686018427387904]`");
    }

    /** The sum that overflows is not the first that its block makes. */
    @Test
    void anOverflowInALocalBlockNamesItsTerms() {
        String program = "@init 1000000000000000000 + I for I in 1..5000\nwhen X Y then X + Y";
        assertThatThrownBy(() -> finish(program, DeviceInfo.Kind.CPU))
                .isInstanceOf(VitroException.class)
                .hasMessageContaining("overflows");
    }

    @Test
    void longScansHaveTheirTableSorted() {
        String program = """
                @init p[I * I * 7919 mod 10007, 10007 - I * I * 7919 mod 10007 + I mod 5] for I in 1..3000
                when !p[A, B] p[C, D] if C <= A and D <= B
                """;
        assertThat(finish(program, DeviceInfo.Kind.GPU, Event.SORT, Event.ROUND).reactions())
                .isPositive();
    }

    /** Each question has one answer among many rows, so a tile that wrongly fails its test leaves the question. */
    @ParameterizedTest
    @ValueSource(ints = {1 << 21, Integer.MAX_VALUE})
    void tilesDivideExactlyUpToTheEndsOfTheirRange(int most) {
        SplittableRandom random = new SplittableRandom(most);
        StringBuilder program = new StringBuilder("when ask[D, Q, R] !n[A] if A div D = Q and A mod D = R\n");
        for (int question = 0; question < 640; question++) {
            int divisor = (int) Math.pow(most, random.nextDouble()) * (random.nextBoolean() ? 1 : -1);
            int near = question % 4 == 0 ? most - question / 4 : random.nextInt(most);
            int whole = near - near % divisor;
            int dividend =
                    List.of(near, whole, Math.max(0, whole - 1)).get(question % 3) * (random.nextBoolean() ? 1 : -1);
            program.append("@init n[%d] ask[%d, %d, %d]\n"
                    .formatted(dividend, divisor, dividend / divisor, dividend % divisor));
        }
        Schedule roomy = Schedule.of(DeviceInfo.Kind.CPU, Replay.device().info());
        assertThat(Replay.check(program.toString(), roomy, 0, Long.MAX_VALUE, ENOUGH_STEPS)
                        .reactions())
                .isEqualTo(640);
    }

    /** All the terms start at the first shard, so the others open an engine only to share its searches. */
    @ParameterizedTest
    @EnumSource
    void idleDevicesShareLongSearchesAndLeaveEveryMatch(DeviceInfo.Kind kind) {
        String program = """
                @init n[2..900]
                when !n[X] n[Y] if (X * 48271 + Y * 1103515245) * X mod 1000003 < 30 then n[Y + 1000]
                """;
        PreparedRun job = Replay.job(program, 1);
        List<DeviceEngine> opened = Collections.synchronizedList(new ArrayList<>());
        EngineFactory devices = new EngineFactory("", "", (unmade, seed, trace) -> {
            Schedule schedule = Replay.cramped(opened.isEmpty() ? kind : DeviceInfo.Kind.CPU);
            DeviceEngine engine = new DeviceEngine(
                    new GammaKernels(job.plan(), schedule, true), Replay.device(), unmade, seed, trace);
            opened.add(engine);
            return engine;
        });
        Replay.Run run = Replay.check(
                program,
                1,
                trace -> Replay.run(
                        job,
                        Spreads.open(job, 3, devices, 1 << 20, 1 << 20, trace),
                        Long.MAX_VALUE,
                        ENOUGH_STEPS,
                        trace));
        assertThat(run.stopped()).isEmpty();
        assertThat(run.reactions()).isGreaterThan(10);
        assertThat(opened).hasSize(3).allMatch(engine -> engine.count(Event.SHARED_SEARCH) > 0);
    }

    @Test
    void aFaultInAGeneratedTermIsExplained() {
        assertThatThrownBy(() -> Replay.run(
                        "@init 100 / (I - 3000) for I in 1..9000\nwhen X Y then X",
                        Replay.cramped(DeviceInfo.Kind.CPU),
                        0,
                        Long.MAX_VALUE,
                        ENOUGH_STEPS,
                        Optional.empty()))
                .hasMessageContaining("where I is 3000")
                .hasMessageContaining("division by zero");
    }

    @Test
    void tablesThatShareABufferGrowWithoutDisturbingEachOther() {
        StringBuilder program = new StringBuilder("@init r0[1..600]\n");
        for (int relation = 0; relation < 20; relation++) {
            program.append(
                    "when r" + relation + "[X] if X > " + 10 * relation + " then r" + (relation + 1) + "[X] seen[X]\n");
        }
        Schedule roomy = Schedule.of(DeviceInfo.Kind.CPU, Replay.device().info());
        assertThat(Replay.check(program.toString(), roomy, 0, Long.MAX_VALUE, ENOUGH_STEPS)
                        .reactions())
                .isEqualTo(10_100);
    }

    @Test
    void termsCanBeAddedToAnEngineAtRest() {
        PreparedRun job = Replay.job("@init a[1] a[3] b[2] b[4]\nwhen a[X] b[X] then both[X]", 0);
        Names names = job.plan().names();
        GammaKernels kernels = new GammaKernels(job.plan(), Replay.cramped(DeviceInfo.Kind.CPU), false);
        try (Engine engine = job.start(new DeviceEngine(kernels, Replay.device(), List.of(), 0, Optional.empty()))) {
            RunLoop loop = new RunLoop(job, engine, Optional.empty());
            loop.run(Long.MAX_VALUE, () -> false);
            engine.add(Terms.of(new Term(List.of(new Constant.Name("a"), new Constant.Int(2))), names));
            engine.add(Terms.of(new Term(List.of(new Constant.Name("b"), new Constant.Int(3))), names));
            loop.run(Long.MAX_VALUE, () -> false);
            assertThat(Replay.memory(engine, names)).hasToString("[a[1], b[4], both[2], both[3]]");
        }
    }
}
