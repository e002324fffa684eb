package dev.vitro.runtime.caos.blocks;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.plan.Partition;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.cluster.Communicator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Which rank holds each block of the grid, and the blocks that this one holds. */
public final class GridBlocks {
    private final Partition partition;
    private final Communicator ranks;
    private final List<Integer> numbers;
    private final List<GridBlock> own = new ArrayList<>();

    public GridBlocks(Plan plan, List<Workspace> workspaces, Communicator ranks) {
        partition = plan.partition();
        this.ranks = ranks;
        numbers = heldHere(partition, ranks);
        for (int i = 0; i < numbers.size(); i++) {
            own.add(new GridBlock(
                    plan,
                    workspaces.get(holder(i, numbers.size(), workspaces.size())),
                    partition.block(numbers.get(i))));
        }
    }

    /** Gives each holder an even, consecutive share of the blocks. With fewer blocks than holders, the last get none. */
    public static int holder(int block, int blocks, int holders) {
        return (int) ((long) block * Math.min(holders, blocks) / blocks);
    }

    /** The numbers of this rank's blocks, which are consecutive. */
    public static List<Integer> heldHere(Partition partition, Communicator ranks) {
        return IntStream.range(0, partition.count())
                .filter(block -> holder(block, partition.count(), ranks.size()) == ranks.rank())
                .boxed()
                .toList();
    }

    public Communicator ranks() {
        return ranks;
    }

    public List<GridBlock> own() {
        return own;
    }

    /** What each rank holds of the grid, whose axes are the program's own. A process that is alone holds it as one box. */
    public List<List<Box>> boxesByRank(Box grid) {
        if (ranks.size() == 1) {
            return List.of(List.of(grid));
        }
        List<List<Box>> boxes = new ArrayList<>();
        IntStream.range(0, ranks.size()).forEach(rank -> boxes.add(new ArrayList<>()));
        for (int number = 0; number < partition.count(); number++) {
            boxes.get(rankOf(number)).add(partition.block(number).firstAxes(grid.rank()));
        }
        return boxes;
    }

    public int rankOf(int number) {
        return holder(number, partition.count(), ranks.size());
    }

    /** The position among this rank's blocks of one that it holds. */
    public int indexOf(int number) {
        return number - numbers.get(0);
    }

    /** Absent if another rank holds it. */
    Optional<GridBlock> numbered(int number) {
        return rankOf(number) == ranks.rank() ? Optional.of(own.get(indexOf(number))) : Optional.empty();
    }
}
