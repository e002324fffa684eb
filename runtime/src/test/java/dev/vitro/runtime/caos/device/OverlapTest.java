package dev.vitro.runtime.caos.device;

import static org.assertj.core.api.Assertions.assertThat;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.graph.Dataflow;
import dev.vitro.kernels.caos.graph.Preset;
import dev.vitro.kernels.caos.graph.RangeInference;
import dev.vitro.kernels.caos.plan.Partition;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.kernels.caos.plan.Preference;
import dev.vitro.kernels.caos.plan.Step;
import dev.vitro.kernels.caos.plan.StepPlan;
import dev.vitro.runtime.caos.blocks.GridBlock;
import dev.vitro.runtime.caos.blocks.GridBlocks;
import dev.vitro.runtime.caos.blocks.HaloExchange;
import dev.vitro.runtime.caos.blocks.LaunchState;
import dev.vitro.runtime.caos.blocks.StoredCells;
import dev.vitro.runtime.caos.generated.EngineComparison;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.Buffer;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Halos travel while the interior of a block is computed. */
class OverlapTest {
    private static final String RULE = """
            cell { int v; bool b; } init { v = (X * X + Y * 7) % 3; } init[left] { v = 2; }
            behaviour { v = (v[left^up] + v[right] + v[down] + b) % 3; }
            behaviour { b = v[up^right] == v; }
            observe ("o", true) { int "v" = sum(v); int "b" = cnt(b); } observeall ("s", true) { int "v" = v; }
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '#', textBlock = """
            X:601:left<.>right:static, Y:61:up<.>down:cyclic # planes,cpu,steps=3,rows=4 # 2x2
            X:131:left<.>right:static, Y:23:up<.>down:cyclic # arrays,cpu,steps=0,rows=2 # 3x2
            X:40:left<.>right:static, Y:25:up<.>down:static, Z:9:f<.>k:cyclic # arrays,cpu,steps=2,rows=4 # 1x3x2
            X:150:left<.>right:static, Y:131:up<.>down:static # arrays,gpu,steps=2,rows=1 # 2x2
            X:70:left<.>right:static, Y:201:up<.>down:cyclic # planes,gpu,steps=0,rows=1 # 1x2
            """)
    void bandsAndInteriorsGiveTheReferenceResults(String axes, String schedule, String psizes) {
        Setup setup = Engines.setup("timesteps 9; grid " + axes + ";" + RULE);
        List<Integer> parts = Stream.of(psizes.split("x")).map(Integer::valueOf).toList();
        Plan plan = plan(setup, schedule, parts);
        assertThat(plan.overlap().split(plan.partition().block(0)))
                .hasSizeGreaterThan(1)
                .noneMatch(List::isEmpty);

        new EngineComparison(setup)
                .assertAgrees(schedule, same -> Engines.open(same, schedule + ",overlap", 2, Optional.of(parts)));
    }

    /** The test is rank 0 of two, and the cells repeat with the blocks, so that its own messages are its neighbour's. */
    @ParameterizedTest
    @ValueSource(strings = {"cpu", "gpu"})
    void theInteriorIsQueuedAfterTheBandsAndBeforeTheHalosAreAwaited(String style) {
        Setup setup = Engines.setup("""
                grid X:16:left<.>right:cyclic, Y:2000:up<.>down:cyclic;
                cell { int v; } init { v = Y % 1000; } behaviour { v = v[up] + 1000 * v[down]; }
                """);
        Plan plan = plan(setup, "arrays,steps=0,dense," + style, List.of(1, 2));
        List<String> events = new ArrayList<>();
        LaunchState start = new LaunchState(0, 0, 1, 0, 0);
        try (BuiltProgram program = new BuiltProgram(plan, Engines.placement(style, 1), false)) {
            GridBlocks blocks = new GridBlocks(plan, program.workspaces(), mirror(events));
            GridBlock block = blocks.own().get(0);
            StepPlan steps = new StepPlan(plan);
            block.initialise(StepPlan.INIT, start);
            new HaloExchange(plan, blocks, (Step.Exchange) steps.refill().get(0), 0, 1).run();
            events.clear();

            Step.Overlapped step = (Step.Overlapped) steps.timestep().get(0);
            new HaloExchange(plan, blocks, step.exchange(), 0, 1).overlap(share -> {
                events.add(share == 0 ? "bands" : "interior");
                block.share(share).forEach(part -> block.advance(step.launch().kernel(), part, start, 1, new long[0]));
            });

            assertThat(events)
                    .isEqualTo(
                            style.equals("cpu")
                                    ? List.of("bands", "sent 1999 and 998", "interior", "awaited")
                                    : List.of("bands", "interior", "sent 1999 and 998", "awaited"));
            ByteBuffer cell = Buffer.onHost(Integer.BYTES);
            Map.of(-1, 998, 500, 501_499, 1000, 1999).forEach((y, expected) -> {
                Box at = new Box(List.of(3, y), List.of(1, 1));
                block.cells()
                        .read(
                                StoredCells.byteOf(
                                        plan, block, plan.layout().planes().get(0), 1, at),
                                cell);
                assertThat(cell.getInt(0)).as("row " + y).isEqualTo(expected);
            });
        }
    }

    @ParameterizedTest
    @CsvSource({"64, 0", "16384, 1"})
    void onlyABlockThatCanGainOverlapsUnasked(int side, int axes) {
        Setup setup = Engines.setup("grid X:%d:left<.>right:static, Y:%<d:up<.>down:static;".formatted(side) + """
                cell { double u; } init { u = X; } behaviour { u = u[up] + u[down] + u[left] + u[right]; }
                """);
        for (String style : List.of("cpu", "gpu")) {
            assertThat(planAsAsked(setup, style, List.of(1, 2)).overlap().axes())
                    .as(style)
                    .hasSize(axes);
        }
    }

    private static Plan plan(Setup setup, String schedule, List<Integer> parts) {
        return planAsAsked(setup, schedule + ",overlap", parts);
    }

    private static Plan planAsAsked(Setup setup, String schedule, List<Integer> parts) {
        Dataflow dataflow = RangeInference.lower(setup, Preset.NOTHING);
        return new Plan(
                dataflow,
                Engines.cpu().info(),
                Preference.parse(Optional.of(schedule)),
                new Partition(dataflow.shape(), parts));
    }

    private static Communicator mirror(List<String> events) {
        return (Communicator) Proxy.newProxyInstance(
                Communicator.class.getClassLoader(),
                new Class<?>[] {Communicator.class},
                (self, method, arguments) -> switch (method.getName()) {
                    case "rank" -> 0;
                    case "size" -> 2;
                    default -> reflect((List<?>) arguments[0], (List<?>) arguments[1], events);
                });
    }

    /** A message is the last row of the block and then its first. */
    private static Communicator.Pending reflect(List<?> sends, List<?> receives, List<String> events) {
        if (sends.isEmpty()) {
            return () -> {};
        }
        ByteBuffer sent = ((Communicator.Message) sends.get(0)).bytes();
        events.add("sent " + sent.getInt(sent.capacity() / 2) + " and " + sent.getInt(0));
        return () -> {
            events.add("awaited");
            ((Communicator.Message) receives.get(0)).bytes().put(0, sent, 0, sent.capacity());
        };
    }
}
