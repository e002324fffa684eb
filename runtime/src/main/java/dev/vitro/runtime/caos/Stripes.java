package dev.vitro.runtime.caos;

import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.engine.CellBytes;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.opencl.HostMemory;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Two-phase I/O. Each rank reads or writes a consecutive share of a file, a stripe at a time, and messages take the cells
 * to or from the ranks that hold them. However the grid is cut, a file system sees few requests, all of them large.
 *
 * <p>MPI's collective calls would do the same, but they cannot be left when a rank fails, and Open MPI 4.1's report
 * success for a write that has failed.
 */
public final class Stripes {
    private static final int BYTES = 8 << 20;

    /** The cells that a stripe has in common with a box, and the rank that has the other of the two. */
    private record Part(int peer, CellBytes cells) {}

    /** This rank's stripe, if it has one left; the parts of that; and the parts of the stripes that it holds. */
    private record Round(Optional<CellBytes> stripe, List<Part> ofStripe, List<Part> held) {}

    private final Box grid;
    private final List<List<Box>> held;
    private final Communicator ranks;
    private final HostMemory forStripe = new HostMemory();
    private final HostMemory forPartsOfStripe = new HostMemory();
    private final HostMemory forHeld = new HostMemory();

    /** {@code held} has each rank's boxes. */
    public Stripes(Box grid, List<List<Box>> held, Communicator ranks) {
        this.grid = grid;
        this.held = held;
        this.ranks = ranks;
    }

    /** For a process that holds the whole grid. */
    public Stripes(Box grid) {
        this(grid, List.of(List.of(grid)), Communicator.ALONE);
    }

    /** This rank's stripes of a grid whose cells have this many bytes. */
    public static List<Box> shareOf(Box grid, int size, Communicator ranks) {
        return shares(grid, size, ranks.size()).get(ranks.rank());
    }

    /** Collective: reads a field, and gives {@code holder} all the cells that this rank holds, some at a time. */
    public void read(InitialState.Values values, int size, Consumer<CellBytes> holder) {
        if (!values.isTransposed()) {
            deal(values, size, holder);
            return;
        }
        HostMemory turned = new HostMemory();
        List<List<Box>> transposed = held.stream()
                .map(boxes -> boxes.stream().map(Box::transposed).toList())
                .toList();
        new Stripes(grid.transposed(), transposed, ranks)
                .deal(
                        values,
                        size,
                        cells -> holder.accept(
                                cells.transposedIn(turned.of(cells.bytes().capacity()))));
    }

    /** Collective: has {@code holder} fill in the cells that this rank holds, and gives {@code file} its stripes. */
    public void write(int size, Consumer<CellBytes> holder, Consumer<CellBytes> file) {
        eachRound(size, round -> {
            round.held.forEach(part -> holder.accept(part.cells));
            ranks.start(messages(round.held), messages(round.ofStripe)).await();
            round.stripe.ifPresent(stripe -> {
                apart(round).forEach(part -> part.copyTo(stripe));
                file.accept(stripe);
            });
        });
    }

    private void deal(InitialState.Values values, int size, Consumer<CellBytes> holder) {
        eachRound(size, round -> {
            round.stripe.ifPresent(stripe -> {
                values.read(stripe.box(), stripe.bytes());
                apart(round).forEach(stripe::copyTo);
            });
            ranks.start(messages(round.ofStripe), messages(round.held)).await();
            round.held.forEach(part -> holder.accept(part.cells));
        });
    }

    private static List<List<Box>> shares(Box grid, int size, int count) {
        List<Box> all = grid.slabs(Math.min(BYTES / size, (grid.cells() - 1) / count + 1));
        return IntStream.range(0, count)
                .mapToObj(rank ->
                        all.subList((int) ((long) all.size() * rank / count), (int) (all.size() * (rank + 1L) / count)))
                .toList();
    }

    private void eachRound(int size, Consumer<Round> action) {
        List<List<Box>> shares = shares(grid, size, ranks.size());
        int rounds = shares.stream().mapToInt(List::size).max().orElseThrow();
        for (int number = 0; number < rounds; number++) {
            int done = number;
            action.accept(
                    round(size, rank -> shares.get(rank).stream().skip(done).findFirst()));
        }
    }

    private Round round(int size, IntFunction<Optional<Box>> stripeOf) {
        Optional<CellBytes> stripe = stripeOf.apply(ranks.rank())
                .map(box -> new CellBytes(box, size, forStripe.of((int) box.cells() * size)));
        List<Part> ofStripe = stripe.map(own -> parts(peer -> meet(own.box(), peer), stripe, size, forPartsOfStripe))
                .orElse(List.of());
        List<Part> fromOthers = parts(
                peer -> stripeOf.apply(peer)
                        .filter(other -> peer != ranks.rank())
                        .map(other -> meet(other, ranks.rank()))
                        .orElse(List.of()),
                Optional.empty(),
                size,
                forHeld);
        return new Round(
                stripe,
                ofStripe,
                Stream.concat(ofStripe.stream().filter(part -> part.peer == ranks.rank()), fromOthers.stream())
                        .toList());
    }

    private List<Box> meet(Box stripe, int holder) {
        return held.get(holder).stream()
                .flatMap(box -> box.meet(stripe).stream())
                .toList();
    }

    /** Finds room for each rank's boxes. One that is all of the stripe stays there. */
    private List<Part> parts(IntFunction<List<Box>> boxesOf, Optional<CellBytes> stripe, int size, HostMemory memory) {
        List<List<Box>> boxes =
                IntStream.range(0, ranks.size()).mapToObj(boxesOf).toList();
        for (int peer = 0; peer < boxes.size() && stripe.isPresent(); peer++) {
            if (boxes.get(peer).contains(stripe.get().box())) {
                return List.of(new Part(peer, stripe.get()));
            }
        }
        ByteBuffer room = memory.of(Math.toIntExact(
                boxes.stream().flatMap(List::stream).mapToLong(Box::cells).sum() * size));
        List<Part> parts = new ArrayList<>();
        for (int peer = 0, used = 0; peer < boxes.size(); peer++) {
            for (Box box : boxes.get(peer)) {
                ByteBuffer bytes = room.slice(used, (int) box.cells() * size).order(room.order());
                parts.add(new Part(peer, new CellBytes(box, size, bytes)));
                used += bytes.capacity();
            }
        }
        return parts;
    }

    /** The parts of a round's stripe that have room of their own. */
    private static Stream<CellBytes> apart(Round round) {
        return round.ofStripe.stream().map(Part::cells).filter(cells -> cells != round.stripe.orElseThrow());
    }

    private List<Communicator.Message> messages(List<Part> parts) {
        return parts.stream()
                .filter(part -> part.peer != ranks.rank())
                .map(part ->
                        new Communicator.Message(part.peer, part.cells.bytes().clear()))
                .toList();
    }
}
