package dev.vitro.runtime.format;

import java.nio.file.Path;

/** The plain-text {@code .cells} format. An empty line between two rows is a row of dead cells. */
final class CellsScanner extends PatternScanner {
    private long width;
    private long height;

    CellsScanner(Path file) {
        super(file);
    }

    @Override
    public boolean next() {
        for (int next = take(); next != END; next = take()) {
            if (next == '!' || next == '#') {
                restOfLine();
                if (x() + length() == 0) {
                    take();
                }
            } else if (next == '\n') {
                rows(height > 0 ? 1 : 0);
            } else if (next != ' ' && next != '\t') {
                if (".Oo*".indexOf(next) < 0) {
                    throw unexpected(next, "a cell, which is `.` or `O`");
                }
                boolean live = cells(1, next == '.' ? 0 : 1);
                width = Math.max(width, x() + 1);
                height = y() + 1;
                if (live) {
                    return true;
                }
            }
        }
        if (height == 0) {
            throw error("the file holds no pattern");
        }
        return false;
    }

    @Override
    PatternOutline.Side side(int axis, long first, long end) {
        return new PatternOutline.Side(0, axis == 0 ? width : height, end, 0, 0);
    }
}
