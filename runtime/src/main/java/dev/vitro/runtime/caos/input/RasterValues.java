package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.source.VitroException;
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
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** A field's values from a raster. They are checked as they are decoded, and then wait in the field's own encoding. */
final class RasterValues implements InitialState.Values, AutoCloseable {
    private final Path file;
    private final Field field;

    /** Asked at the first cell with no data. Absent if the plain inits do not run. */
    private final Supplier<Optional<InitValues>> inits;

    private final Box grid;
    private final List<Part> parts = new ArrayList<>();
    private final long missing;
    private final Range range;

    /** Collective: each rank decodes its share, a part on each core. */
    RasterValues(Path file, Field field, Setup setup, Supplier<Optional<InitValues>> inits, Communicator ranks) {
        this.file = file;
        this.field = field;
        this.inits = inits;
        grid = Box.whole(setup.extents());
        try (RasterFile raster = RasterFile.open(file)) {
            ParsedCells.Share.of(setup, field.type(), ranks)
                    .split(Runtime.getRuntime().availableProcessors(), (long) raster.rowsTogether() * raster.width())
                    .forEach(share -> parts.add(new Part(share)));
            parts.parallelStream().forEach(part -> part.decode(raster));
        }
        // The first in the file, whichever thread came upon its own first.
        parts.stream().flatMap(part -> part.failure.stream()).findFirst().ifPresent(failure -> {
            close();
            throw failure;
        });
        missing = ranks.sum(parts.stream().mapToLong(part -> part.missing).sum());
        range = Range.between(
                ranks.min(parts.stream().mapToInt(part -> part.least).min().orElse(Integer.MAX_VALUE)),
                ranks.max(parts.stream().mapToInt(part -> part.greatest).max().orElse(Integer.MIN_VALUE)));
    }

    /** How many cells had no data, in a field that has no NaN. */
    long missing() {
        return missing;
    }

    @Override
    public Range range() {
        return range;
    }

    @Override
    public void read(Box box, ByteBuffer into) {
        for (Part part : parts) {
            long from = Math.max(grid.cellsBefore(box), part.share.from());
            long to = Math.min(grid.cellsBefore(box) + box.cells(), part.share.to());
            if (from < to) {
                part.cells.orElseThrow().copy(from - part.share.from(), (int) (to - from), into);
            }
        }
    }

    @Override
    public void close() {
        parts.forEach(part -> part.cells.ifPresent(NpyReader::close));
    }

    /** The cells that one thread decodes. */
    private final class Part {
        private final ParsedCells.Share share;
        private Optional<NpyReader> cells = Optional.empty();
        private Optional<VitroException> failure = Optional.empty();
        private Optional<InitValues> fill = Optional.empty();
        private long missing;
        private int least = Integer.MAX_VALUE;
        private int greatest = Integer.MIN_VALUE;

        Part(ParsedCells.Share share) {
            this.share = share;
        }

        void decode(RasterFile raster) {
            long width = raster.width();
            int end = (int) ((share.to() + width - 1) / width);
            try {
                cells = Optional.of(ParsedCells.of(
                        file,
                        field.type(),
                        share,
                        parsed -> raster.eachRow((int) (share.from() / width), end, (values, row) -> {
                            check(values, row);
                            parsed.add(row * width, values);
                        })));
            } catch (VitroException e) {
                failure = Optional.of(e);
            }
        }

        private void check(double[] values, int row) {
            Type type = field.type();
            long first = (long) row * values.length;
            int end = (int) Math.min(values.length, share.to() - first);
            int start = (int) Math.max(0, share.from() - first);
            for (int column = nextUnusual(values, start, end);
                    column < end;
                    column = nextUnusual(values, column + 1, end)) {
                double value = values[column];
                if (Double.isNaN(value)) {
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

        /** Passes over the values that need no closer look, which are most. NaN is one of a real field's. */
        private int nextUnusual(double[] values, int from, int end) {
            if (field.type().isReal()) {
                for (int i = from; i < end; i++) {
                    if (Math.abs(values[i]) > Float.MAX_VALUE) {
                        return i;
                    }
                }
                return end;
            }
            for (int i = from; i < end; i++) {
                int whole = (int) values[i];
                if (whole != values[i] || whole < least || whole > greatest) {
                    return i;
                }
            }
            return end;
        }
    }
}
