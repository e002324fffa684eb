package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.caos.Stripes;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.TableWriter;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.function.ObjIntConsumer;

/** A field's values from a file that has a number for every cell. */
public final class DenseValues implements InitialState.Values {
    /** Numbers converted at a time, few enough to stay in the cache. */
    static final int CHUNK = 1 << 14;

    /** The numbers of a grid's cells, in order. A rank is asked only for those of its {@link Stripes}. */
    interface Numbers {
        void read(long firstCell, double[] into, int count);
    }

    private final Type type;
    private final Box grid;
    private final Numbers numbers;
    private final boolean isTransposed;
    private final double[] chunk = new double[CHUNK];
    private int least = Integer.MAX_VALUE;
    private int greatest = Integer.MIN_VALUE;

    /** From a value for every cell, the first axis fastest. */
    public static DenseValues of(double[] values, Field field, Setup setup) {
        long cells = Box.whole(setup.extents()).cells();
        if (values.length != cells) {
            throw VitroException.refused(Diagnostic.error(
                    "the array has " + values.length + " values, but the grid has " + cells + " cells"));
        }
        Numbers numbers = (first, into, count) -> System.arraycopy(values, (int) first, into, 0, count);
        return new DenseValues(Path.of("the array"), field, setup, numbers, Communicator.ALONE);
    }

    DenseValues(Path file, Field field, Setup setup, Numbers numbers, Communicator ranks) {
        this(file, field, setup, numbers, false, ranks);
    }

    /** Reads the numbers once, each rank its share, to refuse the first that does not fit and to learn their range. */
    DenseValues(Path file, Field field, Setup setup, Numbers numbers, boolean isTransposed, Communicator ranks) {
        type = field.type();
        grid = isTransposed ? Box.whole(setup.extents()).transposed() : Box.whole(setup.extents());
        this.numbers = numbers;
        this.isTransposed = isTransposed;
        for (Box stripe : type == Type.Basic.DOUBLE ? List.<Box>of() : Stripes.shareOf(grid, type.bytes(), ranks)) {
            eachChunk(stripe, (first, count) -> {
                int fitting = scan(count);
                if (fitting < count) {
                    String value = TableWriter.spell(chunk[fitting]).replaceFirst("\\.0$", "");
                    throw FileErrors.malformed(
                            file, Encoding.misfit(value + " at " + place(setup, first + fitting), field));
                }
            });
        }
        least = (int) ranks.min(least);
        greatest = (int) ranks.max(greatest);
    }

    @Override
    public Range range() {
        return Range.between(least, greatest);
    }

    @Override
    public boolean isTransposed() {
        return isTransposed;
    }

    @Override
    public void read(Box box, ByteBuffer into) {
        eachChunk(box, (first, count) -> Encoding.put(type, chunk, count, into));
    }

    /** Reads a slab into {@link #chunk}, and after each filling gives its first cell and its length. */
    private void eachChunk(Box slab, ObjIntConsumer<Long> action) {
        long end = grid.cellsBefore(slab) + slab.cells();
        for (long first = grid.cellsBefore(slab); first < end; first += CHUNK) {
            int count = (int) Math.min(CHUNK, end - first);
            numbers.read(first, chunk, count);
            action.accept(first, count);
        }
    }

    /** The number of the chunk's values before the first misfit. */
    private int scan(int count) {
        for (int i = 0; i < count; i++) {
            int whole = (int) chunk[i];
            // Only a value outside the range so far needs a closer look.
            if (whole != chunk[i] || whole < least || whole > greatest) {
                if (!Encoding.fits(type, chunk[i])) {
                    return i;
                }
                least = Math.min(least, whole);
                greatest = Math.max(greatest, whole);
            }
        }
        return count;
    }

    private String place(Setup setup, long cell) {
        String[] place = new String[grid.rank()];
        long rest = cell;
        for (int stored = 0; stored < grid.rank(); rest /= grid.extent(stored++)) {
            int axis = isTransposed ? grid.rank() - 1 - stored : stored;
            place[axis] = setup.program().axes().get(axis).name() + " = "
                    + (rest % grid.extent(stored) + setup.firstCoordinates().get(axis));
        }
        return String.join(", ", place);
    }
}
