package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.engine.Spelling;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.PatternOutline;
import dev.vitro.runtime.format.PatternScanner;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** A field's values from a pattern of Golly's, whose runs are streamed into the grid. */
final class PatternValues implements InitialState.Values, AutoCloseable {
    private static final byte[] DEAD = new byte[1 << 16];
    private static final PatternOutline.Side ONE_CELL = new PatternOutline.Side(0, 1, 1, 0, 0);

    private final Path file;
    private final Type type;
    private final List<Integer> extents;

    /** The number of the cell under the origin of the file's runs. */
    private final long corner;

    private final int greatest;
    private PatternScanner runs;
    private boolean atRun;
    private long nextCell = Long.MAX_VALUE;

    PatternValues(Path file, Field field, List<Integer> extents) {
        this.file = file;
        this.extents = extents;
        type = field.type();
        PatternOutline outline;
        try (PatternScanner scanner = PatternScanner.open(file)) {
            outline = scanner.outline();
        }
        greatest = outline.greatest();
        if (!Encoding.fits(type, greatest)) {
            throw FileErrors.malformed(file, outline.line(), Encoding.misfit("state " + greatest, field));
        }
        List<PatternOutline.Side> sides = List.of(outline.across(), outline.down(), ONE_CELL);
        long cell = 0;
        for (int axis = Math.max(2, extents.size()) - 1; axis >= 0; axis--) {
            long extent = axis < extents.size() ? extents.get(axis) : 1;
            PatternOutline.Side side = sides.get(Math.min(axis, 2));
            if (!side.fits(extent)) {
                throw tooLarge(outline, side, extent);
            }
            cell = cell * extent + side.startIn(extent) - side.first();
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

    private VitroException tooLarge(PatternOutline outline, PatternOutline.Side side, long extent) {
        String why = extent == side.bound()
                ? "lies where the file puts it, and "
                : side.size() <= extent ? "goes on beyond that size, and " : "";
        return VitroException.refused(Diagnostic.error(file + ": the pattern of "
                        + Spelling.ofSize(
                                List.of(outline.across().size(), outline.down().size())) + " cells "
                        + why + "does not fit the grid of "
                        + Spelling.ofSize(extents))
                .withHelp("enlarge the grid with --dimsizes"));
    }
}
