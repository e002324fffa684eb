package dev.vitro.runtime.gamma.files;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.runtime.format.TableWriter;
import dev.vitro.runtime.gamma.engine.Result;
import dev.vitro.runtime.gamma.terms.Terms;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.Consumer;

/** Writes terms as text, one on a line: as a program would, or as the rows of a table. All cores format them. */
public final class TermWriter {
    /** Room for any number, and the marks around it. */
    private static final int SLACK = 32;

    /** Batches are formatted in parallel once they have so many constants. */
    private static final int CONSTANTS_AT_ONCE = 1 << 17;

    private final Names names;
    private final boolean table;
    private final Consumer<ByteBuffer> sink;
    private final AtomicReferenceArray<byte[]> spellings;
    private final List<Terms> pending = new ArrayList<>();
    private long pendingConstants;

    private TermWriter(Names names, boolean table, Consumer<ByteBuffer> sink) {
        this.sink = sink;
        this.names = names;
        this.table = table;
        spellings = new AtomicReferenceArray<>(names.size());
    }

    /** Collective; only rank 0 writes. */
    public static void write(Result result, OutputStream out) throws IOException {
        try {
            format(result, false, lines -> {
                try {
                    out.write(lines.array(), 0, lines.limit());
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Collective: hands rank 0 the text, in buffers of whole lines. */
    static void format(Result result, boolean table, Consumer<ByteBuffer> sink) {
        TermWriter writer = new TermWriter(result.names(), table, sink);
        result.forEach(writer::add);
        writer.flush();
    }

    private void add(Terms batch) {
        pending.add(batch);
        pendingConstants += batch.size() * (batch.arity() + 1L);
        if (pendingConstants >= CONSTANTS_AT_ONCE) {
            flush();
        }
    }

    private void flush() {
        (pending.size() > 2 ? pending.parallelStream() : pending.stream())
                .map(this::lines)
                .toList()
                .forEach(sink);
        pending.clear();
        pendingConstants = 0;
    }

    private ByteBuffer lines(Terms terms) {
        byte[] text = new byte[SLACK + terms.size() * (terms.arity() + 1) * Long.BYTES];
        int length = 0;
        for (int row = 0; row < terms.size(); row++) {
            for (int column = table ? 1 : 0; column <= terms.arity(); column++) {
                Kind kind = terms.column(column).kind(row);
                long bits = terms.column(column).bits(row);
                byte[] name = kind == Kind.NAME ? spelling((int) bits) : null;
                int most = length + SLACK + (name == null ? 0 : name.length);
                if (most > text.length) {
                    text = Arrays.copyOf(text, 2 * most);
                }
                if (column > 1) {
                    text[length++] = ',';
                }
                if (column > 0 && !table) {
                    text[length++] = (byte) (column == 1 ? '[' : ' ');
                }
                length = switch (kind) {
                    case INTEGER -> NumberOutput.outputLong(bits, text, length);
                    case REAL -> put(Double.longBitsToDouble(bits), text, length);
                    case NAME -> put(name, text, length);
                };
            }
            if (terms.arity() > 0 && !table) {
                text[length++] = ']';
            }
            text[length++] = '\n';
        }
        return ByteBuffer.wrap(text, 0, length);
    }

    private byte[] spelling(int number) {
        byte[] spelling = spellings.getAcquire(number);
        if (spelling == null) {
            Constant.Name name = (Constant.Name) names.constant(Kind.NAME, number);
            spelling = (table ? TableOutput.cell(name.text()) : name.toString()).getBytes(StandardCharsets.UTF_8);
            spellings.setRelease(number, spelling);
        }
        return spelling;
    }

    private int put(double value, byte[] text, int at) {
        String digits = TableWriter.spell(value);
        return put((table ? digits : digits.replace('E', 'e')).getBytes(StandardCharsets.ISO_8859_1), text, at);
    }

    private static int put(byte[] bytes, byte[] text, int at) {
        System.arraycopy(bytes, 0, text, at, bytes.length);
        return at + bytes.length;
    }
}
