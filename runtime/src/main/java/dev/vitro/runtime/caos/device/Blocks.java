package dev.vitro.runtime.caos.device;

import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.plan.Overlap;
import dev.vitro.kernels.caos.plan.Partition;
import dev.vitro.kernels.caos.plan.Plan;
import dev.vitro.runtime.cluster.Communicator;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Which rank holds each block of the grid, and the blocks that this one holds. */
final class Blocks {
    private final Partition partition;
    private final Communicator ranks;
    private final Overlap overlap;
    private final List<Integer> numbers;
    private final List<Block> own = new ArrayList<>();

    Blocks(Plan plan, List<Worker> workers, Communicator ranks) {
        partition = plan.partition();
        this.ranks = ranks;
        overlap = plan.overlap();
        numbers = heldHere(partition, ranks);
        for (int i = 0; i < numbers.size(); i++) {
            own.add(new Block(
                    plan,
                    workers.get(holder(i, numbers.size(), workers.size())),
                    partition.block(numbers.get(i)),
                    overlap));
        }
    }

    /** Deals some things out in even, consecutive shares. With fewer things than holders, the last holders get none. */
    static int holder(int thing, int things, int holders) {
        return (int) ((long) thing * Math.min(holders, things) / things);
    }

    /** The numbers of this rank's blocks, which are consecutive. */
    static List<Integer> heldHere(Partition partition, Communicator ranks) {
        return IntStream.range(0, partition.count())
                .filter(block -> holder(block, partition.count(), ranks.size()) == ranks.rank())
                .boxed()
                .toList();
    }

    Communicator ranks() {
        return ranks;
    }

    /** The axes whose halos travel while the blocks' interiors are computed. */
    List<Integer> overlappedAxes() {
        return overlap.axes();
    }

    List<Block> own() {
        return own;
    }

    /** What each rank holds of the grid, whose axes are the program's own. A process that is alone holds it as one box. */
    List<List<Box>> boxesByRank(Box grid) {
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

    int rankOf(int number) {
        return holder(number, partition.count(), ranks.size());
    }

    /** The position among this rank's blocks of one that it holds. */
    int indexOf(int number) {
        return number - numbers.get(0);
    }

    /** Absent if another rank holds it. */
    Optional<Block> numbered(int number) {
        return rankOf(number) == ranks.rank() ? Optional.of(own.get(indexOf(number))) : Optional.empty();
    }
}
