package dev.vitro.kernels.gamma.bulk;

import static dev.vitro.kernels.ir.Scalar.INT;
import static dev.vitro.kernels.ir.Scalar.LONG;
import static dev.vitro.kernels.ir.Scalar.ULONG;

import dev.vitro.kernels.ir.Block;
import dev.vitro.kernels.ir.C;
import dev.vitro.kernels.ir.CExpr;
import dev.vitro.kernels.ir.Variable;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A work item's part of a join's output. Products that would merge or replace each other do so as they are made: with
 * the last one, which stays in registers, or else with a recent one of their key. A merge that fails is left to the hash
 * table, which reports it.
 */
final class Segment {
    final Variable made;

    private final Block out;
    private final JoinKernel.Output output;
    private final int recentBits;
    private final Variable rows;
    private final Optional<HashTableCode> declared;
    private final Optional<HashTableCode> merging;
    private final Variable hasLast;
    private final List<CExpr> last;

    /** By a hash of the key, the last row that had it. */
    private final Variable recent;

    Segment(JoinInputs inputs, JoinKernel.Output output, Map<Integer, Keying> merges, CExpr item, int recentBits) {
        this.output = output;
        this.recentBits = recentBits;
        out = inputs.code.body();
        int width = output.format().width();
        rows = out.let(
                "segment",
                output.rows().plus(item.to(LONG).times(JoinKernel.ROOM).times(width)));
        made = out.let("made", C.of(0));
        int table = output.table().orElse(-1);
        declared = Optional.ofNullable(inputs.hashTables.get(table));
        merging = declared.filter(code -> !code.keying().isDistinct())
                .or(() -> Optional.ofNullable(merges.get(table))
                        .map(keying -> new HashTableCode(inputs.schema, keying, "")));
        hasLast = out.let("has_last", C.FALSE);
        last = RowFormat.declare(out, Collections.nCopies(width, C.of(0)));
        recent = out.declare(new Variable("recent", INT.array(1 << recentBits)));
        merging.ifPresent(
                code -> out.count("i", C.of(0), C.of(1 << recentBits), i -> out.store(recent.at(i), C.of(-1))));
    }

    /** Whether it may lack room for another match, and the last product. */
    CExpr isFull() {
        return made.ge(JoinKernel.ROOM.minus(output.perMatch()));
    }

    void add(List<CExpr> words) {
        Variable needed = out.let("needed", C.TRUE);
        declared.ifPresent(code -> out.when(JoinKernel.SIFT, () -> out.store(needed, code.isChangedBy(out, words))));
        if (merging.isEmpty()) {
            out.when(needed, () -> append(words));
            return;
        }
        merge(needed.and(hasLast), last, words, needed);
        out.when(needed, () -> {
            flush();
            RowFormat.assign(out, last, words);
            out.store(hasLast, C.TRUE);
        });
    }

    /** Writes the last product. */
    void flush() {
        merging.ifPresent(code -> out.when(hasLast, () -> {
            CExpr hash = C.literal(ULONG, 0);
            for (CExpr word : code.key(last)) {
                hash = hash.plus(word).times(C.named(ULONG, "GOLDEN"));
            }
            CExpr entry = recent.at(out.let("entry", hash.shiftRight(Long.SIZE - recentBits)));
            Variable earlier = out.let("earlier", entry);
            merge(earlier.ge(0), output.format().at(rows, earlier), last, hasLast);
            out.when(hasLast, () -> {
                out.store(entry, made);
                append(last);
            });
        }));
    }

    /** @param left is cleared if the row is merged into the held one */
    private void merge(CExpr isHeld, List<CExpr> held, List<CExpr> words, Variable left) {
        HashTableCode code = merging.orElseThrow();
        out.when(isHeld.and(RowFormat.equal(code.key(held), code.key(words))), () -> {
            out.store(left, C.FALSE);
            code.resolve(out, held, words, () -> {}, () -> out.store(left, C.TRUE));
        });
    }

    private void append(List<CExpr> words) {
        output.format().store(out, rows, made, words);
        out.evaluate(made.incremented());
    }
}
