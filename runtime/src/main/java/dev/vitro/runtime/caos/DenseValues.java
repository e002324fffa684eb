package dev.vitro.runtime.caos;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.TableWriter;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.StringJoiner;

/** A field's values from a file that has a number for every cell. */
final class DenseValues implements InitialState.Values {
    /** Numbers converted at a time, few enough to stay in the cache. */
    static final int CHUNK = 1 << 14;

    /** The numbers of a grid's cells, in order. */
    interface Numbers {
        void read(long firstCell, double[] into, int count);
    }

    private final Type type;
    private final List<Integer> extents;
    private final Numbers numbers;
    private final double[] chunk = new double[CHUNK];
    private int least = Integer.MAX_VALUE;
    private int greatest = Integer.MIN_VALUE;

    /** Reads the numbers once, each rank a share, to refuse the first that does not fit and to learn their range. */
    DenseValues(Path file, Field field, Setup setup, Numbers numbers, Communicator ranks) {
        type = field.type();
        extents = setup.extents();
        this.numbers = numbers;
        long cells = type == Type.Basic.DOUBLE ? 0 : Box.whole(extents).cells();
        long share = (cells / ranks.size() / CHUNK + 1) * CHUNK;
        for (long first = share * ranks.rank(); first < Math.min(cells, share * (ranks.rank() + 1)); first += CHUNK) {
            int count = (int) Math.min(CHUNK, cells - first);
            numbers.read(first, chunk, count);
            int fitting = scan(count);
            if (fitting < count) {
                String value = TableWriter.spell(chunk[fitting]).replaceFirst("\\.0$", "");
                throw FileErrors.malformed(
                        file, Encoding.misfit(value + " at " + place(setup, first + fitting), field));
            }
        }
        least = (int) ranks.min(least);
        greatest = (int) ranks.max(greatest);
    }

    @Override
    public int least() {
        return least;
    }

    @Override
    public int greatest() {
        return greatest;
    }

    @Override
    public void read(Box box, ByteBuffer into) {
        long first = Encoding.firstCell(box, extents);
        long cells = box.cells();
        for (long done = 0; done < cells; done += CHUNK) {
            int count = (int) Math.min(CHUNK, cells - done);
            numbers.read(first + done, chunk, count);
            Encoding.put(type, chunk, count, into);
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

    private static String place(Setup setup, long cell) {
        StringJoiner place = new StringJoiner(", ");
        long rest = cell;
        for (int axis = 0; axis < setup.program().rank(); axis++) {
            int extent = setup.extents().get(axis);
            place.add(setup.program().axes().get(axis).name() + " = "
                    + (rest % extent + setup.firstCoordinates().get(axis)));
            rest /= extent;
        }
        return place.toString();
    }
}
