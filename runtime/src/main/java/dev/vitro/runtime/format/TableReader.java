package dev.vitro.runtime.format;

import com.fasterxml.jackson.core.io.NumberInput;
import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CommentStrategy;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Streams the rows of a table that is separated by commas, tabs or semicolons. A byte-order mark, padding and rows
 * with nothing in them are dropped. Comments are marked. What is a title or a header is for the caller to say.
 */
public final class TableReader implements AutoCloseable {
    private static final int SAMPLE = 1 << 16;

    /** So many cannot overflow a {@code long}. */
    private static final int SAFE_DIGITS = 18;

    /** A row of numbers that spaces separate is one cell. */
    private static final int LONGEST_CELL = 1 << 30;

    /** Excel's way of naming the separator. */
    private static final Pattern DECLARATION = Pattern.compile("(?i)\"?sep=([,;\t])\"?");

    /** A first cell that is a number, or that starts with two between spaces. */
    private static final Pattern NUMBER_FIRST =
            Pattern.compile("\\s*+\"?[-+]?\\.?\\d[\\d.]*+([eE][-+]?\\d++)?\"?( *+([,;\t]|$)| ++[-+.\\d])");

    /** A spreadsheet's {@code #N/A} or {@code #REF!} stands for a value, so its row is no comment. */
    private static final Pattern COMMENT = Pattern.compile("\\s*+(%|#(?!N/A|[A-Z][A-Z/0]++[!?]))");

    /**
     * A row and the line on which it starts. Empty cells at its end are left out.
     *
     * @param isComment whether it starts with {@code #} or {@code %}, in a table whose first column is numeric
     */
    public record Row(long line, List<String> cells, boolean isComment) {
        /** Empty past the last. */
        public String cell(int column) {
            return column < cells.size() ? cells.get(column) : "";
        }

        /** The row with its cells split at spaces and tabs. */
        public Row words() {
            List<String> words = new ArrayList<>();
            for (String cell : cells) {
                for (int start = 0, end = 0; end <= cell.length(); end++) {
                    if (end == cell.length() || cell.charAt(end) <= ' ') {
                        if (end > start) {
                            words.add(cell.substring(start, end));
                        }
                        start = end + 1;
                    }
                }
            }
            return new Row(line, words, isComment);
        }
    }

    private final Path file;
    private final char separator;
    private final boolean hasComments;

    /** The parser knows one, and leaves the quotes in such comments alone. */
    private final char commentMark;

    private final long linesSkipped;
    private final CsvReader<Row> parser;
    private final Rows handler = new Rows();
    private final Iterator<Row> rows;

    /** Among semicolons, the last number with a decimal comma, and the last whose point may group thousands. */
    private String withComma = "";

    private String maybeGrouped = "";

    private TableReader(Path file, BufferedReader text) throws IOException {
        this.file = file;
        text.mark(1);
        if (text.read() != '\uFEFF') {
            text.reset();
        }
        String sample = peek(text);
        Matcher declaration = DECLARATION.matcher(sample);
        boolean declared = declaration.lookingAt();
        if (declared) {
            text.readLine();
        }
        linesSkipped = declared ? 1 : 0;
        List<String> comments = new ArrayList<>();
        List<String> others = new ArrayList<>();
        sample.lines()
                .skip(linesSkipped)
                .filter(line -> !line.isBlank())
                .forEach(line -> (COMMENT.matcher(line).lookingAt() ? comments : others).add(line));
        long numeric = others.stream()
                .filter(line -> NUMBER_FIRST.matcher(line).lookingAt())
                .count();
        hasComments = numeric > 0 && 2 * numeric >= others.size();
        commentMark = comments.isEmpty() ? '#' : comments.get(0).strip().charAt(0);
        separator = declared
                ? declaration.group(1).charAt(0)
                : separatorOf(hasComments ? String.join("\n", others) : sample);
        parser = CsvReader.builder()
                .fieldSeparator(separator)
                .commentStrategy(hasComments ? CommentStrategy.READ : CommentStrategy.NONE)
                .commentCharacter(commentMark)
                .trimWhitespacesAroundQuotes(true)
                .allowUnclosedQuote(false)
                .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
                .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
                .maxBufferSize(LONGEST_CELL)
                .build(handler, text);
        rows = parser.iterator();
    }

    public static TableReader open(Path file) {
        try {
            InputStream in = InputFile.stream(file);
            try {
                return of(file, in);
            } catch (IOException e) {
                in.close();
                throw e;
            }
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    /** Reads a stream, which messages call by a file's name. */
    public static TableReader of(Path name, InputStream in) throws IOException {
        return new TableReader(
                name, new BufferedReader(new InputStreamReader(in, StandardCharsets.UTF_8.newDecoder())));
    }

    public Path file() {
        return file;
    }

    /** The next row that has something in it. */
    public Optional<Row> next() {
        handler.emptyRow = OptionalLong.empty();
        try {
            return rows.hasNext() ? Optional.of(rows.next()) : Optional.empty();
        } catch (UncheckedIOException e) {
            throw FileErrors.reading(file, e.getCause());
        } catch (CsvParseException e) {
            if (e.getCause() instanceof OutOfMemoryError full) {
                throw full;
            }
            throw FileErrors.malformed(
                    file, handler.line(), "a quoted cell is not closed, or has text after its closing quote");
        }
    }

    /** The line of a row of empty cells that the last {@link #next} passed over. A blank line is no such row. */
    public OptionalLong emptyRow() {
        return handler.emptyRow;
    }

    /** A cell of digits, with a sign or none, that fits 64 bits. */
    public static OptionalLong integer(String cell) {
        int digits = cell.startsWith("-") || cell.startsWith("+") ? 1 : 0;
        if (digits == cell.length()) {
            return OptionalLong.empty();
        }
        long magnitude = 0;
        for (int at = digits; at < cell.length(); at++) {
            int digit = cell.charAt(at) - '0';
            if (digit < 0 || digit > 9) {
                return OptionalLong.empty();
            }
            magnitude = 10 * magnitude + digit;
        }
        if (cell.length() <= SAFE_DIGITS) {
            return OptionalLong.of(cell.startsWith("-") ? -magnitude : magnitude);
        }
        try {
            return OptionalLong.of(Long.parseLong(cell));
        } catch (NumberFormatException tooLarge) {
            return OptionalLong.empty();
        }
    }

    /** A cell in decimal notation, which among semicolons may have a decimal comma. An overflow gives an infinity. */
    public OptionalDouble number(String cell) {
        if (cell.isEmpty() || cell.charAt(0) > '9') {
            return OptionalDouble.empty();
        }
        if (cell.length() == 1 && afterDigits(cell, 0) == 1) {
            return OptionalDouble.of(cell.charAt(0) - '0');
        }
        String text = separator == ';' ? cell.replace(',', '.') : cell;
        int start = text.startsWith("-") || text.startsWith("+") ? 1 : 0;
        int end = afterDigits(text, start);
        int digits = end - start;
        if (text.startsWith(".", end)) {
            end = afterDigits(text, end + 1);
            digits = end - start - 1;
        }
        if (text.startsWith("e", end) || text.startsWith("E", end)) {
            int exponent = end + (text.startsWith("-", end + 1) || text.startsWith("+", end + 1) ? 2 : 1);
            end = afterDigits(text, exponent) > exponent ? afterDigits(text, exponent) : end;
        }
        if (digits == 0 || end < text.length()) {
            return OptionalDouble.empty();
        }
        if (separator == ';') {
            refuseThousands(cell);
        }
        return OptionalDouble.of(NumberInput.parseDouble(text, true));
    }

    @Override
    public void close() {
        try {
            parser.close();
        } catch (IOException e) {
            throw FileErrors.reading(file, e);
        }
    }

    private void refuseThousands(String number) {
        if (number.indexOf(',') >= 0) {
            withComma = number;
        } else if (number.length() > 4 && number.charAt(number.length() - 4) == '.') {
            maybeGrouped = number;
        }
        if (!withComma.isEmpty() && !maybeGrouped.isEmpty()) {
            throw FileErrors.malformed(
                    file,
                    handler.line(),
                    "`" + maybeGrouped + "` is ambiguous in a table that also has `" + withComma
                            + "`; save it with one decimal mark and no thousands separators");
        }
    }

    private static int afterDigits(String text, int from) {
        int at = from;
        while (at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9') {
            at++;
        }
        return at;
    }

    private static String peek(BufferedReader text) throws IOException {
        text.mark(SAMPLE + 1);
        CharBuffer sample = CharBuffer.allocate(SAMPLE);
        while (sample.hasRemaining() && text.read(sample) >= 0) {
            // A pipe gives its text in pieces.
        }
        text.reset();
        return sample.flip().toString();
    }

    /**
     * Commas also occur inside numbers and text, so a tab or a semicolon wins if it is in half the lines that have
     * any separator.
     */
    private static char separatorOf(String sample) {
        List<String> lines = sample.replaceAll("\"[^\"]*+\"", "q")
                .lines()
                // Tabs around another separator are padding.
                .map(line -> line.strip().replaceAll("(?<!\\s)\\s++(?=[,;])|(?<=[,;])\\s++", ""))
                .filter(line -> line.chars().anyMatch(c -> c == '\t' || c == ';' || c == ','))
                .toList();
        for (char candidate : new char[] {'\t', ';'}) {
            long having =
                    lines.stream().filter(line -> line.indexOf(candidate) >= 0).count();
            if (having > 0 && 2 * having >= lines.size()) {
                return candidate;
            }
        }
        return ',';
    }

    /** Makes the rows that have something in them. */
    private final class Rows extends AbstractBaseCsvCallbackHandler<Row> {
        /** Most cells of a grid of states are one digit, and sharing their texts halves the time. */
        private static final String[] LETTERS =
                IntStream.range(0, 128).mapToObj(Character::toString).toArray(String[]::new);

        private String[] cells = new String[16];
        private int width;
        private boolean isComment;
        private boolean hasCells;
        private OptionalLong emptyRow = OptionalLong.empty();

        long line() {
            return linesSkipped + getStartingLineNumber();
        }

        @Override
        protected void handleBegin(long startingLine) {
            width = 0;
            hasCells = false;
        }

        /** A comment has cells too, as it may be a header. */
        @Override
        protected void handleComment(char[] text, int start, int length) {
            String[] parts = (commentMark + new String(text, start, length)).split(String.valueOf(separator));
            for (int column = 0; column < parts.length; column++) {
                char[] part = parts[column].strip().replace("\"", "").toCharArray();
                handleField(column, part, 0, part.length, false);
            }
        }

        @Override
        protected void handleField(int column, char[] text, int start, int length, boolean quoted) {
            if (column == cells.length) {
                cells = Arrays.copyOf(cells, 2 * column);
            }
            String cell = length == 1 && text[start] < LETTERS.length
                    ? LETTERS[text[start]]
                    : new String(text, start, length);
            cells[column] = quoted ? cell : cell.strip();
            width = cells[column].isEmpty() ? width : column + 1;
            hasCells = column > 0 || quoted;
            if (column == 0) {
                isComment = hasComments && !quoted && startsComment(cells[0]);
            }
        }

        @Override
        protected Row buildRecord() {
            if (width == 0 && hasCells && emptyRow.isEmpty()) {
                emptyRow = OptionalLong.of(line());
            }
            return width == 0 ? null : new Row(line(), Arrays.asList(Arrays.copyOf(cells, width)), isComment);
        }

        private static boolean startsComment(String cell) {
            return !cell.isEmpty()
                    && cell.charAt(0) <= '%'
                    && COMMENT.matcher(cell).lookingAt();
        }
    }
}
