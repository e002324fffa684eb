package dev.vitro.runtime.format;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** MCell's {@code .mcl}: runs on the lines that start with {@code #L}, with {@code a} to {@code j} for high states. */
final class McellScanner extends PatternScanner {
    private static final Pattern BOARD = Pattern.compile("BOARD\\s+(\\d{1,9})x(\\d{1,9})\\s*");

    private boolean inCells;

    McellScanner(Path file) {
        super(file);
    }

    @Override
    void begin() {
        requireFirstLine("#MCell", "an MCell pattern");
    }

    @Override
    public boolean next() {
        long count = -1;
        for (int next = take(); next != END; next = take()) {
            if (next == '\n') {
                inCells = false;
            } else if (next > ' ' && !inCells) {
                startLine(next);
            } else if (next >= '0' && next <= '9') {
                count = within(Math.max(count, 0) * 10 + next - '0');
            } else if (next == '$') {
                rows(Math.max(count, 1));
                count = -1;
            } else if (next > ' ') {
                if (cells(Math.max(count, 1), stateOf(next))) {
                    return true;
                }
                count = -1;
            }
        }
        if (count >= 0) {
            throw error("the file ends in the middle of a run");
        }
        return false;
    }

    /** Golly centres the live cells on the board, rounding up as MCell does. */
    @Override
    PatternOutline.Side side(int axis, long first, long end) {
        long size = end - first;
        return new PatternOutline.Side(
                first, size, size, bound(axis), first + (bound(axis) + 1 - size) / 2 - bound(axis) / 2);
    }

    private void startLine(int first) {
        if (first != '#') {
            throw unexpected(first, "the `#` with which a line starts");
        }
        String word = peek() == 'L' ? Character.toString(take()) : "";
        inCells = !word.isEmpty() && peek() == ' ';
        Matcher board = BOARD.matcher(inCells ? "" : word + restOfLine());
        if (board.matches()) {
            setBounds(Long.parseLong(board.group(1)), Long.parseLong(board.group(2)));
        }
    }

    private int stateOf(int tag) {
        if (tag == '.') {
            return 0;
        }
        boolean isHigh = tag >= 'a' && tag <= 'j';
        int letter = isHigh && isLetter(peek()) ? take() : tag;
        if (!isLetter(letter)) {
            throw unexpected(tag, "part of an MCell pattern");
        }
        return (isHigh ? LETTERS * (tag - 'a' + 1) : 0) + letter - 'A' + 1;
    }
}
