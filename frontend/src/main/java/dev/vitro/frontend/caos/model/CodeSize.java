package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Measures code, with its functions and {@code let}s written out, against {@link Limits}. */
public final class CodeSize {
    private final ToIntFunction<ValueSet.Fixed> counter;
    private final Map<Symbol.Defined, Size> definitions = new HashMap<>();

    private long spent;

    /** A loop's body counts once in {@code written}, and once for each turn in {@code executed}. */
    private record Size(long written, double executed, int depth) {
        static final Size LEAF = new Size(1, 1, 1);
        static final Size TOO_DEEP = new Size(1, 1, Limits.DEPTH + 1);

        /** This, with one more part inside it. */
        Size around(Size part, int turns) {
            return new Size(written + part.written, executed + part.executed * turns, Math.max(depth, part.depth + 1));
        }

        Size max(Size other) {
            return new Size(
                    Math.max(written, other.written), Math.max(executed, other.executed), Math.max(depth, other.depth));
        }

        boolean tooLarge() {
            return written > Limits.WRITTEN_OPERATIONS || executed > Limits.EXECUTED_OPERATIONS || depth > Limits.DEPTH;
        }
    }

    /** The counter gives the number of a set's members. */
    public CodeSize(ToIntFunction<ValueSet.Fixed> counter) {
        this.counter = counter;
    }

    /** Accounts for a constant that is about to be evaluated, and refuses it if that would hold up the start. */
    public void spend(Expr constant) {
        spent += check(constant, "a constant");
        if (spent > Limits.CONSTANT_OPERATIONS) {
            throw VitroException.refused(Diagnostic.error(
                    "the constants take more than " + Limits.CONSTANT_OPERATIONS + " operations to work out"));
        }
    }

    /** Refuses code that is too large, or that would choose from an empty set; otherwise gives the operations it executes. */
    public long check(Construct code, String what) {
        Size size = size(code, 0);
        if (size.tooLarge()) {
            String excess = size.depth() > Limits.DEPTH
                    ? " is more than " + Limits.DEPTH
                            + " levels deep once its cases, functions and lets are written out"
                    : size.written() > Limits.WRITTEN_OPERATIONS
                            ? " has more than " + Limits.WRITTEN_OPERATIONS
                                    + " operations once its functions and lets are written out"
                            : " takes more than " + Limits.EXECUTED_OPERATIONS
                                    + " operations over all the turns of its loops";
            throw VitroException.refused(Diagnostic.error(what + excess));
        }
        return (long) size.executed();
    }

    private Size size(Construct code, int level) {
        if (level > Limits.DEPTH) {
            return Size.TOO_DEEP;
        }
        Size size = Size.LEAF;
        int turns = 1;
        for (Construct child : code.children()) {
            size = size.around(size(child, level + 1), turns);
            if (size.tooLarge()) {
                return size;
            }
            // A loop's set comes before its body, and is counted only now that its bounds are known to be cheap.
            if (child instanceof ValueSet set) {
                int members = count(set);
                turns = code instanceof Stmt.ForOne ? 1 : members;
            }
        }
        if (code instanceof Expr.Choose choose && choose.set() instanceof ValueSet.Fixed set && count(set) == 0) {
            throw VitroException.refused(
                    Diagnostic.error(set.span(), "`choose` needs a member, but this set is empty"));
        }
        if (code instanceof Stmt.Declare declare) {
            return size.around(Size.LEAF, declare.local().elements());
        }
        return code instanceof Expr.Use use ? size.around(size(use.symbol()), 1) : size;
    }

    /** A table counts as its largest element. Each symbol is measured before the next can use it, which bounds this recursion. */
    private Size size(Symbol.Defined symbol) {
        Size size = definitions.get(symbol);
        if (size == null) {
            size = Size.LEAF;
            for (Construct code : symbol.code()) {
                size = size.max(size(code, 0));
            }
            definitions.put(symbol, size);
        }
        return size;
    }

    private int count(ValueSet set) {
        return set instanceof ValueSet.Fixed fixed
                ? counter.applyAsInt(fixed)
                : set.children().size();
    }
}
