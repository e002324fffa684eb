package dev.vitro.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Prints the tables of {@code docs/performance.md}. The arguments are the project's root, a scratch folder and a factor
 * for the CAOS runs' lengths; then any groups or programs to keep to, and any options for {@code vitro run}.
 */
public final class Bench {
    private static final double EXACT = 0;
    private static final double DOUBLES = 1e-9;
    private static final double FLOATS = 1e-4;
    private static final double RANDOM = 1e-2;

    private static final List<AgainstC.Weights> LAYERS = List.of(
            new AgainstC.Weights("first", 48, 128, 1.0 / 16), new AgainstC.Weights("second", 128, 16, 1.0 / 256));

    private record Group(String name, String title, List<String> columns, List<? extends Contest> contests) {}

    private static final String RATES = ", in 10⁹ cell updates a second";

    private static final List<Group> GROUPS = List.of(
            new Group(
                    "finite",
                    "Finite states" + RATES,
                    AgainstC.COLUMNS,
                    List.of(
                            new AgainstC("life", 8190, 2, 500, 2, EXACT),
                            new AgainstC("brain", 8190, 2, 400, 2, EXACT),
                            new AgainstC("sandpile", 8190, 2, 600, 2, EXACT),
                            new AgainstC("fire", 4000, 2, 200, 2, RANDOM),
                            new AgainstC("cyclic", 4099, 2, 600, 2, EXACT),
                            new AgainstC("voter", 4099, 2, 120, 2, RANDOM),
                            new AgainstC("ising", 4100, 2, 120, 2, RANDOM),
                            new AgainstC("life3d", 257, 3, 200, 2, EXACT),
                            new AgainstC("bosco", 4099, 2, 60, 2, EXACT))),
            new Group(
                    "float",
                    "Floating point" + RATES,
                    AgainstC.COLUMNS,
                    List.of(
                            new AgainstC("heat", 6000, 2, 120, 16, DOUBLES),
                            new AgainstC("heat3d", 320, 3, 60, 16, DOUBLES),
                            new AgainstC("grayscott", 4000, 2, 120, 16, FLOATS),
                            new AgainstC("wave", 4099, 2, 60, 32, DOUBLES),
                            new AgainstC("fitzhugh", 4099, 2, 60, 32, DOUBLES),
                            new AgainstC("boltzmann", 2051, 2, 60, 72, FLOATS),
                            new AgainstC("lenia", 1027, 2, 24, 8, FLOATS),
                            new AgainstC("dam", 2051, 2, 60, 72, DOUBLES),
                            new AgainstC("neural", 1027, 2, 4, 128, FLOATS, LAYERS))),
            new Group(
                    "small",
                    "Small grids" + RATES,
                    AgainstC.COLUMNS,
                    List.of(
                            new AgainstC("life", 256, 2, 100_000, 2, EXACT),
                            new AgainstC("cyclic", 256, 2, 60_000, 2, EXACT),
                            new AgainstC("ising", 256, 2, 20_000, 2, 5 * RANDOM),
                            new AgainstC("life3d", 40, 3, 20_000, 2, EXACT),
                            new AgainstC("heat", 256, 2, 30_000, 16, DOUBLES),
                            new AgainstC("wave", 256, 2, 10_000, 32, DOUBLES),
                            new AgainstC("fitzhugh", 256, 2, 10_000, 32, DOUBLES),
                            new AgainstC("boltzmann", 256, 2, 3000, 72, FLOATS),
                            new AgainstC("dam", 256, 2, 4000, 72, DOUBLES),
                            new AgainstC("neural", 64, 2, 1000, 128, FLOATS, LAYERS))),
            new Group(
                    "agents",
                    "Agents" + RATES,
                    AgainstC.COLUMNS,
                    List.of(
                            new AgainstC("walkers", 4096, 2, 60, 23, RANDOM),
                            new AgainstC("wolves", 2048, 2, 200, 28, 5 * RANDOM),
                            new AgainstC("wolves", 256, 2, 20_000, 28, 0.4),
                            new AgainstC("traders", 1500, 2, 20, 60, RANDOM))),
            new Group(
                    "golly",
                    "Beside Golly" + RATES,
                    AgainstGolly.COLUMNS,
                    List.of(
                            new AgainstGolly("life-golly", 4096, 200),
                            new AgainstRuleLoader("WireWorld", ".ABCCCC", 1024, 20),
                            new AgainstRuleLoader("HPP", "ABCDEFGHIJKLMNOP", 1024, 10))),
            new Group(
                    "soup",
                    "A soup in an empty grid" + RATES,
                    AgainstGolly.COLUMNS,
                    List.of(new AgainstGolly("ash", "ash", 16384, 1024, 6000))),
            new Group(
                    "fronts",
                    "A front beside a list of its cells" + RATES,
                    AgainstC.COLUMNS,
                    List.of(new AgainstC("front", 8191, 2, 4000, 2, RANDOM))),
            new Group(
                    "areas",
                    "The same activity in a larger grid",
                    GrowingArea.COLUMNS,
                    List.of(
                            new GrowingArea("crystal", 1024, 20_000),
                            new GrowingArea("ripple", 1024, 20_000),
                            new GrowingArea("circuit", 1024, 200_000))),
            new Group("studies", "Studies", Studying.COLUMNS, List.of(new Studying("epidemic", 200, 5, 1000))),
            new Group(
                    "observers",
                    "Observers" + RATES,
                    Observing.COLUMNS,
                    List.of(new Observing("heat", 6000, 120), new Observing("life", 8190, 500))),
            new Group(
                    "gamma",
                    "Gamma",
                    AgainstChr.COLUMNS,
                    List.of(
                            new AgainstChr("max", 5_000_000, 100_000_000, 1, FinalMemory::max),
                            new AgainstChr("histogram", 500_000, 30_000_000, 1, FinalMemory::histogram),
                            new AgainstChr("primes", 20_000, 200_000, 1.8, FinalMemory::primes),
                            new AgainstChr("sort", 400, 300_000, 1, FinalMemory::sort),
                            new AgainstChr("labels", 50_000, 1_000_000, 1, FinalMemory::labels),
                            new AgainstChr("gcd", 3_000_000, 20_000_000, 1, FinalMemory::gcd))),
            new Group(
                    "joins",
                    "Joins",
                    AgainstDuckDb.COLUMNS,
                    List.of(
                            new AgainstDuckDb("closure", 4000),
                            new AgainstDuckDb("triangles", 1_000_000),
                            new AgainstDuckDb("pagerank", 1_000_000),
                            new AgainstDuckDb("line", 3000))),
            new Group(
                    "ranks",
                    "Two MPI ranks beside one",
                    Scaling.COLUMNS,
                    List.of(
                            new Scaling("heat", 8192, 120),
                            new Scaling("life", 8192, 1500),
                            new Scaling("max", 400_000_000, 0),
                            new Scaling("histogram", 150_000_000, 0),
                            new Scaling("primes", 1_000_000, 0))),
            new Group(
                    "halos",
                    "Halo exchanges between two MPI ranks",
                    Exchanging.COLUMNS,
                    List.of(new Exchanging(64, 20_000), new Exchanging(1 << 17, 2000))));

    private Bench() {}

    public static void main(String[] arguments) throws IOException {
        Map<Boolean, List<String>> rest =
                Arrays.stream(arguments).skip(3).collect(Collectors.partitioningBy(word -> word.startsWith("-")));
        List<String> wanted = rest.get(false);
        Path scratch = Files.createDirectories(Path.of(arguments[1]).toAbsolutePath());
        Workbench bench = new Workbench(
                Path.of(arguments[0]).toAbsolutePath(), scratch, Double.parseDouble(arguments[2]), rest.get(true));
        int decided = 0;
        int failed = 0;
        for (Group group : GROUPS) {
            List<? extends Contest> contests = group.contests.stream()
                    .filter(contest ->
                            wanted.isEmpty() || wanted.contains(group.name) || wanted.contains(contest.name()))
                    .toList();
            if (!contests.isEmpty()) {
                System.out.println("\n" + group.title + "\n");
                printRow(group.columns);
                printRow(Collections.nCopies(group.columns.size(), "---"));
            }
            for (Contest contest : contests) {
                try {
                    printRow(contest.run(bench));
                    decided++;
                } catch (Workbench.Failure failure) {
                    printRow(List.of(contest.name(), failure.getMessage()));
                    failed++;
                }
            }
        }
        if (decided + failed == 0) {
            System.err.println("Nothing has that name. The groups are "
                    + GROUPS.stream().map(Group::name).toList() + ".");
        }
        bench.measuredBandwidth()
                .ifPresent(rate -> System.out.println(
                        "\nThe device copies " + Workbench.figure(rate) + " GB a second, read and written together."));
        System.exit(failed > 0 || decided == 0 ? 1 : 0);
    }

    private static void printRow(List<String> cells) {
        System.out.println("| " + String.join(" | ", cells) + " |");
    }
}
