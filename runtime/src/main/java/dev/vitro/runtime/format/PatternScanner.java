package dev.vitro.runtime.format;

import dev.vitro.frontend.source.VitroException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Streams the runs of live cells in a pattern of Golly's, row by row. It holds the present run. */
public abstract sealed class PatternScanner implements AutoCloseable
        permits RleScanner, CellsScanner, McellScanner, LifeScanner, MacrocellScanner {
    static final int END = -1;

    /** {@code A} to {@code X} are the first states. */
    static final int LETTERS = 24;

    private static final long FARTHEST = Integer.MAX_VALUE;

    /** The end of a rule such as {@code B3/S23:T30,20}. One number serves both axes. */
    private static final Pattern BOUNDS = Pattern.compile("(?i):[PTKCS](\\d{1,10})\\*?(?:[-+]\\d+)?(?:,(\\d{1,10}))?");

    private final Path file;
    private final InputStream in;
    private final byte[] buffer = new byte[1 << 16];
    private final long[] bounds = new long[2];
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
            in = InputFile.stream(file);
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    /** Moves to the next run, if there is one. */
    public abstract boolean next();

    /** The pattern along an axis, given where its live cells start and end. Every run has been read. */
    abstract PatternOutline.Side side(int axis, long first, long end);

    /** Reads what comes before the first run. */
    void begin() {}

    /** Opens a file in the format that its ending names. */
    public static PatternScanner open(Path file) {
        PatternScanner scanner =
                switch (InputFile.ending(file)) {
                    case "rle" -> new RleScanner(file);
                    case "mc" -> new MacrocellScanner(file);
                    case "lif", "life" -> new LifeScanner(file);
                    case "mcl" -> new McellScanner(file);
                    default -> new CellsScanner(file);
                };
        try {
            scanner.begin();
            return scanner;
        } catch (VitroException e) {
            scanner.close();
            throw e;
        }
    }

    /** Reads the whole pattern, in place of its runs. */
    public PatternOutline outline() {
        long left = FARTHEST;
        long top = FARTHEST;
        long right = 0;
        long bottom = 0;
        int greatest = 0;
        long lineOfGreatest = 0;
        while (next()) {
            left = Math.min(left, x());
            top = Math.min(top, row);
            right = Math.max(right, column);
            bottom = row + 1;
            lineOfGreatest = state > greatest ? line : lineOfGreatest;
            greatest = Math.max(greatest, state);
        }
        // Only at its end does gzip tell whether it is damaged.
        while (peek() != END) {
            position = filled;
        }
        return new PatternOutline(
                side(0, Math.min(left, right), right),
                side(1, Math.min(top, bottom), bottom),
                greatest,
                lineOfGreatest);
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
    final VitroException error(String problem) {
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

    /** Moves on to one live cell. */
    final boolean cellAt(long x, long y, int cellState) {
        row = within(y);
        column = x;
        return cells(1, cellState);
    }

    final long line() {
        return line;
    }

    /** The size of the bounded grid that the file names, or 0. */
    final long bound(int axis) {
        return bounds[axis];
    }

    final void setBounds(long width, long height) {
        bounds[0] = width;
        bounds[1] = height;
    }

    /** Takes the bounds from a line that holds the rule. */
    final void setRule(String text) {
        Matcher size = BOUNDS.matcher(text);
        if (size.find()) {
            setBounds(Long.parseLong(size.group(1)), Long.parseLong(size.group(size.group(2) == null ? 1 : 2)));
        }
    }

    final void requireFirstLine(String start, String format) {
        while (peek() != END && peek() <= ' ' && peek() > 0) {
            take();
        }
        if (peek() != start.charAt(0) || !restOfLine().startsWith(start)) {
            throw error("this is not " + format + ", which starts with `" + start + "`");
        }
    }

    static boolean isLetter(int tag) {
        return tag >= 'A' && tag < 'A' + LETTERS;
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
