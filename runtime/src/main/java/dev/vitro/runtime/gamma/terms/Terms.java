package dev.vitro.runtime.gamma.terms;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Term;
import dev.vitro.kernels.gamma.plan.Kind;
import dev.vitro.kernels.gamma.plan.Names;
import dev.vitro.kernels.gamma.plan.TableStatistics;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** Terms of one arity, by columns. Column 0 holds the relations. */
public final class Terms {
    private final Column[] columns;
    private int size;

    public Terms(int arity) {
        columns = new Column[arity + 1];
        for (int column = 0; column <= arity; column++) {
            columns[column] = new Column();
        }
    }

    public static Terms of(Term term, Names names) {
        Terms terms = new Terms(term.arity());
        terms.add(term, names::bits);
        return terms;
    }

    /** Reads what {@link #writeTo} wrote. Checkpoints hold terms in this form. */
    public static Terms readFrom(ByteBuffer in) {
        Terms terms = new Terms(in.getInt());
        terms.size = in.getInt();
        for (Column column : terms.columns) {
            column.readFrom(in, terms.size);
        }
        return terms;
    }

    /** How many bytes {@link #writeTo} writes. */
    public int bytes() {
        return 2 * Integer.BYTES
                + Arrays.stream(columns).mapToInt(Column::bytes).sum();
    }

    public ByteBuffer writeTo(ByteBuffer out) {
        out.putInt(arity()).putInt(size);
        for (Column column : columns) {
            column.writeTo(out);
        }
        return out;
    }

    public int arity() {
        return columns.length - 1;
    }

    public int size() {
        return size;
    }

    public Column column(int column) {
        return columns[column];
    }

    /** Makes room for so many terms in all. */
    public void reserve(int rows) {
        for (Column column : columns) {
            column.reserve(rows);
        }
    }

    /** Counts rows whose constants have been added to each column. */
    public void added(int rows) {
        size += rows;
    }

    public void add(Terms from, int row) {
        for (int column = 0; column < columns.length; column++) {
            columns[column].add(from.columns[column].kind(row), from.columns[column].bits(row));
        }
        size++;
    }

    public void addAll(Terms from) {
        for (int column = 0; column < columns.length; column++) {
            columns[column].addAll(from.columns[column]);
        }
        size += from.size;
    }

    public void add(Term term, ToLongFunction<Constant> bits) {
        for (int column = 0; column < columns.length; column++) {
            Constant part = term.parts().get(column);
            columns[column].add(Kind.of(part), bits.applyAsLong(part));
        }
        size++;
    }

    public TableStatistics census() {
        return new TableStatistics(
                size, Arrays.stream(columns).map(Column::domain).toList());
    }

    /** The terms whose row numbers are in a range of an array, in that order. */
    public Terms select(int[] rows, int from, int to) {
        Terms selected = new Terms(arity());
        for (int column = 0; column < columns.length; column++) {
            selected.columns[column] = columns[column].select(rows, from, to);
        }
        selected.size = to - from;
        return selected;
    }

    public Constant constant(int column, int row, Names names) {
        return names.constant(columns[column].kind(row), columns[column].bits(row));
    }

    public List<Term> list(Names names) {
        return IntStream.range(0, size).mapToObj(row -> term(row, names)).toList();
    }

    public Term term(int row, Names names) {
        Constant[] parts = new Constant[columns.length];
        for (int column = 0; column < parts.length; column++) {
            parts[column] = constant(column, row, names);
        }
        return new Term(List.of(parts));
    }
}
