package dev.vitro.runtime.gamma.files;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.runtime.gamma.engine.Input;
import dev.vitro.runtime.gamma.terms.Terms;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.BitSet;

/** Reads a text of constant terms. It works on bytes, and makes no object for a number or a plain name that it has seen. */
final class TermReader {
    private static final int END = -1;
    private static final int LONGEST_CONSTANT = 1 << 20;

    /** This many digits always fit a long. */
    private static final int SAFE_DIGITS = 18;

    private static final boolean[] ENDS_WORD = setOf(" \t\r\n\f,[]\"/");
    private static final boolean[] IN_DOUBLE = setOf("0123456789.eE+-");

    private final String file;
    private final InputStream in;
    private final Input input;
    private final byte[] buffer = new byte[1 << 16];

    /** The names, by their numbers, that have been found to need no quotes. */
    private final BitSet plain = new BitSet();

    private final Kind[] kinds = new Kind[Term.MOST_ARGUMENTS + 1];
    private final long[] bits = new long[Term.MOST_ARGUMENTS + 1];
    private final char[] digits = new char[64];
    private byte[] word = new byte[64];
    private int length;
    private int position;
    private int limit;
    private long line = 1;

    private TermReader(String file, InputStream in, Input input) {
        this.file = file;
        this.in = in;
        this.input = input;
    }

    /** @param file what messages call the stream */
    static void read(String file, InputStream in, Input input) throws IOException {
        new TermReader(file, in, input).readTerms();
    }

    private static boolean[] setOf(String characters) {
        boolean[] set = new boolean[256];
        characters.chars().forEach(character -> set[character] = true);
        return set;
    }

    private void readTerms() throws IOException {
        limit = in.readNBytes(buffer, 0, 3);
        if (limit == 3 && buffer[0] == (byte) 0xEF && buffer[1] == (byte) 0xBB && buffer[2] == (byte) 0xBF) {
            position = 3;
        }
        for (int next = skipSpace(); next != END; next = skipSpace()) {
            if (next == ',') {
                position++;
                continue;
            }
            readConstant(0);
            int arity = peek() == '[' ? readArguments() : 0;
            Terms batch = input.batch(arity);
            for (int part = 0; part <= arity; part++) {
                batch.column(part).add(kinds[part], bits[part]);
            }
            batch.added(1);
        }
    }

    private int readArguments() throws IOException {
        long opened = line;
        position++;
        int arity = 0;
        for (int next = skipSpace(); next != ']'; next = skipSpace()) {
            if (arity > 0 && next != ',') {
                throw next == '['
                        ? error(
                                opened,
                                "a `]` is missing, or a term is inside another; an argument is a number or a name")
                        : error(opened, "expected `,` or `]` after an argument");
            }
            if (arity == Term.MOST_ARGUMENTS) {
                throw error(opened, "a term may have at most " + Term.MOST_ARGUMENTS + " arguments");
            }
            position += arity > 0 ? 1 : 0;
            skipSpace();
            readConstant(++arity);
        }
        position++;
        return arity;
    }

    private void readConstant(int part) throws IOException {
        length = 0;
        if (peek() == '"') {
            readQuoted();
            kinds[part] = Kind.NAME;
            bits[part] = input.bits(Constant.Name.unquote(text()));
            return;
        }
        int end = position;
        for (int most = Math.min(limit, position + word.length); end < most && !ENDS_WORD[buffer[end] & 0xFF]; end++) {
            word[end - position] = buffer[end];
        }
        length = end - position;
        position = end;
        // The word may go on past the buffer.
        for (int next = peek(); next != END && !ENDS_WORD[next]; next = peek()) {
            keep(next);
        }
        if (length == 0) {
            throw error(
                    line,
                    peek() == '['
                            ? "a `[` follows its relation with no space"
                            : "expected a number or a name, found "
                                    + (peek() == END ? "the end of the file" : "`" + (char) peek() + "`"));
        }
        int first = word[0] == '-' ? 1 : 0;
        int at = first;
        long value = 0;
        for (; at < length && word[at] >= '0' && word[at] <= '9'; at++) {
            value = 10 * value + word[at] - '0';
        }
        if (at == length && at > first && at - first <= SAFE_DIGITS) {
            kinds[part] = Kind.INTEGER;
            bits[part] = first == 1 ? -value : value;
        } else if (at > first && at < length && word[at] == '.' && readDouble(part)) {
            kinds[part] = Kind.REAL;
        } else if (at > 0 || word[0] == '+' || word[0] == '.') {
            Constant number = number(text());
            kinds[part] = Kind.of(number);
            bits[part] = Names.bitsOfNumber(number);
        } else {
            kinds[part] = Kind.NAME;
            bits[part] = plainName();
        }
    }

    /** Whether the word is a finite double, which it then stores without making an object. */
    private boolean readDouble(int part) {
        if (length > digits.length) {
            return false;
        }
        for (int at = 0; at < length; at++) {
            if (!IN_DOUBLE[word[at] & 0xFF]) {
                return false;
            }
            digits[at] = (char) word[at];
        }
        try {
            double value = NumberInput.parseDouble(digits, 0, length, true) + 0.0;
            bits[part] = Double.doubleToRawLongBits(value);
            return Double.isFinite(value);
        } catch (NumberFormatException notANumber) {
            return false;
        }
    }

    private Constant number(String text) {
        return Constant.number(text, numeral -> NumberInput.parseDouble(numeral, true))
                .orElseThrow(() -> Constant.isNumeral(text)
                        ? error(line, "the number " + shown(text) + " is too large")
                        : notAConstant(text));
    }

    /** Keeps the quotes and the escapes as they are written. */
    private void readQuoted() throws IOException {
        keep('"');
        for (int next = peek(); next != '"'; next = peek()) {
            if (next == END || next == '\n') {
                throw error(line, "this text has no closing `\"` on its line");
            }
            keep(next);
            if (next == '\\') {
                if (peek() != '"' && peek() != '\\' && peek() != 'n') {
                    throw error(line, "a `\\` in a text comes before `\"`, `\\` or `n`");
                }
                keep(peek());
            }
        }
        keep('"');
    }

    private int plainName() {
        int number = input.find(word, length);
        if (number < 0 || !plain.get(number)) {
            Constant.Name name = new Constant.Name(text());
            if (!name.isPlain()) {
                throw notAConstant(name.text());
            }
            number = (int) input.bits(name);
            plain.set(number);
        }
        return number;
    }

    private String text() {
        String text = new String(word, 0, length, StandardCharsets.UTF_8);
        if (text.indexOf('\uFFFD') >= 0
                && !Arrays.equals(text.getBytes(StandardCharsets.UTF_8), Arrays.copyOf(word, length))) {
            throw VitroException.refused(
                    Diagnostic.error(file, line, "this is not UTF-8 text").withHelp("save the file as UTF-8"));
        }
        return text;
    }

    private int skipSpace() throws IOException {
        int next = peek();
        for (;
                next == ' ' || next == '\n' || next == '\r' || next == '\t' || next == '\f' || next == '/';
                next = peek()) {
            position++;
            if (next == '\n') {
                line++;
            } else if (next == '/') {
                skipComment();
            }
        }
        return next;
    }

    private void skipComment() throws IOException {
        long opened = line;
        if (peek() == '/') {
            while (peek() != END && peek() != '\n' && peek() != '\r') {
                position++;
            }
            return;
        }
        if (peek() != '*') {
            throw error(
                    line,
                    "unexpected `/`; a term file holds only constants, and a name with a `/` goes between quotes");
        }
        position++;
        for (int before = 0; before != '*' || peek() != '/'; position++) {
            before = peek();
            line += before == '\n' ? 1 : 0;
            if (before == END) {
                throw error(opened, "this comment never ends");
            }
        }
        position++;
    }

    private void keep(int character) {
        if (length == word.length) {
            if (length == LONGEST_CONSTANT) {
                throw error(line, "a constant may have at most " + LONGEST_CONSTANT + " bytes");
            }
            word = Arrays.copyOf(word, 2 * length);
        }
        word[length++] = (byte) character;
        position++;
    }

    private int peek() throws IOException {
        if (position == limit) {
            position = 0;
            limit = in.readNBytes(buffer, 0, buffer.length);
            if (limit == 0) {
                return END;
            }
        }
        return buffer[position] & 0xFF;
    }

    private VitroException notAConstant(String text) {
        boolean variable = Character.isUpperCase(text.codePointAt(0)) || text.equals("_");
        return VitroException.refused(Diagnostic.error(
                        file,
                        line,
                        shown(text)
                                + (variable
                                        ? " is a variable, but a term file holds only constants"
                                        : " is neither a number nor a name"))
                .withHelp("any text is a name between `\"` marks; a table is read with --infile RELATION=FILE.csv"));
    }

    static String shown(String text) {
        return "`" + (text.length() > 40 ? text.substring(0, 40) + "..." : text).replaceAll("\\p{Cntrl}", "?") + "`";
    }

    private VitroException error(long where, String message) {
        return VitroException.refused(Diagnostic.error(file, where, message));
    }
}
