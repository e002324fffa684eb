package dev.vitro.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.awt.image.BufferedImage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Real MPI jobs, whose ranks are all on this machine and talk through its shared memory. */
@Timeout(240)
class ClusterTest {
    private static final String MODEL = """
            param "Frames are this far apart" int every = 5;
            grid X:37:left<.>right:cyclic, Y:3:up<.>down:static;
            cell { bool b; double u; }
            init { b = X % 3 == Y; u = X * Y; }
            init[up] { u = 5.0; b = true; }
            behaviour {
              with (0.8) b = b[up^up^left] != b[down^right^right];
              u = (u[up^right] + u[down^down^left] + (b ? 1.0 : 0.0)) / 2.0;
            }
            observe ("o", timestep % every < 3) { int "n" = cnt(b); double "u" = max(u); }
            observeall ("s", timestep % every == 0) { bool "b" = b; double "u" = u; }
            show (b[left] ? #f00 : rgb(0, u, 0));
            """;

    enum Library {
        OPEN_MPI(
                "mpirun.openmpi --allow-run-as-root --oversubscribe --bind-to none --mca btl self,vader --mca oob_tcp_if_include lo"
                        + " --mca odls_base_sigkill_timeout 0"),
        MPICH("env UCX_TLS=self,sm mpirun.mpich -launcher fork -iface lo");

        private final String launcher;

        Library(String launcher) {
            // The tests' own JVM preloads a library that a launcher has no use for.
            this.launcher = "env -u LD_PRELOAD " + launcher;
        }
    }

    @TempDir
    private Path folder;

    private Vitro alone;

    @BeforeEach
    void writeProgram() throws IOException {
        alone = new Vitro(folder);
        Files.writeString(folder.resolve("p.caos"), MODEL);
    }

    /** The blocks are uneven, and thinner than the reach. */
    @ParameterizedTest
    @EnumSource(Library.class)
    void ranksReadAndWriteTheFilesOfOneProcess(Library library) throws Exception {
        alone.expect(0, "run", "p.caos", "--timesteps=5", "--out=start", "--device=reference");
        alone.expect(0, "run", "p.caos", "--infile=start/s", "--timesteps=20", "--out=one", "--device=reference");
        Vitro.Result result = ranks(library, 3)
                .expect(
                        0,
                        "run",
                        "p.caos",
                        "--infile=start/s",
                        "--timesteps=20",
                        "--psizes=2x3",
                        "--schedule=overlap",
                        "--stats=stats.json");
        assertSameFiles("runs/p-001", "one");
        assertThat(folder.resolve("runs/p-002")).doesNotExist();
        assertThat(result.out()).isEmpty();
        assertThat(result.err()).containsOnlyOnce("3 MPI ranks").doesNotContainIgnoringCase("warning");
        assertThat(folder.resolve("stats.json")).content().contains("\"parts\" : 6", "\"ranks\" : 3");
    }

    /** The ranks' shares of the files are rows, and their blocks are columns. */
    @Test
    void ranksShareOutATableAndAnImage() throws Exception {
        Files.write(
                folder.resolve("u.csv"),
                IntStream.range(0, 7)
                        .mapToObj(y -> y + ".5,1,2," + y * y + ",4")
                        .toList());
        BufferedImage image = new BufferedImage(5, 7, BufferedImage.TYPE_BYTE_BINARY);
        image.getRaster()
                .setPixels(
                        0, 0, 5, 7, IntStream.range(0, 35).map(i -> i * i % 3).toArray());
        ImageIO.write(image, "png", folder.resolve("b.png").toFile());
        String run = "run p.caos --infile=u=u.csv --infile=b=b.png --timesteps=5 ";
        alone.expect(0, (run + "--out=one --device=reference").split(" "));
        ranks(Library.MPICH, 3).expect(0, (run + "--out=three --psizes=3x1").split(" "));
        assertSameFiles("three", "one");
    }

    @Test
    void agentsResumeOnAnotherNumberOfRanksOfTheOtherLibrary() throws Exception {
        Files.writeString(folder.resolve("p.caos"), """
                grid X:9:left<.>right:cyclic, Y:12:up<.>down:static; cell { int seen; }
                agent ant { int age; } init { with (0.4) spawn ant { age = X; } }
                behaviour ant { age = age + 1; with (0.1) spawn ant { age = 0; } with (0.1) die; move choose (dir d in neumann(1)); }
                observeall ant ("ants", timestep % 5 == 0) { int "age" = age; int "near" = count(ant); }
                """);
        String run = "run p.caos --timesteps=";
        ranks(Library.OPEN_MPI, 2).expect(0, (run + "22 --out=out --checkpoint=saved").split(" "));
        ranks(Library.MPICH, 3).expect(0, (run + "50 --resume=saved").split(" "));
        alone.expect(0, (run + "50 --out=one --device=reference").split(" "));
        assertSameFiles("out", "one");
    }

    /** There are more than rank 0 takes at once. The second table's agents get new identities. */
    @Test
    void ranksShareTheAgentsThatTheyLoadAndList() throws Exception {
        Files.writeString(folder.resolve("p.caos"), """
                grid X:50:left<.>right:cyclic; cell { } agent ant { int age; }
                observeall ant ("ants", true) { int "age" = age; }
                """);
        StringBuilder named = new StringBuilder("id,X,age\n");
        for (int i = 0; i < 70_000; i++) {
            named.append(i * 7919 % 70_001 + "," + i * 31 % 50 + "," + i + "\n");
        }
        Files.writeString(folder.resolve("named.csv"), named);
        Files.writeString(folder.resolve("more.csv"), "X,age\n49,1\n0,2\n3,3\n");
        String run = "run p.caos --timesteps=0 --infile=ant=more.csv --infile=ant=named.csv --out=";
        ranks(Library.OPEN_MPI, 2).expect(0, (run + "out").split(" "));
        alone.expect(0, (run + "one --device=reference").split(" "));
        assertThat(Files.readAllLines(folder.resolve("out/ants.csv")))
                .hasSize(70_004)
                .endsWith("0,70003,3,3");
        assertSameFiles("out", "one");
    }

    @ParameterizedTest
    @EnumSource(Library.class)
    void aFaultOnOneRankGivesOneMessageAndKeepsTheRowsBeforeIt(Library library) throws Exception {
        Files.writeString(folder.resolve("p.caos"), """
                grid X:64:l<.>r:cyclic; cell { int v; }
                behaviour { v = 1 / (X + timestep - 65); }
                observe ("o", true) { int "v" = sum(v); }
                """);
        assertThat(ranks(library, 2).expect(1, "run", "p.caos", "--out=out").err())
                .containsOnlyOnce("error:")
                .contains("p.caos:2:", "X = 63, at time step 2");
        assertThat(folder.resolve("out/o.csv")).hasContent("timestep,v\n0,0\n1,0\n2,-1");
    }

    @ParameterizedTest
    @EnumSource(Library.class)
    void aFileThatOneRankCannotWriteEndsTheJob(Library library) throws Exception {
        Files.createDirectories(folder.resolve("saved/checkpoint-1.rank-1"));
        assertThat(ranks(library, 2)
                        .expect(1, "run", "p.caos", "--checkpoint=saved")
                        .err())
                .containsOnlyOnce("error:")
                .contains("cannot write saved/checkpoint-1.rank-1");
    }

    @ParameterizedTest
    @EnumSource(Library.class)
    void aKilledRankEndsTheJobWhichResumesOnOtherRanks(Library library) throws Exception {
        Process job = ranks(library, 2)
                .start(
                        "run",
                        "p.caos",
                        "--every=50",
                        "--timesteps=2e9",
                        "--out=out",
                        "--checkpoint=saved",
                        "--checkpoint-every=30");
        try {
            Path table = folder.resolve("out/o.csv");
            while (job.isAlive() && !(Files.exists(table) && Files.size(table) > 150)) {
                Thread.sleep(5);
            }
            assertThat(job.isAlive())
                    .as(Files.readString(folder.resolve("stderr.txt")))
                    .isTrue();
            job.descendants()
                    .filter(process -> process.info().command().orElse("").endsWith("/java"))
                    .findFirst()
                    .orElseThrow()
                    .destroyForcibly();
            assertThat(job.waitFor(30, TimeUnit.SECONDS)).isTrue();
            assertThat(job.exitValue()).isNotZero();
        } finally {
            job.descendants().forEach(ProcessHandle::destroyForcibly);
            job.destroyForcibly();
        }
        String timesteps = "--timesteps="
                + (Files.readAllLines(folder.resolve("out/o.csv")).size() * 17 + 60);
        ranks(library, 3).expect(0, "run", "p.caos", "--resume=saved", timesteps);
        alone.expect(0, "run", "p.caos", "--every=50", timesteps, "--out=one", "--device=reference");
        assertSameFiles("out", "one");
    }

    /** There are enough terms to be moved by key. */
    @ParameterizedTest
    @EnumSource(Library.class)
    void gammaReadsAndPrintsOnceAndResumesAlone(Library library) throws Exception {
        Files.writeString(folder.resolve("p.gamma"), """
                @init a[I] b[100001 - I] for I in 1..100000
                when a[X] b[X] then n[1]
                when n[A] n[B] then n[A + B]
                when frozen n[A] then total[A]
                """);
        Files.writeString(folder.resolve("in.txt"), "a[apple] b[pear] b[apple]");
        String result = "b[pear]\ntotal[100001]\n";
        Vitro piped = alone.under("sh", "-c", "cat in.txt | " + library.launcher + " -np 2 \"$@\"", "-");
        assertThat(piped.expect(0, "run", "p.gamma", "--infile=-", "--trace=trace.txt")
                        .out())
                .isEqualTo(result);
        assertThat(Files.readAllLines(folder.resolve("trace.txt"))).hasSize(200004);
        piped.expect(3, "run", "p.gamma", "--infile=-", "--max-reactions=5000", "--checkpoint=saved");
        assertThat(alone.expect(0, "run", "p.gamma", "--resume=saved").out()).isEqualTo(result);
    }

    /** The terms pass from rank 0's bulk engine to both ranks and back, and the limit falls within the {@code @once} rule. */
    @Test
    void gammaRunsItsStagesAndResumesWithinThem() throws Exception {
        Files.writeString(folder.resolve("p.gamma"), """
                @set odd
                @init n[1..9000] odd[1]
                @stage { when !odd[X] !n[X] then odd[X + 2] }
                @stage { @once when !n[X] if not odd[X] then even[1] }
                @stage { when !frozen even[A] even[B] then even[A + B] }
                @stage { @once when !even[A] then total[A] }
                """);
        Vitro job = ranks(Library.OPEN_MPI, 2);
        job.expect(3, "run", "p.gamma", "--max-reactions=5000", "--checkpoint=saved");
        assertThat(job.expect(0, "run", "p.gamma", "--resume=saved", "--only=total")
                        .out())
                .isEqualTo("total[4500]\n");
    }

    /** Each rank is dealt batches of the input, and sends rank 0 its sorted terms in many messages. */
    @Test
    void gammaDealsOutItsInputAndMergesItsResult() throws Exception {
        Files.writeString(folder.resolve("p.gamma"), "when never");
        String terms = new SplittableRandom(1)
                .ints(400_000, 0, 1_000_000)
                .mapToObj(n -> switch (n % 5) {
                    case 0 -> "p[" + n / 1000 + ", w" + n % 777 + "]";
                    case 1 -> "p[" + n / 1000 + ".0, " + n + "]";
                    case 2 -> 100 + n % 9 + "[" + n / -7.0 + "]";
                    default -> n % 2 == 0 ? "w" + n % 777 : "" + n % 99;
                })
                .collect(Collectors.joining("\n"));
        Files.writeString(folder.resolve("in.txt"), terms);
        for (String output : List.of("--out=@.txt", "--only=p --out=@.csv", "--only=103 --out=@.npy")) {
            String line = "run p.gamma --infile=in.txt " + output;
            alone.expect(0, line.replace("@", "one/result").split(" "));
            ranks(Library.OPEN_MPI, 3)
                    .expect(0, line.replace("@", "three/result").split(" "));
        }
        assertThat(Files.readAllLines(folder.resolve("three/result.txt"))).hasSize(400_000);
        assertSameFiles("three", "one");
    }

    @Test
    void aLauncherWithoutItsLibraryRunsNothing() throws Exception {
        for (String library : List.of("libmissing.so", "libmpich.so.12")) {
            Vitro job = alone.under(
                    ("env UCX_TLS=self,sm VITRO_MPI=" + library + " " + Library.OPEN_MPI.launcher + " -np 2")
                            .split(" "));
            assertThat(job.expect(2, "run", "p.caos").err()).containsOnlyOnce("error: this is an MPI job");
            assertThat(folder.resolve("runs")).doesNotExist();
        }
    }

    private Vitro ranks(Library library, int count) {
        return alone.under((library.launcher + " -np " + count).split(" "));
    }

    /** Only a run with checkpoints has the hidden record of the latest. */
    private void assertSameFiles(String actual, String expected) throws IOException, InterruptedException {
        assertThat(alone.under("sh", "-c", "diff -r -x '.vitro-saved.*' " + actual + " " + expected + " >&2")
                        .expect(0)
                        .err())
                .isEmpty();
    }
}
