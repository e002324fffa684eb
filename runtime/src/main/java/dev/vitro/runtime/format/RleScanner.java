package dev.vitro.runtime.format;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Golly's extended RLE: {@code b} and {@code o}, or {@code .} and {@code A} to {@code yO} for up to 256 states. */
final class RleScanner extends PatternScanner {
    private static final Pattern HEADER =
            Pattern.compile("(?i)\\s*=\\s*(\\d{1,10})\\s*,?\\s*y\\s*=\\s*(\\d{1,10})(\\D.*)?", Pattern.DOTALL);
    private static final Pattern POSITION = Pattern.compile("^CXRLE.*\\bPos *= *(-?\\d{1,10}), *(-?\\d{1,10})");

    private boolean begun;
    private boolean ended;
    private final long[] stated = new long[2];
    private Optional<long[]> position = Optional.empty();

    RleScanner(Path file) {
        super(file);
    }

    @Override
    public boolean next() {
        long count = -1;
        while (!ended) {
            int next = take();
            if (next >= '0' && next <= '9') {
                count = within(Math.max(count, 0) * 10 + next - '0');
            } else if (next == '#') {
                comment(restOfLine());
            } else if (next == '!' || next == END) {
                end(next, count);
            } else if (next != ' ' && next != '\n' && next != '\t') {
                if (item(next, count < 0 ? 1 : count)) {
                    return true;
                }
                count = -1;
            }
        }
        return false;
    }

    /**
     * Golly takes a pattern with no header, or with a size of 0, as far as its cells go. In a bounded grid, one with no
     * position is centred if its header fits, and otherwise starts in the corner.
     */
    @Override
    PatternOutline.Side side(int axis, long first, long end) {
        long centred = -(headerFits(0) && headerFits(1) ? stated[axis] : bound(axis)) / 2;
        return new PatternOutline.Side(
                0,
                stated[axis] > 0 ? stated[axis] : end,
                end,
                bound(axis),
                position.map(corner -> corner[axis]).orElse(centred));
    }

    private boolean headerFits(int axis) {
        return stated[axis] > 0 && (bound(axis) == 0 || stated[axis] <= bound(axis));
    }

    private void comment(String text) {
        Matcher corner = POSITION.matcher(text);
        if (!begun && corner.find()) {
            position = Optional.of(new long[] {Long.parseLong(corner.group(1)), Long.parseLong(corner.group(2))});
        } else if (text.startsWith("r ")) {
            setRule(text);
        }
    }

    private void end(int mark, long count) {
        if (mark == END && (!begun || count >= 0)) {
            throw error(begun ? "the file ends in the middle of a run" : "the file holds no pattern");
        }
        ended = true;
    }

    /** Whether the item is a run of live cells. */
    private boolean item(int tag, long count) {
        boolean first = !begun;
        begun = true;
        if (first && (tag == 'x' || tag == 'X') && (peek() == ' ' || peek() == '\t' || peek() == '=')) {
            Matcher header = HEADER.matcher(restOfLine());
            if (!header.matches()) {
                throw error("the header should start as `x = 3, y = 3` does");
            }
            stated[0] = within(Long.parseLong(header.group(1)));
            stated[1] = within(Long.parseLong(header.group(2)));
            setRule(header.group());
            return false;
        }
        if (tag == '$') {
            rows(count);
            return false;
        }
        return cells(count, stateOf(tag));
    }

    private int stateOf(int tag) {
        if (tag == 'b' || tag == '.') {
            return 0;
        }
        if (isLetter(tag)) {
            return tag - 'A' + 1;
        }
        if (tag < 'o' || tag > 'y') {
            throw unexpected(tag, "part of an RLE pattern");
        }
        // Old two-state files mark some live cells by `x` or `y`.
        return tag != 'o' && isLetter(peek()) ? LETTERS * (tag - 'o') + take() - 'A' + 1 : 1;
    }
}
