package dev.vitro.runtime.caos.input;

import dev.vitro.frontend.caos.model.Setup;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.kernels.caos.Box;
import dev.vitro.runtime.caos.Stripes;
import dev.vitro.runtime.caos.engine.Encoding;
import dev.vitro.runtime.cluster.Communicator;
import dev.vitro.runtime.format.FileErrors;
import dev.vitro.runtime.format.InputFile;
import dev.vitro.runtime.format.NpyReader;
import dev.vitro.runtime.format.NpyWriter;
import dev.vitro.runtime.opencl.Buffer;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Keeps a share of the cells of a file that can only be parsed from its start. They wait in a temporary array, as the
 * grid's blocks are not known until the values' range is.
 */
final class ParsedCells {
    /** The cells from one number up to another. */
    record Share(long from, long to) {
        static final Share ALL = new Share(0, Long.MAX_VALUE);
        static final Share NONE = new Share(0, 0);

        /** What this rank reads of a field. */
        static Share of(Setup setup, Type type, Communicator ranks) {
            Box grid = Box.whole(setup.extents());
            List<Box> stripes = Stripes.shareOf(grid, type.bytes(), ranks);
            long from = stripes.isEmpty() ? 0 : grid.cellsBefore(stripes.get(0));
            return new Share(from, from + stripes.stream().mapToLong(Box::cells).sum());
        }

        /** At most so many parts of about one size, cut at multiples of a number of cells. */
        List<Share> split(int most, long multiple) {
            long[] cuts = LongStream.rangeClosed(0, most)
                    .map(nth ->
                            nth == most ? to : Math.max(from, (from + (to - from) * nth / most) / multiple * multiple))
                    .distinct()
                    .toArray();
            return IntStream.range(1, cuts.length)
                    .mapToObj(nth -> new Share(cuts[nth - 1], cuts[nth]))
                    .toList();
        }
    }

    private final Type type;
    private final Share share;
    private final NpyWriter array;
    private final double[] chunk = new double[DenseValues.CHUNK];
    private int used;
    private final ByteBuffer encoded = Buffer.onHost(DenseValues.CHUNK * Double.BYTES);

    private ParsedCells(Type type, Share share, NpyWriter array) {
        this.type = type;
        this.share = share;
        this.array = array;
    }

    /** The share of what a parser adds, in a file that is gone when it is closed. */
    static NpyReader of(Path file, Type type, Share share, Consumer<ParsedCells> parser) {
        try {
            Path copy = InputFile.temporary(".npy");
            try (NpyWriter array = new NpyWriter(copy, Encoding.npyType(type), List.of())) {
                ParsedCells cells = new ParsedCells(type, share, array);
                parser.accept(cells);
                cells.flush();
                array.commit();
                return NpyReader.open(copy);
            } finally {
                Files.delete(copy);
            }
        } catch (IOException e) {
            throw FileErrors.writing("a temporary copy of " + file, e);
        }
    }

    /** Adds the file's next cells, the first of which has this number. */
    void add(long first, double[] values) {
        long end = Math.min(first + values.length, share.to);
        for (long cell = Math.max(first, share.from); cell < end; ) {
            int count = (int) Math.min(end - cell, chunk.length - used);
            System.arraycopy(values, (int) (cell - first), chunk, used, count);
            used += count;
            cell += count;
            if (used == chunk.length) {
                flush();
            }
        }
    }

    private void flush() {
        Encoding.put(type, chunk, used, encoded.clear());
        array.append(encoded.flip());
        used = 0;
    }
}
