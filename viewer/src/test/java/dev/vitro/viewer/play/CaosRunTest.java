package dev.vitro.viewer.play;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.picture.Lattice;
import dev.vitro.runtime.caos.picture.Swatch;
import dev.vitro.runtime.cli.Interrupt;
import dev.vitro.runtime.cli.Invocation;
import dev.vitro.runtime.cli.Terminal;
import dev.vitro.runtime.plot.Area;
import dev.vitro.runtime.plot.Colours;
import dev.vitro.viewer.ViewCommand;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CaosRunTest {
    private static final String ROW = "timesteps 9; grid X:4:l<.>r:cyclic, Y:1:u<.>d:cyclic; ";

    @TempDir
    private Path folder;

    private CaosRun run;

    @AfterEach
    void close() {
        run.close();
    }

    @Test
    void aReopenedEngineGoesOnAsAnUnbrokenRunDoes() throws IOException {
        open("""
                grid X:70:l<.>r:static, Y:9:u<.>d:cyclic;
                cell { int spin; }
                init { spin = random() < 0.5 ? 1 : -1; }
                init[l] { spin = 1; }
                init[r] { spin = -1; }
                behaviour { spin = spin[l] * spin[u]; with (0.1) spin = timestep % 2 == 0 ? 1 : -1; }
                """, "--device=0,0");
        run.advance(1);
        run.advance(1);
        run.advance(1);
        assertThat(run.change(run.file().read())).isTrue();
        finish();
        float[] reopened = shown("spin");
        run.reset();
        finish();
        assertThat(shown("spin")).containsExactly(reopened).contains(-1, 1);
    }

    @Test
    void aNewAttributeIsInitialisedAndANewSizeStartsAgain() throws IOException {
        open(ROW + "cell { int n; } behaviour { n = n + X; }", "--device=reference");
        run.advance(2);
        assertThat(save(ROW + "cell { int m; int n; } init { m = 7; n = 50; }")).isTrue();
        assertThat(shown("n")).containsExactly(0, 2, 4, 6);
        assertThat(shown("m")).containsOnly(7);
        assertThat(save(ROW.replace("X:4", "X:2") + "cell { int n; }")).isFalse();
        assertThat(shown("n")).containsExactly(0, 0);
        assertThat(run.position()).isZero();
    }

    @Test
    void globalsAreSpeltByTheirTypes() throws IOException {
        open(
                "enum tide { ebb, flood }; global tide now; global int n[2]; global double third; " + ROW
                        + "cell { int v; } behaviour global { now = flood; n[1] += (int) cnt(true); third = 1.0 / 3; }",
                "--device=reference");
        run.advance(2);
        assertThat(run.globals())
                .extracting(global -> global.name() + " " + global.value())
                .containsExactly("now flood", "n[0] 0", "n[1] 8", "third 0.3333333");
    }

    @Test
    void itGoesOnPastItsLengthOnlyWhenToldTo() throws IOException {
        open(
                ROW + "cell { int n; } behaviour { n++; } observe (\"o\", true) { int \"n\" = max(n); }",
                "--device=reference");
        finish();
        assertThat(run.goOn()).isTrue();
        run.advance(3);
        assertThat(scene("n").observations().get(0).lines().get(0).points())
                .extracting(point -> point.values().greatest())
                .isEqualTo(IntStream.rangeClosed(0, 12).asDoubleStream().boxed().toList());
        run.reset();
        assertThat(run.length()).isEqualTo(9);
    }

    @Test
    void aChartHasTheColourOfTheAgentsOrTheStateThatItMeasures() throws IOException {
        open("enum soil { bare, grass, wood }; " + ROW + """
                cell { soil ground; }
                agent sheep { int age; }
                agent wolf { int age; }
                observe ("o", true) {
                  int "wolves" = sum(count(wolf));
                  int "wood" = cnt(ground == wood);
                  int "both" = sum(count(wolf)) + sum(count(sheep));
                }
                observe sheep ("flock", true) { int "n" = cnt(true); }
                """, "--device=reference");

        Scene.Grid scene = scene("ground");
        assertThat(scene.outline().kinds()).extracting(Swatch::name).containsExactly("sheep", "wolf");
        assertThat(scene.observations())
                .extracting(chart -> chart.colours().applyAsInt(0))
                .containsExactly(Colours.agent(1), scene.palette().colour(2), Colours.FAINT, Colours.agent(0));
    }

    @Test
    void aRunThatStartsAgainAtOnceStillPlotsItsFirstRow() throws IOException {
        open(ROW + "cell { int n; } observe (\"o\", true) { int \"n\" = cnt(true); }", "--device=reference");
        run.reset();

        assertThat(scene("n").observations().get(0).lines().get(0).lastValue()).isEqualTo(4);
    }

    @Test
    void aFaultEndsTheRunUntilTheProgramIsMended() throws IOException {
        open(ROW + "cell { int n; } behaviour { n = 6 / (2 - timestep); }", "--device=reference");
        assertThatThrownBy(this::finish).isInstanceOf(VitroException.class).hasMessageContaining("zero");
        assertThat(run.goOn()).isFalse();
        assertThat(save(ROW + "cell { int n; } behaviour { n = 6; }")).isFalse();
        assertThat(run.isOver()).isFalse();
    }

    @Test
    void oneAxisScrollsThroughTime() throws IOException {
        open("timesteps 300; grid X:2:l<.>r:cyclic; cell { int t; } behaviour { t++; }", "--device=reference");
        run.advance(2);
        assertThat(shown("t")).containsExactly(0, 0, 1, 1, 2, 2);
        finish();
        assertThat(shown("t")).hasSize(2 * 256).startsWith(45, 45, 46).endsWith(299, 300, 300);
    }

    @Test
    void aStrokeIsRoundAndItsValueIsChecked() throws IOException {
        open("""
                grid X:5:l<.>r:cyclic, Y:4:u<.>d:cyclic;
                cell { int n; }
                observeall ("s", false) { double "half" = n / 2.0; }
                """, "--device=reference");
        Box slice = scene("n").slice();
        Lattice.Spot corner = new Lattice.Spot(0, 0);
        run.paint(new Stroke("n", slice, corner, corner, 5, "2"));
        assertThat(shown("half")).containsExactly(1, 1, 1, 0, 0, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0);
        assertThatThrownBy(() -> run.paint(new Stroke("n", slice, corner, corner, 1, "1.5")))
                .hasMessageContaining("`n` must be a whole number");
        assertThatThrownBy(() -> run.paint(new Stroke("half", slice, corner, corner, 1, "1")))
                .hasMessageContaining("cannot be painted");
    }

    @Test
    void theShowComesFirstAndFollowsTheProgram() throws IOException {
        String line = "enum side { near %s, far }; grid X:2:l<.>r:cyclic; cell { int n; side s; } behaviour { n++; } ";
        open(line.formatted("#111") + "show (n > 0 ? #f00 : #00f);", "--device=reference");
        run.advance(1);
        assertThat(scene("").fieldName()).isEqualTo("show");
        assertThat(shown("")).containsExactly(0xff, 0xff, 0xff0000, 0xff0000);
        assertThat(scene("").palette().colour(0xff)).isEqualTo(0xff);
        save(line.formatted("#111") + "show (s);");
        save(line.formatted("#222") + "show (s);");
        assertThat(scene("").outline().names()).containsExactly("n", "s");
        assertThat(scene("").palette().states()).startsWith(new Swatch("near", 0x222222));
    }

    @Test
    void aStrokeOnHexagonsCoversTheSixNeighbours() throws IOException {
        open("grid hex X:3:l<.>r:cyclic, Y:3:u<.>d:cyclic; cell { int n; }", "--device=reference");
        Projection projection = Camera.WHOLE.on(
                new Area(0, 0, 500, 500), scene("n").outline().axes().tiling());
        Lattice.Spot middle = projection.spotAt(250, 250);
        run.paint(new Stroke("n", scene("n").slice(), middle, middle, 3, "1"));
        assertThat(shown("n")).containsExactly(1, 1, 0, 1, 1, 1, 0, 1, 1);
    }

    private void open(String program, String device) throws IOException {
        Path file = Files.writeString(folder.resolve("p.caos"), program);
        Terminal terminal = new Terminal(System.in, System.out, System.err, false, new Interrupt());
        Supplier<Invocation> reader =
                () -> Invocation.ofRun(new ViewCommand(), List.of(), List.of(file.toString(), device), terminal)
                        .orElseThrow();
        run = new CaosRun(
                reader.get(), new ProgramFile(file, reader), new Renderer(new CaptureFolder(Optional.of(folder), "p")));
    }

    private boolean save(String program) throws IOException {
        Files.writeString(folder.resolve("p.caos"), program);
        return run.change(run.file().read());
    }

    private void finish() {
        while (!run.isOver()) {
            run.advance(100);
        }
    }

    private Scene.Grid scene(String field) {
        return (Scene.Grid)
                run.scene(new Look(field, Map.of(), Camera.WHOLE, new Area(0, 0, 500, 500), 1, Optional.empty()));
    }

    private float[] shown(String field) {
        return scene(field).raster().orElseThrow().values().array();
    }
}
