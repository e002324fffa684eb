package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.caos.Encoding;
import dev.vitro.runtime.caos.Spelling;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.format.PatternScanner;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/** A field's values from a pattern of Golly's, centred in the grid. The file is streamed, so its size costs no memory. */
final class PatternValues implements InitialState.Values, AutoCloseable {
    private static final byte[] DEAD = new byte[1 << 16];

    private final Path file;
    private final Type type;
    private final List<Integer> extents;

    /** The number of the cell under the pattern's corner. */
    private final long corner;

    private int greatest;
    private PatternScanner runs;
    private boolean atRun;
    private long nextCell = Long.MAX_VALUE;

    PatternValues(Path file, Field field, List<Integer> extents) {
        this.file = file;
        this.extents = extents;
        type = field.type();
        long[] size = new long[Math.max(2, extents.size())];
        long[] reach = new long[size.length];
        Arrays.fill(size, 1);
        try (PatternScanner scanner = PatternScanner.open(file)) {
            while (scanner.next()) {
                if (scanner.state() > greatest && !Encoding.fits(type, scanner.state())) {
                    throw scanner.error(Encoding.misfit("state " + scanner.state(), field));
                }
                greatest = Math.max(greatest, scanner.state());
                reach[0] = Math.max(reach[0], scanner.x() + scanner.length());
                reach[1] = scanner.y() + 1;
            }
            size[0] = scanner.width();
            size[1] = scanner.height();
        }
        long cell = 0;
        for (int axis = size.length - 1; axis >= 0; axis--) {
            long extent = axis < extents.size() ? extents.get(axis) : 1;
            long start = (extent - size[axis]) / 2;
            if (size[axis] > extent || start + reach[axis] > extent) {
                throw tooLarge(List.of(size[0], size[1]), size[axis] <= extent);
            }
            cell = cell * extent + start;
        }
        corner = cell;
    }

    @Override
    public Range range() {
        return Range.between(0, greatest);
    }

    @Override
    public void read(Box box, ByteBuffer into) {
        long first = Box.whole(extents).cellsBefore(box);
        if (first < nextCell) {
            close();
            runs = PatternScanner.open(file);
            atRun = runs.next();
        }
        nextCell = first + box.cells();
        int start = into.position();
        int size = type.bytes();
        for (long left = box.cells() * size; left > 0; left -= DEAD.length) {
            into.put(DEAD, 0, (int) Math.min(left, DEAD.length));
        }
        long width = extents.get(0);
        for (; atRun; atRun = runs.next()) {
            long from = corner + runs.y() * width + runs.x();
            long to = from + runs.length();
            for (long cell = Math.max(from, first); cell < Math.min(to, nextCell); cell++) {
                put(into, start + (int) (cell - first) * size, size);
            }
            if (to > nextCell) {
                return;
            }
        }
    }

    @Override
    public void close() {
        if (runs != null) {
            runs.close();
        }
    }

    private void put(ByteBuffer into, int position, int size) {
        if (size == 1) {
            into.put(position, (byte) runs.state());
        } else if (size == 8) {
            into.putDouble(position, runs.state());
        } else {
            into.putInt(position, type == Type.Basic.FLOAT ? Float.floatToRawIntBits(runs.state()) : runs.state());
        }
    }

    private VitroException tooLarge(List<Long> size, boolean beyondHeader) {
        return VitroException.refused(Diagnostic.error(file + ": the pattern of " + Spelling.ofSize(size) + " cells "
                        + (beyondHeader ? "goes on beyond that size, and " : "") + "does not fit the grid of "
                        + Spelling.ofSize(extents))
                .withHelp("enlarge the grid with --dimsizes"));
    }
}
