package dev.vitro.runtime.format;

import com.fasterxml.jackson.core.io.NumberOutput;
import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import de.siegmar.fastcsv.writer.QuoteStrategy;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;

/** Writes a CSV file. Only whole rows reach it, so it is readable whenever the writing ends. */
public final class TableWriter implements AutoCloseable {
    private static final int FLUSH_AT = 1 << 16;

    /** Beyond what CSV needs, quotes keep a reader from dropping padding or guessing another separator. */
    private static final class Quotes implements QuoteStrategy {
        @Override
        public boolean quoteEmpty(int line, int column) {
            return true;
        }

        @Override
        public boolean quoteValue(int line, int column, String text) {
            return !text.equals(text.strip()) || text.contains(";") || text.contains("\t");
        }
    }

    private final Path file;
    private final FileChannel channel;
    private final StringBuilder pending = new StringBuilder();
    private int rowStart;
    private long written;

    /** Replaces the file. */
    public TableWriter(Path file) {
        this(file, false);
    }

    /** Replaces the file, or adds to its rows. */
    public TableWriter(Path file, boolean extend) {
        this.file = file;
        try {
            channel = FileChannel.open(
                    file,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.WRITE,
                    extend ? StandardOpenOption.APPEND : StandardOpenOption.TRUNCATE_EXISTING);
            written = channel.size();
        } catch (IOException e) {
            throw FileErrors.creating(file, e);
        }
    }

    /** The shortest decimal that reads back as the same number, the same on every Java. */
    public static String spell(double value) {
        if (Double.isFinite(value)) {
            return NumberOutput.toString(value, true);
        }
        return Double.isNaN(value) ? "nan" : value > 0 ? "inf" : "-inf";
    }

    public static String spell(float value) {
        return Float.isFinite(value) ? NumberOutput.toString(value, true) : spell((double) value);
    }

    /** Cells with commas between them, each in quotes if it needs them. */
    public static String spell(List<String> cells) {
        StringWriter row = new StringWriter();
        CsvWriter.builder()
                .quoteStrategy(new Quotes())
                .lineDelimiter(LineDelimiter.LF)
                .bufferSize(0)
                .build(row)
                .writeRecord(cells);
        return row.getBuffer().substring(0, row.getBuffer().length() - 1);
    }

    /** A cell of text, quoted if it needs to be. */
    public static String spell(String text) {
        return isWord(text) ? text : spell(List.of(text));
    }

    public TableWriter cell(long value) {
        pending.append(value).append(',');
        return this;
    }

    public TableWriter cell(double value) {
        pending.append(spell(value)).append(',');
        return this;
    }

    /** The shortest decimal that reads back as the same {@code float}. */
    public TableWriter cell(float value) {
        pending.append(spell(value)).append(',');
        return this;
    }

    /** Quotes the text if it needs it. */
    public TableWriter cell(String text) {
        pending.append(spell(text)).append(',');
        return this;
    }

    public TableWriter emptyCell() {
        pending.append(',');
        return this;
    }

    /** Ends a row of at least one cell. */
    public void endRow() {
        pending.setCharAt(pending.length() - 1, '\n');
        rowStart = pending.length();
        if (rowStart >= FLUSH_AT) {
            flush();
        }
    }

    /** Writes the rows that have been ended. */
    public void flush() {
        ByteBuffer rows = ByteBuffer.wrap(pending.substring(0, rowStart).getBytes(StandardCharsets.UTF_8));
        pending.delete(0, rowStart);
        rowStart = 0;
        writeRows(rows);
    }

    /** Writes whole rows, from the start of a buffer, straight to the file. */
    public void writeRows(ByteBuffer rows) {
        try {
            while (rows.hasRemaining()) {
                channel.write(rows);
            }
            written += rows.limit();
        } catch (IOException e) {
            dropPartialRow(rows, e);
            throw FileErrors.writing(file, e);
        }
    }

    @Override
    public void close() {
        try (channel) {
            flush();
        } catch (IOException e) {
            throw FileErrors.writing(file, e);
        }
    }

    private void dropPartialRow(ByteBuffer rows, IOException failure) {
        int whole = rows.position();
        while (whole > 0 && rows.get(whole - 1) != '\n') {
            whole--;
        }
        written += whole;
        try {
            channel.truncate(written);
        } catch (IOException e) {
            failure.addSuppressed(e);
        }
    }

    private static boolean isWord(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (!Character.isJavaIdentifierPart(text.charAt(i))) {
                return false;
            }
        }
        return !text.isEmpty();
    }
}
