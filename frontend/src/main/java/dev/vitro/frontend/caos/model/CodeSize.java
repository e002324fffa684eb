package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Measures code with its loops unrolled and its functions and {@code let}s written out, against {@link Limits}. */
public final class CodeSize {
    private final ToIntFunction<ValueSet.Fixed> counter;
    private final Map<Symbol.Defined, Size> definitions = new HashMap<>();

    private long spent;

    private record Size(long operations, int depth) {
        static final Size LEAF = new Size(1, 1);
        static final Size TOO_DEEP = new Size(1, Limits.DEPTH + 1);

        /** This, with one more part inside it. */
        Size around(Size part, long times) {
            return new Size(
                    Math.min(operations + part.operations * times, Limits.OPERATIONS + 1L),
                    Math.max(depth, part.depth + 1));
        }

        boolean tooLarge() {
            return operations > Limits.OPERATIONS || depth > Limits.DEPTH;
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

    /** Refuses code that is too large, or that would choose from an empty set; otherwise gives its operations. */
    public long check(Construct code, String what) {
        Size size = size(code, 0);
        if (size.tooLarge()) {
            String excess = size.depth() > Limits.DEPTH
                    ? " is more than " + Limits.DEPTH
                            + " levels deep once its cases, functions and lets are written out"
                    : " takes more than " + Limits.OPERATIONS
                            + " operations once its loops, functions and lets are written out";
            throw VitroException.refused(Diagnostic.error(what + excess));
        }
        return size.operations();
    }

    private Size size(Construct code, int level) {
        if (level > Limits.DEPTH) {
            return Size.TOO_DEEP;
        }
        Size size = Size.LEAF;
        // A set's bounds are measured before they are evaluated, since children come in source order.
        for (Construct child : code.children()) {
            size = size.around(size(child, level + 1), child instanceof Stmt ? copies(code) : 1);
            if (size.tooLarge()) {
                return size;
            }
        }
        if (code instanceof Expr.Use use) {
            return size.around(size(use.symbol()), 1);
        }
        if (code instanceof Expr.Choose choose && choose.set() instanceof ValueSet.Fixed set && count(set) == 0) {
            throw VitroException.refused(
                    Diagnostic.error(set.span(), "`choose` needs a member, but this set is empty"));
        }
        if (code instanceof Stmt.Declare declare) {
            return size.around(Size.LEAF, declare.local().elements());
        }
        if (code instanceof Expr.Choose choose) {
            return size.around(Size.LEAF, count(choose.set()));
        }
        return code instanceof Stmt.ForOne one ? size.around(Size.LEAF, count(one.set())) : size;
    }

    /** How often a statement's body is written out. */
    private int copies(Construct statement) {
        if (statement instanceof Stmt.ForEach loop) {
            int count = count(loop.set());
            return loop.populates() ? 1 : count;
        }
        return statement instanceof Stmt.Visit visit ? count(visit.cells()) : 1;
    }

    /** A table counts as its largest element. Each symbol is measured before the next can use it, which bounds this recursion. */
    private Size size(Symbol.Defined symbol) {
        Size size = definitions.get(symbol);
        if (size == null) {
            size = Size.LEAF;
            for (Construct code : symbol.code()) {
                Size each = size(code, 0);
                size = new Size(Math.max(size.operations(), each.operations()), Math.max(size.depth(), each.depth()));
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
