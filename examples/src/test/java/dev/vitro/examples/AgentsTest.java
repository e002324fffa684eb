package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Agents through the command line: their rules, their files and their pictures. */
class AgentsTest {
    private static final String HERD = """
            timesteps 12;
            grid X:20:left<.>right:cyclic, Y:9:up<.>down:static;
            cell { int grass; }
            agent sheep { int energy; float weight; }
            init { grass = 3; with (0.3) spawn sheep { energy = 4; weight = (float) random(); } }
            behaviour sheep {
              int e = energy + grass;
              foreach (sheep s in [., left, down] | s < self) e -= 1 + s.energy % 2;
              if (e <= 0) die; else if (e > 8) { e /= 2; spawn sheep { energy = e; weight = weight * 0.5; } }
              energy = e;
              move choose (dir d in neumann(1));
            }
            behaviour { grass = count(sheep) > 0 ? 0 : 2; }
            observeall ("cells", timestep % 6 == 0) { int "grass" = grass; }
            observeall sheep ("sheep", timestep % 6 == 0) { int "energy" = energy; float "weight" = weight; }
            """;

    @TempDir
    private Path folder;

    @Test
    void aResumedRunOnOtherPartsGivesTheSameAgents() throws Exception {
        Vitro vitro = with(HERD);
        vitro.expect(0, "run", "p.caos", "--out=whole", "--device=reference");
        vitro.expect(0, "run", "p.caos", "--out=broken", "--timesteps=7", "--checkpoint=saved", "--checkpoint-every=7");
        vitro.expect(
                0, "run", "p.caos", "--out=broken", "--timesteps=12", "--resume=saved", "--device=0,0", "--psizes=2x2");
        assertThat(lines("broken/sheep.csv"))
                .isEqualTo(lines("whole/sheep.csv"))
                .hasSizeGreaterThan(100);
    }

    @Test
    void anObserversFileLoadsAsTheAgentsThatItLastShowed() throws Exception {
        Vitro vitro = with(HERD);
        vitro.expect(0, "run", "p.caos", "--out=first", "--device=reference");
        for (String device : List.of("reference", "cpu")) {
            vitro.expect(
                    0,
                    "run",
                    "p.caos",
                    "--infile=first/cells",
                    "--infile=sheep=first/sheep.csv",
                    "--out=" + device,
                    "--device=" + device);
        }
        assertThat(rowsAt(0, "cpu/sheep.csv"))
                .isEqualTo(rowsAt(12, "first/sheep.csv"))
                .isNotEmpty();
        assertThat(lines("cpu/sheep.csv")).isEqualTo(lines("reference/sheep.csv"));
    }

    @Test
    void oclgrindFindsNoRaceAndNoBadAccess() throws Exception {
        Vitro vitro = with(HERD.replace("move choose", "claim choose"));
        vitro.expect(0, "run", "p.caos", "--out=expected", "--timesteps=6", "--device=reference");
        Vitro.Result result = vitro.underOclgrind()
                .expect(0, "run", "p.caos", "--out=out", "--timesteps=6", "--device=0", "--schedule=gpu");
        assertThat(result.err()).contains("Oclgrind");
        assertThat(vitro.oclgrindLog()).isEmptyFile();
        assertThat(lines("out/sheep.csv")).isEqualTo(lines("expected/sheep.csv"));
    }

    @Test
    void claimsAreDrawnFairlyAndTotalsOverNobodyAreEmpty() throws Exception {
        with("""
                grid X:3:left<.>right:static, Y:4000:up<.>down:cyclic; cell { int unused; }
                agent car { bool first; } agent ghost { int age; }
                init { if (X != 1) spawn car { first = X == 0; } }
                behaviour car { claim first ? right : left; }
                observe car ("cars", timestep == 1) { int "won" = cnt(X == 1); int "first" = cnt(X == 1 && first); }
                observe ghost ("ghosts", timestep == 1) {
                  int "sum" = sum(age); int "prod" = prod(age); bool "all" = all(age > 0); bool "any" = any(age > 0);
                  double "avg" = 1 + avg(age); int "max" = any(true) ? max(age) : -1;
                }""").expect(0, "run", "p.caos", "--timesteps=1", "--out=out");
        String[] cars = lines("out/cars.csv").get(1).split(",");
        assertThat(cars[1]).isEqualTo("4000");
        assertThat(Integer.parseInt(cars[2])).isBetween(1870, 2130);
        assertThat(lines("out/ghosts.csv")).last().isEqualTo("1,0,1,true,false,,-1");
    }

    @Test
    void aPictureShowsTheAgentsOfItsFrame() throws Exception {
        Vitro vitro = with(HERD);
        vitro.expect(0, "run", "p.caos", "--out=out", "--device=reference");
        vitro.expect(0, "export", "out/cells", "with.png", "--timestep=6");
        vitro.expect(0, "export", "out/cells", "without.png", "--timestep=6", "--no-agents");
        BufferedImage with = ImageIO.read(folder.resolve("with.png").toFile());
        BufferedImage without = ImageIO.read(folder.resolve("without.png").toFile());
        assertThat(IntStream.range(0, 20 * 9)
                        .filter(i -> with.getRGB(i % 20, i / 20) != without.getRGB(i % 20, i / 20))
                        .mapToObj(i -> i % 20 + "," + i / 20))
                .hasSameElementsAs(rowsAt(6, "out/sheep.csv").stream()
                        .map(row -> row.split(","))
                        .map(row -> row[1] + "," + row[2])
                        .toList());
    }

    private Vitro with(String program) throws IOException {
        Files.writeString(folder.resolve("p.caos"), program);
        return new Vitro(folder);
    }

    private List<String> lines(String file) throws IOException {
        return Files.readAllLines(folder.resolve(file));
    }

    /** Without their time step. */
    private List<String> rowsAt(int timestep, String file) throws IOException {
        return lines(file).stream()
                .filter(row -> row.startsWith(timestep + ","))
                .map(row -> row.split(",", 2)[1])
                .toList();
    }
}
