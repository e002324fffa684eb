package dev.vitro.runtime.gamma.files;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.runtime.format.TableWriter;
import dev.vitro.runtime.gamma.Result;
import dev.vitro.runtime.gamma.Terms;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/** Writes terms as text, one on a line. */
public final class TermWriter implements Result.Sink {
    /** Room for any number, and the marks around it. */
    private static final int SLACK = 32;

    private final OutputStream out;
    private final Names names;
    private final byte[][] spellings;
    private final byte[] buffer = new byte[1 << 16];
    private int length;

    private TermWriter(OutputStream out, Names names) {
        this.out = out;
        this.names = names;
        spellings = new byte[names.size()][];
    }

    public static void write(Result result, OutputStream out) throws IOException {
        TermWriter writer = new TermWriter(out, result.names());
        try {
            result.forEach(writer);
            writer.flush();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    @Override
    public void term(Terms terms, int row) {
        for (int column = 0; column <= terms.arity(); column++) {
            if (length > buffer.length - SLACK) {
                flush();
            }
            if (column == 1) {
                buffer[length++] = '[';
            } else if (column > 1) {
                buffer[length++] = ',';
                buffer[length++] = ' ';
            }
            long bits = terms.column(column).bits(row);
            switch (terms.column(column).kind(row)) {
                case INTEGER -> length = NumberOutput.outputLong(bits, buffer, length);
                case REAL -> put(Double.longBitsToDouble(bits));
                case NAME -> put(spelling((int) bits));
            }
        }
        if (terms.arity() > 0) {
            buffer[length++] = ']';
        }
        buffer[length++] = '\n';
    }

    private byte[] spelling(int name) {
        if (spellings[name] == null) {
            spellings[name] = names.constant(Kind.NAME, name).toString().getBytes(StandardCharsets.UTF_8);
        }
        return spellings[name];
    }

    private void put(double value) {
        String digits = TableWriter.spell(value);
        for (int at = 0; at < digits.length(); at++) {
            buffer[length++] = (byte) (digits.charAt(at) == 'E' ? 'e' : digits.charAt(at));
        }
    }

    private void put(byte[] bytes) {
        for (byte next : bytes) {
            if (length > buffer.length - SLACK) {
                flush();
            }
            buffer[length++] = next;
        }
    }

    private void flush() {
        try {
            out.write(buffer, 0, length);
            length = 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
