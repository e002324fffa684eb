package dev.vitro.kernels.gamma.bulk;

import static dev.vitro.kernels.gamma.Expressions.FAULT;
import static dev.vitro.kernels.ir.Scalar.BOOL;
import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.UINT;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.kernels.gamma.Expressions;
import dev.vitro.kernels.gamma.Operand;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.TranslationUnit;
import dev.vitro.kernels.ir.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * A table with one row for each key, as a kernel sees it. A bit says whether a slot is in use. Slots are found by open
 * addressing or, if the table is direct, by numbering the possible keys. A direct set needs only the bits.
 */
public final class HashTableCode {
    /** Probes stay within an aligned region of 2 to this power slots, so that one work item can own it. */
    public static final int REGION_BITS = 10;

    /** How many rows ahead an insertion asks for its slot. */
    private static final int AHEAD = 16;

    /** What each work item of its kernel reports in {@link RadixPartition#COUNTS}. */
    public enum Report {
        /** Where its new or extracted rows start in {@link RadixPartition#TARGET}. */
        FIRST,
        ROWS,
        IMPROVED,
        /** The source's row that it stopped at, or -1. */
        FAILED_ROW,
        /** The slot that this could not be merged with, or -1 if its region is full. */
        FAILED_SLOT
    }

    public final Variable slots;
    public final Variable used;
    public final Variable salt;
    public final Variable bits;
    public final Variable direct;

    /** For each of {@link Keying#digits}, its least value and how many it has. */
    public final List<Variable> leasts = new ArrayList<>();

    public final List<Variable> extents = new ArrayList<>();

    private final Schema schema;
    private final Keying keying;
    private final RowFormat format;

    /** Where a search for a key ended. */
    private record Place(Variable slot, Variable found) {}

    /** @param suffix sets its parameters apart from those of other tables */
    public HashTableCode(Schema schema, Keying keying, String suffix) {
        this.schema = schema;
        this.keying = keying;
        format = keying.format();
        slots = new Variable("slots" + suffix, INT.global());
        used = new Variable("used" + suffix, UINT.global());
        salt = new Variable("salt" + suffix, UINT);
        bits = new Variable("slot_bits" + suffix, INT);
        direct = new Variable("direct" + suffix, INT);
        for (int digit = 0; digit < keying.digits().map(List::size).orElse(0); digit++) {
            leasts.add(new Variable("least" + digit + suffix, UINT));
            extents.add(new Variable("extent" + digit + suffix, UINT));
        }
    }

    /** The kernel that inserts batches and extracts the rows. */
    public KernelSource kernel() {
        TranslationUnit code = schema.unit();
        Block out = code.body();
        RadixPartition partitioning = new RadixPartition(out, format, this::home);
        return KernelSource.of(code, "hash_table", RadixPartition.parameters(parameters()), () -> {
            Function<Report, CExpr> report = field -> RadixPartition.COUNTS.at(
                    partitioning.item.times(Report.values().length).plus(field.ordinal()));
            out.let(FAULT, C.of(0));
            partitioning.write((from, to) -> writeInsertions(out, from, to, report));
            if (!keying.isDistinct()) {
                out.when(
                        RadixPartition.is(RadixPartition.Phase.EXTRACT),
                        () -> writeExtraction(out, partitioning, report));
            }
        });
    }

    List<Variable> parameters() {
        List<Variable> all = new ArrayList<>(List.of(slots, used, salt, bits, direct));
        all.addAll(leasts);
        all.addAll(extents);
        return all;
    }

    Keying keying() {
        return keying;
    }

    /** Whether a set holds a term, whose values may be any. */
    CExpr holds(Block out, List<Operand> values) {
        List<CExpr> words = RowFormat.declare(out, format.encode(values));
        CExpr fits = C.TRUE;
        for (int column = 0; column < values.size(); column++) {
            if (!format.read(column, words).equals(values.get(column))) {
                fits = fits.and(format.read(column, words)
                        .differsFrom(values.get(column))
                        .not());
            }
        }
        for (int digit = 0; digit < leasts.size(); digit++) {
            fits = fits.and(digit(digit, words).lt(extents.get(digit)));
        }
        Variable held = out.let("held", C.FALSE);
        out.when(fits, () -> out.store(held, find(out, words).found));
        return held;
    }

    /** Whether inserting a row would change a declared relation. */
    CExpr isChangedBy(Block out, List<CExpr> words) {
        Place place = find(out, words);
        return keying.isDistinct()
                ? place.found.not()
                : place.found.not().or(improves(format.at(slots, place.slot), words));
    }

    /** @param failed gets the slot that the row could not be merged with, or -1 if there is none free */
    void insert(Block out, List<CExpr> words, Runnable added, Runnable improved, Consumer<CExpr> failed) {
        Place place = find(out, words);
        out.branch(
                place.found,
                () -> resolve(
                        out, format.at(slots, place.slot), words, improved, () -> failed.accept(place.slot.to(INT))),
                () -> {
                    out.when(isUsed(place.slot), () -> failed.accept(C.of(-1)));
                    out.call("set_bit", used, place.slot);
                    out.when(
                            keying.isDistinct() ? isDirect().not() : C.TRUE,
                            () -> format.store(out, slots, place.slot, words));
                    added.run();
                });
    }

    /** Stores what becomes of a held row and a new one with its key, unless that fails. */
    void resolve(Block out, List<CExpr> held, List<CExpr> words, Runnable improved, Runnable failed) {
        if (keying.conflict() instanceof Keying.Best) {
            out.when(improves(held, words), () -> {
                RowFormat.assign(out, held, words);
                improved.run();
            });
        } else if (keying.conflict() instanceof Keying.Merge merge) {
            Reaction reaction = merge.reaction();
            List<CExpr> old = RowFormat.declare(out, held);
            Consumer<Expressions> react = variables -> {
                out.store(FAULT, C.of(0));
                List<CExpr> made =
                        RowFormat.declare(out, format.encode(variables.compute(out, Merges.result(reaction))));
                out.branch(FAULT, failed, () -> RowFormat.assign(out, held, made));
            };
            Expressions inOrder = bound(reaction, List.of(old, words));
            if (reaction.tests().isEmpty()) {
                react.accept(inOrder);
            } else {
                out.branch(
                        inOrder.test(reaction.tests().get(0)),
                        () -> react.accept(inOrder),
                        () -> react.accept(bound(reaction, List.of(words, old))));
            }
        }
    }

    List<CExpr> key(List<CExpr> words) {
        return format.select(keying.key(), words);
    }

    private Expressions bound(Reaction reaction, List<List<CExpr>> rows) {
        Expressions variables = schema.expressions();
        for (int slot = 0; slot < rows.size(); slot++) {
            List<Expr> parts = reaction.slots().get(slot).parts();
            for (int column = 0; column < parts.size(); column++) {
                if (parts.get(column) instanceof Expr.Variable variable) {
                    variables.bind(variable, format.read(column, rows.get(slot)));
                }
            }
        }
        return variables;
    }

    private CExpr improves(List<CExpr> held, List<CExpr> words) {
        boolean greatest = keying.conflict().equals(new Keying.Best(true));
        int last = format.columns().size() - 1;
        return Expressions.precedes(
                format.read(last, greatest ? held : words), format.read(last, greatest ? words : held));
    }

    private CExpr isDirect() {
        return keying.digits().isPresent() ? direct : C.FALSE;
    }

    private CExpr isUsed(CExpr slot) {
        return C.call(BOOL, "has_bit", used, slot);
    }

    private CExpr digit(int digit, List<CExpr> words) {
        return key(words).get(digit).to(UINT).minus(leasts.get(digit));
    }

    private CExpr home(List<CExpr> words) {
        List<CExpr> key = key(words);
        CExpr hash = salt.to(ULONG);
        for (int word = 0; word < key.size(); word += 2) {
            CExpr high = word + 1 < key.size() ? key.get(word + 1) : C.of(0);
            hash = C.call(ULONG, "hash_with", hash, C.call(LONG, "long_of", key.get(word), high));
        }
        CExpr number = C.of(0L);
        for (int digit = 0; digit < leasts.size(); digit++) {
            number = number.times(extents.get(digit)).plus(digit(digit, words));
        }
        return isDirect()
                .select(number, hash.shiftRight(C.of(Long.SIZE).minus(bits)).to(LONG));
    }

    private Place find(Block out, List<CExpr> words) {
        Variable slot = out.let("slot", home(words));
        Variable found = out.let("found", C.FALSE);
        Variable tries = new Variable("tries", INT);
        long region = 1 << REGION_BITS;
        out.branch(
                isDirect(),
                () -> out.store(found, isUsed(slot)),
                () -> out.loop(tries, C.of(0), tries.lt(region).and(isUsed(slot)), tries.incremented(), () -> {
                    out.store(found, RowFormat.equal(key(format.at(slots, slot)), key(words)));
                    out.when(found, out::breakLoop);
                    out.store(slot, slot.bitAnd(-region).bitOr(slot.plus(1).bitAnd(region - 1)));
                }));
        return new Place(slot, found);
    }

    private void writeInsertions(Block out, Variable from, Variable to, Function<Report, CExpr> report) {
        Variable first = out.let("first_new", from.minus(RadixPartition.FIRST));
        Variable added = out.let("added", C.of(0));
        Variable improved = out.let("improved", C.of(0));
        out.store(report.apply(Report.FAILED_ROW), C.of(-1));
        out.count("row", from, to, row -> {
            out.when(row.plus(AHEAD).lt(to), () -> {
                CExpr ahead = out.let("ahead", home(format.load(out, RadixPartition.SOURCE, row.plus(AHEAD))));
                out.call("FETCH_AHEAD", used.plus(ahead.shiftRight(5)));
                out.when(
                        keying.isDistinct() ? isDirect().not() : C.TRUE,
                        () -> out.call(
                                "FETCH_AHEAD", format.at(slots, ahead).get(0).address()));
            });
            List<CExpr> words = format.load(out, RadixPartition.SOURCE, row);
            Runnable add = () -> {
                if (keying.isDistinct()) {
                    format.store(out, RadixPartition.TARGET, first.plus(added), words);
                }
                out.evaluate(added.incremented());
            };
            insert(out, words, add, () -> out.evaluate(improved.incremented()), slot -> {
                out.store(report.apply(Report.FAILED_ROW), row);
                out.store(report.apply(Report.FAILED_SLOT), slot);
                out.returns();
            });
        });
        out.store(report.apply(Report.FIRST), first);
        out.store(report.apply(Report.ROWS), added);
        out.store(report.apply(Report.IMPROVED), improved);
    }

    private void writeExtraction(Block out, RadixPartition partitioning, Function<Report, CExpr> report) {
        Variable from = new Variable("from", INT);
        CExpr to = partitioning.share(from);
        Variable first = out.let("first_out", from.minus(RadixPartition.FIRST));
        Variable rows = out.let("rows", C.of(0));
        out.count(
                "slot",
                from,
                to,
                slot -> out.when(isUsed(slot), () -> {
                    format.store(out, RadixPartition.TARGET, first.plus(rows), format.at(slots, slot));
                    out.evaluate(rows.incremented());
                }));
        out.store(report.apply(Report.FIRST), first);
        out.store(report.apply(Report.ROWS), rows);
    }
}
