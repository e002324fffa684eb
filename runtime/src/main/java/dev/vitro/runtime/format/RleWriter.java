package dev.vitro.runtime.format;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;

/** Streams a pattern in Golly's extended RLE, cell by cell and row by row. */
public final class RleWriter {
    public static final int MOST_STATES = 256;

    private static final int LINE = 70;
    private static final int LETTERS = 24;

    private final OutputStream out;
    private final boolean twoStates;
    private final StringBuilder line = new StringBuilder();
    private int state;
    private int cells;
    private int rows;

    public RleWriter(OutputStream out, int width, int height, boolean twoStates) throws IOException {
        this.out = out;
        this.twoStates = twoStates;
        line.append("x = " + width + ", y = " + height);
        endLine();
    }

    public void cell(int next) throws IOException {
        if (next != state) {
            endRun();
            state = next;
        }
        cells++;
    }

    /** Dead cells at the end of a row are left out. */
    public void endRow() throws IOException {
        if (state != 0) {
            endRun();
        }
        cells = 0;
        rows++;
    }

    public void finish() throws IOException {
        item(1, "!");
        endLine();
    }

    private void endRun() throws IOException {
        if (cells > 0) {
            item(rows, "$");
            item(cells, tag());
            rows = 0;
            cells = 0;
        }
    }

    private String tag() {
        if (twoStates) {
            return state == 0 ? "b" : "o";
        }
        String letter = state == 0 ? "." : Character.toString('A' + (state - 1) % LETTERS);
        return state > LETTERS ? Character.toString('o' + (state - 1) / LETTERS) + letter : letter;
    }

    private void item(int count, String tag) throws IOException {
        String item = count == 0 ? "" : count == 1 ? tag : count + tag;
        if (line.length() + item.length() > LINE) {
            endLine();
        }
        line.append(item);
    }

    private void endLine() throws IOException {
        out.write(line.append('\n').toString().getBytes(StandardCharsets.US_ASCII));
        line.setLength(0);
    }
}
