package dev.vitro.kernels.gamma.bulk;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.gamma.Expressions;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Operator;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.List;

/**
 * An index as a kernel sees it. {@link #buckets} has the first row of each bucket, and then the end. That of a growing
 * index has pairs: first how many rows are taken, and then each bucket's first row and size. A bucket that is full at a
 * power of two moves to twice the room, so such an index takes less than {@link #SLACK} times its rows.
 */
public final class IndexCode {
    public static final int SLACK = 4;

    public final Variable rows;
    public final Variable buckets;

    /** A bucket is the high bits of a key times this. With a power of two, neighbouring keys stay neighbours. */
    public final Variable multiplier;

    public final Variable bits;

    private final Schema schema;
    private final Index index;
    private final RowFormat format;

    /** @param suffix sets its parameters apart from those of other indexes */
    public IndexCode(Schema schema, Index index, String suffix) {
        this.schema = schema;
        this.index = index;
        format = schema.format(index.table());
        rows = new Variable("indexed" + suffix, INT.global());
        buckets = new Variable("buckets" + suffix, INT.global());
        multiplier = new Variable("multiplier" + suffix, ULONG);
        bits = new Variable("bucket_bits" + suffix, INT);
    }

    /** The kernel that builds the index from all its rows, or adds a batch to a growing one. */
    public KernelSource kernel() {
        TranslationUnit code = schema.unit();
        Block out = code.body();
        RadixPartition partitioning = new RadixPartition(out, format, this::bucketOf);
        return KernelSource.of(code, "index_rows", RadixPartition.parameters(parameters()), () -> {
            out.let(FAULT, C.of(0));
            partitioning.write((from, to) -> {
                if (index.growing()) {
                    out.count("row", from, to, row -> append(out, format.load(out, RadixPartition.SOURCE, row)));
                } else {
                    writeCountingSort(out, partitioning.item, from, to);
                }
            });
        });
    }

    List<Variable> parameters() {
        return List.of(rows, buckets, multiplier, bits);
    }

    /** The rows that may have a key. */
    Candidates find(Block out, Join.Lookup lookup, Expressions variables) {
        CExpr entry = entry(out, bucket(hash(lookup.bucketKey(), variables)));
        Variable begin = out.let("begin", entry.at(0));
        Variable end = out.let("end", index.growing() ? begin.plus(entry.at(1)) : entry.at(1));
        if (lookup.sortKey().isEmpty()) {
            return new Candidates(rows, begin, end, words -> C.FALSE);
        }
        Variable sought = out.let("sought", rank(lookup.sortKey(), variables));
        Variable first = RadixPartition.firstNotBelow(
                out, begin, end, row -> rankOf(format.at(rows, row)).lt(sought));
        return new Candidates(rows, first, end, words -> rankOf(words).ne(sought));
    }

    void append(Block out, List<CExpr> words) {
        CExpr entry = entry(out, bucketOf(words));
        Variable size = out.let("size", entry.at(1));
        out.when(size.bitAnd(size.minus(1)).eq(0), () -> {
            Variable moved = out.let("moved", C.call(INT, "atomic_add", buckets, C.max(C.of(1), size.times(2))));
            out.count(
                    "i",
                    C.of(0),
                    size,
                    i -> format.store(
                            out,
                            rows,
                            moved.plus(i),
                            format.at(rows, entry.at(0).plus(i))));
            out.store(entry.at(0), moved);
        });
        format.store(out, rows, out.let("last", entry.at(0).plus(size)), words);
        out.store(entry.at(1), size.plus(1));
    }

    private CExpr entry(Block out, CExpr bucket) {
        return out.let("bucket", buckets.plus(index.growing() ? bucket.plus(1).times(2) : bucket));
    }

    private static CExpr hash(List<Expr> key, Expressions variables) {
        return key.stream()
                .map(part -> variables.value(part).bits().to(ULONG))
                .reduce((hash, part) -> hash.times(C.named(ULONG, "GOLDEN")).plus(part))
                .orElseThrow();
    }

    private static CExpr rank(List<Expr> key, Expressions variables) {
        return hash(key, variables).to(LONG);
    }

    private CExpr bucket(CExpr hash) {
        return hash.times(multiplier).shiftRight(C.of(Long.SIZE).minus(bits)).to(LONG);
    }

    private CExpr bucketOf(List<CExpr> words) {
        return bucket(hash(index.bucketKey(), columns(words)));
    }

    private CExpr rankOf(List<CExpr> words) {
        return rank(index.sortKey(), columns(words));
    }

    private Expressions columns(List<CExpr> words) {
        Expressions columns = schema.expressions();
        for (int column = 0; column < format.columns().size(); column++) {
            columns.bind(Table.column(column), format.read(column, words));
        }
        return columns;
    }

    private void writeCountingSort(Block out, Variable owner, Variable from, Variable to) {
        Variable first = out.let("first_bucket", owner.shiftLeft(RadixPartition.SHIFT));
        Variable end = out.let("end_bucket", owner.plus(1).shiftLeft(RadixPartition.SHIFT));
        out.count("b", first, end, b -> out.store(buckets.at(b), C.of(0)));
        out.count(
                "row",
                from,
                to,
                row -> out.evaluate(buckets.at(bucketOf(format.load(out, RadixPartition.SOURCE, row)))
                        .incremented()));
        Variable total = out.let("total", from);
        out.count("b", first, end, b -> {
            out.update(total, Operator.ADD, buckets.at(b));
            out.store(buckets.at(b), total);
        });
        out.when(owner.plus(1).eq(RadixPartition.ITEMS), () -> out.store(buckets.at(end), to));
        Variable row = new Variable("row", INT);
        out.loop(row, to.minus(1), row.ge(from), row.decremented(), () -> {
            List<CExpr> words = format.load(out, RadixPartition.SOURCE, row);
            format.store(
                    out,
                    rows,
                    out.let(
                            "place",
                            entry(out, bucketOf(words)).at(0).decremented().minus(1)),
                    words);
        });
        if (!index.sortKey().isEmpty()) {
            out.count(
                    "b",
                    first,
                    end,
                    b -> writeShellSort(
                            out,
                            out.let("begin", buckets.at(b)),
                            out.let("end", b.plus(1).lt(end).select(buckets.at(b.plus(1)), to))));
        }
    }

    /** A small bucket gets a plain insertion sort, and a large one needs no more memory. */
    private void writeShellSort(Block out, Variable begin, Variable end) {
        Variable gap = out.let("gap", end.minus(begin));
        out.whileTrue(gap.gt(1), () -> {
            out.store(gap, gap.lt(16).select(C.of(1), gap.dividedBy(7).times(3).bitOr(C.of(1))));
            out.count("i", begin.plus(gap), end, i -> {
                List<CExpr> words = format.load(out, rows, i);
                Variable rank = out.let("rank", rankOf(words));
                Variable hole = out.let("hole", i);
                List<CExpr> before = format.at(rows, hole.minus(gap));
                out.whileTrue(hole.minus(gap).ge(begin).and(rankOf(before).gt(rank)), () -> {
                    format.store(out, rows, hole, before);
                    out.update(hole, Operator.SUBTRACT, gap);
                });
                format.store(out, rows, hole, words);
            });
        });
    }
}
