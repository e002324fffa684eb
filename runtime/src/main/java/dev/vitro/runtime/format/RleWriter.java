package dev.vitro.runtime.format;

import com.fasterxml.jackson.core.io.NumberOutput;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Streams a pattern in Golly's extended RLE, cell by cell and row by row. */
public final class RleWriter {
    public static final int MOST_STATES = 256;

    private static final int LINE = 70;
    private static final int LETTERS = 24;
    private static final byte[] END_OF_ROW = {'$'};
    private static final byte[] END = {'!'};

    private final OutputStream out;
    private final byte[][] tags = new byte[MOST_STATES][];
    private final byte[] line = new byte[LINE + 1];
    private final byte[] digits = new byte[LINE];
    private int length;
    private int state;
    private int cells;
    private int rows;

    public RleWriter(OutputStream out, int width, int height, boolean twoStates) throws IOException {
        this.out = out;
        Arrays.setAll(tags, tagged -> tag(tagged, twoStates).getBytes(StandardCharsets.US_ASCII));
        out.write(("x = " + width + ", y = " + height + "\n").getBytes(StandardCharsets.US_ASCII));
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
        item(1, END);
        endLine();
    }

    private void endRun() throws IOException {
        if (cells > 0) {
            if (rows > 0) {
                item(rows, END_OF_ROW);
            }
            item(cells, tags[state]);
            rows = 0;
            cells = 0;
        }
    }

    private static String tag(int state, boolean twoStates) {
        if (twoStates) {
            return state == 0 ? "b" : "o";
        }
        String letter = state == 0 ? "." : Character.toString('A' + (state - 1) % LETTERS);
        return state > LETTERS ? Character.toString('o' + (state - 1) / LETTERS) + letter : letter;
    }

    private void item(int count, byte[] tag) throws IOException {
        int size = count == 1 ? 0 : NumberOutput.outputInt(count, digits, 0);
        if (length + size + tag.length > LINE) {
            endLine();
        }
        append(digits, size);
        append(tag, tag.length);
    }

    private void append(byte[] bytes, int size) {
        for (int i = 0; i < size; i++) {
            line[length++] = bytes[i];
        }
    }

    private void endLine() throws IOException {
        line[length] = '\n';
        out.write(line, 0, length + 1);
        length = 0;
    }
}
