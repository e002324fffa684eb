package dev.vitro.kernels.gamma.bulk;

import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;

import dev.vitro.kernels.gamma.Operand;
import dev.vitro.kernels.gamma.plan.Domain;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * How a term lies in a row of 32-bit words. A column takes none if it is constant, one if it fits and else two, and one
 * more for its tag if it is mixed. Equal terms have equal words.
 */
public record RowFormat(List<Domain> columns) {
    /** A row's words. It has one even if its terms are all alike. */
    public int width() {
        return Math.max(1, offset(columns.size()));
    }

    public long bytes(long rows) {
        return rows * width() * Integer.BYTES;
    }

    /** The first of a column's words: its low bits, any high ones, and any tag. */
    public int offset(int column) {
        return IntStream.range(0, column).map(this::words).sum();
    }

    public int words(int column) {
        return columns.get(column).width() / Integer.BYTES
                + (columns.get(column).isMixed() ? 1 : 0);
    }

    static CExpr equal(List<CExpr> a, List<CExpr> b) {
        return C.join(
                Operator.AND,
                IntStream.range(0, a.size())
                        .mapToObj(word -> a.get(word).eq(b.get(word)))
                        .toList());
    }

    /** The places of a row's words, to read or to assign. */
    List<CExpr> at(CExpr rows, CExpr row) {
        return IntStream.range(0, width())
                .mapToObj(word -> rows.at(row.to(LONG).times(width()).plus(word)))
                .toList();
    }

    List<CExpr> load(Block out, CExpr rows, CExpr row) {
        return declare(out, at(rows, row));
    }

    void store(Block out, CExpr rows, CExpr row, List<CExpr> words) {
        assign(out, at(rows, row), words);
    }

    static void assign(Block out, List<CExpr> places, List<CExpr> words) {
        for (int word = 0; word < places.size(); word++) {
            out.store(places.get(word), words.get(word));
        }
    }

    static List<CExpr> declare(Block out, List<CExpr> words) {
        return words.stream().<CExpr>map(word -> out.let("word", word)).toList();
    }

    /** Those of a row's words that hold some columns. */
    List<CExpr> select(List<Integer> chosen, List<CExpr> words) {
        return chosen.stream()
                .flatMap(column -> words.subList(offset(column), offset(column + 1)).stream())
                .toList();
    }

    Operand read(int column, List<CExpr> words) {
        Domain domain = columns.get(column);
        int first = offset(column);
        CExpr bits =
                switch (domain.width()) {
                    case 0 -> C.of(domain.bits().least());
                    case Integer.BYTES -> words.get(first).to(LONG);
                    default -> C.call(LONG, "long_of", words.get(first), words.get(first + 1));
                };
        return Operand.of(domain, domain.isMixed() ? words.get(offset(column + 1) - 1) : C.of(0), bits);
    }

    /** The words of a term whose values lie within the columns' domains. */
    List<CExpr> encode(List<Operand> values) {
        List<CExpr> words = new ArrayList<>();
        for (int column = 0; column < values.size(); column++) {
            for (int shift = 0; shift < columns.get(column).width() * Byte.SIZE; shift += Integer.SIZE) {
                words.add(values.get(column).bits().shiftRight(shift).to(INT));
            }
            if (columns.get(column).isMixed()) {
                words.add(values.get(column).kind());
            }
        }
        return words.isEmpty() ? List.of(C.of(0)) : words;
    }
}
