package dev.vitro.runtime.format;

import dev.vitro.frontend.source.VitroException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;

/** Streams the runs of live cells in a pattern of Golly's, row by row. It holds the present run. */
public abstract sealed class PatternScanner implements AutoCloseable permits RleScanner, CellsScanner {
    static final int END = -1;

    private static final long FARTHEST = Integer.MAX_VALUE;

    private final Path file;
    private final InputStream in;
    private final byte[] buffer = new byte[1 << 16];
    private int position;
    private int filled;
    private long line = 1;
    private long column;
    private long row;
    private int length;
    private int state;

    PatternScanner(Path file) {
        this.file = file;
        try {
            in = Files.newInputStream(file);
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    /** Moves to the next run, if there is one. */
    public abstract boolean next();

    /** The width that the file gives the pattern, known once every run has been read. */
    public abstract long width();

    public abstract long height();

    /** Opens a {@code .rle} or {@code .cells} file. */
    public static PatternScanner open(Path file) {
        return file.toString().toLowerCase(Locale.ROOT).endsWith(".rle")
                ? new RleScanner(file)
                : new CellsScanner(file);
    }

    /** The column of the run's first cell. */
    public final long x() {
        return column - length;
    }

    public final long y() {
        return row;
    }

    public final int length() {
        return length;
    }

    public final int state() {
        return state;
    }

    /** An error on the line that is being read. */
    public final VitroException error(String problem) {
        return FileErrors.malformed(file, line, problem);
    }

    @Override
    public final void close() {
        try {
            in.close();
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    /** Passes over cells of one state, and says whether they are live. */
    final boolean cells(long count, int cellState) {
        column = within(column + count);
        length = (int) count;
        state = cellState;
        return cellState != 0 && count > 0;
    }

    final void rows(long count) {
        row = within(row + count);
        column = 0;
        length = 0;
    }

    final long within(long distance) {
        if (distance > FARTHEST) {
            throw error("the pattern reaches further than " + FARTHEST + " cells");
        }
        return distance;
    }

    /** The next byte, which stays unread. Comments may be in any encoding, so bytes are never decoded. */
    final int peek() {
        if (position == filled) {
            try {
                boolean first = filled == 0;
                filled = in.readNBytes(buffer, 0, buffer.length);
                position = first
                                && filled >= 3
                                && buffer[0] == (byte) 0xef
                                && buffer[1] == (byte) 0xbb
                                && buffer[2] == (byte) 0xbf
                        ? 3
                        : 0;
            } catch (IOException e) {
                throw FileErrors.reading(file, e);
            }
        }
        return position < filled ? buffer[position] & 0xff : END;
    }

    /** Reads a byte. Any line end is one {@code \n}. */
    final int take() {
        int next = peek();
        if (next == END) {
            return END;
        }
        position++;
        if (next != '\r' && next != '\n') {
            return next;
        }
        if (next == '\r' && peek() == '\n') {
            position++;
        }
        line++;
        return '\n';
    }

    /** Reads up to the line's end, and gives at most its first thousand characters. */
    final String restOfLine() {
        StringBuilder text = new StringBuilder();
        while (peek() != END && peek() != '\n' && peek() != '\r') {
            char next = (char) take();
            if (text.length() < 1000) {
                text.append(next);
            }
        }
        return text.toString();
    }

    final VitroException unexpected(int character, String expected) {
        return error((character > ' ' && character < 127 ? "`" + (char) character + "`" : "the byte " + character)
                + " is not " + expected);
    }
}
