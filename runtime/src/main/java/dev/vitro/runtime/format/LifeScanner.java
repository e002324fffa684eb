package dev.vitro.runtime.format;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Life 1.05, which has blocks of cells, and Life 1.06, which has coordinates. They come in any order, so all are held. */
final class LifeScanner extends PatternScanner {
    private static final int MOST_CELLS = 1 << 24;
    private static final Pattern POINT = Pattern.compile("\\s*([-+]?\\d{1,10})\\s+([-+]?\\d{1,10})\\s*");

    /** Each is y above x, counted from {@link Integer#MIN_VALUE}, so that they sort row by row. */
    private long[] live = new long[64];

    private int count;
    private int given;
    private long left = Long.MAX_VALUE;
    private long top = Long.MAX_VALUE;
    private long blockLeft;
    private long blockRow;

    LifeScanner(Path file) {
        super(file);
    }

    @Override
    void begin() {
        requireFirstLine("#Life", "a pattern in Life 1.05 or 1.06");
        for (int first = peek(); first != END; first = peek()) {
            if (first == '.' || first == '*') {
                readRow();
            } else {
                readLine(restOfLine().strip());
            }
            take();
        }
        Arrays.sort(live, 0, count);
    }

    @Override
    public boolean next() {
        while (given > 0 && given < count && live[given] == live[given - 1]) {
            given++;
        }
        if (given == count) {
            return false;
        }
        long cell = live[given++];
        return cellAt((cell & 0xffffffffL) + Integer.MIN_VALUE - left, (cell >> Integer.SIZE) - top, 1);
    }

    @Override
    PatternOutline.Side side(int axis, long first, long end) {
        return new PatternOutline.Side(0, end, end, bound(axis), count == 0 ? 0 : axis == 0 ? left : top);
    }

    private void readRow() {
        for (long x = blockLeft; peek() == '.' || peek() == '*'; x++) {
            if (take() == '*') {
                add(x, blockRow);
            }
        }
        blockRow++;
        String rest = restOfLine().strip();
        if (!rest.isEmpty()) {
            throw unexpected(rest.charAt(0), "a cell, which is `.` or `*`");
        }
    }

    private void readLine(String line) {
        if (line.startsWith("#P")) {
            Matcher corner = point(line.equals("#P") ? "0 0" : line.substring(2));
            blockLeft = Long.parseLong(corner.group(1));
            blockRow = Long.parseLong(corner.group(2));
        } else if (line.startsWith("#R")) {
            setRule(line);
        } else if (!line.isEmpty() && !line.startsWith("#")) {
            Matcher cell = point(line);
            add(Long.parseLong(cell.group(1)), Long.parseLong(cell.group(2)));
        }
    }

    private Matcher point(String text) {
        Matcher point = POINT.matcher(text);
        if (!point.matches()) {
            throw error("a position should be two whole numbers, as in `-3 12`");
        }
        return point;
    }

    private void add(long x, long y) {
        within(Math.max(Math.abs(x), Math.abs(y)));
        if (count == MOST_CELLS) {
            throw error("the pattern has more than " + MOST_CELLS + " live cells; save it as .rle");
        }
        live = count < live.length ? live : Arrays.copyOf(live, 2 * count);
        live[count++] = y << Integer.SIZE | x - Integer.MIN_VALUE;
        left = Math.min(left, x);
        top = Math.min(top, y);
    }
}
