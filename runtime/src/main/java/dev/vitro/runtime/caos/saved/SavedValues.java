package dev.vitro.runtime.caos.saved;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.caos.engine.CellBytes;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.Piece;
import dev.vitro.runtime.cluster.Communicator;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A field's values from a checkpoint, whose boxes need not be those of this run. */
final class SavedValues implements InitialState.Values {
    private final Checkpoint checkpoint;
    private final Communicator ranks;
    private final Type type;
    private final Map<Box, Piece> pieces = new LinkedHashMap<>();
    private final Range range;

    /** The pieces that the last box met, since the next is likely to meet them too. */
    private Map<Box, CellBytes> recent = Map.of();

    /**
     * Collective: checks the pieces, each rank a share.
     *
     * @param planned what the saved run's kernels were built for, which a run must keep in order to get the same ones
     */
    SavedValues(Checkpoint checkpoint, String part, Type type, Optional<Range> planned, Communicator ranks) {
        this.checkpoint = checkpoint;
        this.ranks = ranks;
        this.type = type;
        List<Piece> saved = checkpoint.pieces(part);
        saved.forEach(piece -> pieces.put(boxOf(piece.label()), piece));
        Range own = planned.orElseGet(() -> Range.exactly(valueAt(checkpoint.read(saved.get(0), ranks), 0)));
        for (int i = ranks.rank(); i < saved.size(); i += ranks.size()) {
            ByteBuffer values = checkpoint.read(saved.get(i), ranks);
            own = type.isReal() || planned.isPresent() ? own : own.join(rangeOf(values));
        }
        range = new Range(ranks.min(own.lo()), ranks.max(own.hi()), (int) ranks.min(own.shift()));
    }

    static List<Long> labelOf(Box box) {
        return Stream.concat(box.start().stream(), box.extents().stream())
                .map(Long::valueOf)
                .toList();
    }

    @Override
    public Range range() {
        return range;
    }

    @Override
    public void read(Box box, ByteBuffer into) {
        Map<Box, CellBytes> met = new HashMap<>();
        pieces.forEach((saved, piece) -> {
            if (box.meet(saved).isPresent()) {
                met.put(
                        saved,
                        recent.containsKey(saved)
                                ? recent.get(saved)
                                : new CellBytes(saved, type.bytes(), checkpoint.read(piece, ranks)));
                met.get(saved).copyTo(new CellBytes(box, type.bytes(), into.slice()));
            }
        });
        recent = met;
        into.position(into.position() + (int) box.cells() * type.bytes());
    }

    private static Box boxOf(List<Long> label) {
        List<Integer> numbers = label.stream().map(Long::intValue).toList();
        return new Box(numbers.subList(0, label.size() / 2), numbers.subList(label.size() / 2, label.size()));
    }

    private Range rangeOf(ByteBuffer values) {
        int first = valueAt(values, 0);
        int least = first;
        int greatest = first;
        int differing = 0;
        for (int i = values.limit() / type.bytes() - 1; i > 0; i--) {
            int value = valueAt(values, i);
            least = Math.min(least, value);
            greatest = Math.max(greatest, value);
            differing |= value ^ first;
        }
        return new Range(least, greatest, Integer.numberOfTrailingZeros(differing));
    }

    private int valueAt(ByteBuffer values, int cell) {
        return type.bytes() == 1 ? Byte.toUnsignedInt(values.get(cell)) : values.getInt(cell * Integer.BYTES);
    }
}
