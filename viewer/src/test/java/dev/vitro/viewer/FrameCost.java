package dev.vitro.viewer;

import dev.vitro.runtime.Monitor;
import dev.vitro.runtime.api.CaosProgram;
import dev.vitro.runtime.api.Simulation;
import dev.vitro.runtime.cli.Interrupt;
import dev.vitro.runtime.cli.Invocation;
import dev.vitro.runtime.cli.Terminal;
import dev.vitro.runtime.plot.Area;
import dev.vitro.viewer.play.Camera;
import dev.vitro.viewer.play.CaosRun;
import dev.vitro.viewer.play.CaptureFolder;
import dev.vitro.viewer.play.Look;
import dev.vitro.viewer.play.Player;
import dev.vitro.viewer.play.ProgramFile;
import dev.vitro.viewer.play.Renderer;
import dev.vitro.viewer.play.Scene;
import dev.vitro.viewer.play.Speed;
import dev.vitro.viewer.play.Status;
import dev.vitro.viewer.window.Regions;
import dev.vitro.viewer.window.Window;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/**
 * A benchmark of what the window's frames cost a simulation, apart from OpenGL's drawing. It takes turns between the
 * loop of {@code vitro run} and the window's player, each of whose frames a second thread colours as the window does.
 * The arguments are those of {@code vitro view}, for a run that is long enough.
 */
final class FrameCost {
    private static final int TURNS = 7;
    private static final long TURN_NANOS = 2_000_000_000L;

    private FrameCost() {}

    public static void main(String[] words) throws InterruptedException {
        Terminal terminal = new Terminal(System.in, System.out, System.err, false, new Interrupt());
        Invocation invocation = Invocation.ofRun(new ViewCommand(), ViewOptions.OWN, List.of(words), terminal)
                .orElseThrow();
        ProgramFile file = new ProgramFile(invocation.file(), () -> invocation);
        CaosProgram model = (CaosProgram) invocation.model();
        Window.Size size = invocation.arguments().get(ViewOptions.WINDOW).orElse(Window.USUAL);
        Area stage = Regions.of(new Area(0, 0, size.width(), size.height()), false, true)
                .stage();
        Look whole = new Look("", Map.of(), Camera.WHOLE, stage, 1, Optional.empty());
        Semaphore changes = new Semaphore(0);
        try (Simulation alone = model.open(invocation.settings());
                CaosRun run = new CaosRun(invocation, file, new Renderer(new CaptureFolder(Optional.empty(), "")));
                Player player = new Player(run, Speed.FULL, whole, System.err, changes::release)) {

            player.start(false);
            double[] costs = new double[TURNS];
            // The turn before the first warms up.
            for (int turn = -1; turn < TURNS; turn++) {
                double plain = stepsASecond(alone);
                double viewed = stepsASecond(player, changes);
                costs[Math.max(0, turn)] = 100 * (1 - viewed / plain);
                System.out.printf(Locale.ROOT, "%.1f steps a second, against %.1f%n", viewed, plain);
            }
            Arrays.sort(costs);
            System.out.printf(
                    Locale.ROOT,
                    "cost: median %.1f%%, from %.1f%% to %.1f%%%n",
                    costs[TURNS / 2],
                    costs[0],
                    costs[TURNS - 1]);
        }
    }

    private static double stepsASecond(Simulation simulation) {
        long started = System.nanoTime();
        int from = simulation.timestep();
        simulation.run(new Monitor() {
            @Override
            public boolean stopRequested() {
                return System.nanoTime() - started > TURN_NANOS;
            }
        });
        return (simulation.timestep() - from) * 1e9 / (System.nanoTime() - started);
    }

    private static double stepsASecond(Player player, Semaphore changes) throws InterruptedException {
        Status first = player.status();
        Status status = first;
        IntBuffer pixels = IntBuffer.allocate(
                ((Scene.Grid) first.scene()).raster().orElseThrow().values().limit());
        long started = System.nanoTime();
        int frames = 0;
        player.togglePlay();
        while (System.nanoTime() - started < TURN_NANOS) {
            changes.acquire();
            if (player.status() != status) {
                status = player.status();
                Scene.Grid scene = (Scene.Grid) status.scene();
                scene.palette().paint(scene.raster().orElseThrow(), false, pixels);
                frames++;
            }
        }
        double seconds = (System.nanoTime() - started) / 1e9;
        player.togglePlay();
        while (player.status().state() == Status.State.PLAYING) {
            changes.acquire();
        }
        System.out.printf(Locale.ROOT, "%.1f frames of %d pixels a second: ", frames / seconds, pixels.limit());
        return (status.position() - first.position()) / seconds;
    }
}
