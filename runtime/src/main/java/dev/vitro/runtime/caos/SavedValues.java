package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.checkpoint.Checkpoint;
import dev.vitro.runtime.checkpoint.Piece;
import dev.vitro.runtime.cluster.Communicator;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A field's values from a checkpoint, whose boxes need not be those of this run. */
final class SavedValues implements InitialState.Values {
    private final Checkpoint checkpoint;
    private final Type type;
    private final Map<Box, Piece> pieces = new LinkedHashMap<>();
    private final Range range;

    /** The pieces that the last box met, since the next is likely to meet them too. */
    private Map<Box, ByteBuffer> recent = Map.of();

    SavedValues(Checkpoint checkpoint, String part, Type type, Communicator ranks) {
        this.checkpoint = checkpoint;
        this.type = type;
        List<Piece> saved = checkpoint.pieces(part);
        saved.forEach(piece -> pieces.put(boxOf(piece.label()), piece));
        Range own = Range.exactly(valueAt(checkpoint.read(saved.get(0)), 0));
        for (int i = ranks.rank(); i < saved.size(); i += ranks.size()) {
            ByteBuffer values = checkpoint.read(saved.get(i));
            own = type.isReal() ? own : own.join(rangeOf(values));
        }
        range = new Range(ranks.min(own.lo()), ranks.max(own.hi()), (int) ranks.min(own.shift()));
    }

    static List<Long> labelOf(Box box) {
        return Stream.concat(box.start().stream(), box.extents().stream())
                .map(Long::valueOf)
                .toList();
    }

    @Override
    public int least() {
        return (int) range.lo();
    }

    @Override
    public int greatest() {
        return (int) range.hi();
    }

    @Override
    public Range range() {
        return range;
    }

    @Override
    public void read(Box box, ByteBuffer into) {
        Map<Box, ByteBuffer> met = new HashMap<>();
        int size = type.bytes();
        pieces.forEach((saved, piece) -> box.meet(saved).ifPresent(shared -> {
            ByteBuffer values = recent.containsKey(saved) ? recent.get(saved) : checkpoint.read(piece);
            met.put(saved, values);
            for (Box common : shared.runsIn(box)) {
                for (Box run : common.runsIn(saved)) {
                    into.put(
                            into.position() + (int) box.cellsBefore(run) * size,
                            values,
                            (int) saved.cellsBefore(run) * size,
                            (int) run.cells() * size);
                }
            }
        }));
        recent = met;
        into.position(into.position() + (int) box.cells() * size);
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
