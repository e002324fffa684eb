package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.kernels.caos.Field;
import dev.vitro.kernels.caos.graph.Range;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.caos.engine.InitialState;
import dev.vitro.runtime.caos.reference.InitValues;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.NpyReader;
import dev.vitro.runtime.format.TableWriter;
import dev.vitro.runtime.format.gis.RasterFile;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;

/** A field's values from a raster. They are checked as they are decoded, and then wait in the field's own encoding. */
final class RasterValues implements InitialState.Values, AutoCloseable {
    private final Path file;
    private final Field field;

    /** Asked at the first cell with no data. Absent if the plain inits do not run. */
    private final Supplier<Optional<InitValues>> inits;

    private final Box grid;
    private final ParsedCells.Share share;
    private final NpyReader cells;
    private Optional<InitValues> fill = Optional.empty();
    private long missing;
    private int least = Integer.MAX_VALUE;
    private int greatest = Integer.MIN_VALUE;

    /** Collective: each rank decodes its share. */
    RasterValues(Path file, Field field, Setup setup, Supplier<Optional<InitValues>> inits, Communicator ranks) {
        this.file = file;
        this.field = field;
        this.inits = inits;
        grid = Box.whole(setup.extents());
        share = ParsedCells.Share.of(setup, field.type(), ranks);
        cells = ParsedCells.of(file, field.type(), share, this::decode);
        missing = ranks.sum(missing);
        least = (int) ranks.min(least);
        greatest = (int) ranks.max(greatest);
    }

    /** How many cells had no data, in a field that has no NaN. */
    long missing() {
        return missing;
    }

    @Override
    public Range range() {
        return Range.between(least, greatest);
    }

    @Override
    public void read(Box box, ByteBuffer into) {
        cells.copy(grid.cellsBefore(box) - share.from(), (int) box.cells(), into);
    }

    @Override
    public void close() {
        cells.close();
    }

    private void decode(ParsedCells parsed) {
        try (RasterFile raster = RasterFile.open(file)) {
            long width = raster.width();
            raster.eachRow((int) (share.from() / width), (int) ((share.to() + width - 1) / width), (values, row) -> {
                check(values, row);
                parsed.add(row * width, values);
            });
        }
    }

    private void check(double[] values, int row) {
        Type type = field.type();
        long first = (long) row * values.length;
        int end = (int) Math.min(values.length, share.to() - first);
        boolean isReal = type.isReal();
        for (int column = (int) Math.max(0, share.from() - first); column < end; column++) {
            double value = values[column];
            // Most values need no closer look.
            if (isReal
                    ? Math.abs(value) <= Float.MAX_VALUE
                    : value == (int) value && value >= least && value <= greatest) {
                continue;
            }
            if (!isReal && Double.isNaN(value)) {
                fill = missing++ == 0 ? inits.get() : fill;
                values[column] = fill.isPresent() ? fill.get().at(first + column) : 0;
            } else if (!Encoding.fits(type, value)) {
                String shown = TableWriter.spell(value).replaceFirst("\\.0$", "");
                throw FileErrors.malformed(
                        file, Encoding.misfit(shown + " in row " + (row + 1) + ", column " + (column + 1), field));
            }
            least = Math.min(least, (int) values[column]);
            greatest = Math.max(greatest, (int) values[column]);
        }
    }
}
