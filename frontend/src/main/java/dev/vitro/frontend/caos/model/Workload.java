package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;

/** Measures code with its loops unrolled and its functions and {@code let}s written out, against {@link Limits}. */
public final class Workload {
    private final ToIntFunction<ValueSet.Fixed> counter;
    private final Map<Symbol, Size> bodies = new IdentityHashMap<>();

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
    public Workload(ToIntFunction<ValueSet.Fixed> counter) {
        this.counter = counter;
    }

    /** Accounts for a constant that is about to be evaluated, and refuses it if that would hold up the start. */
    public void spend(Expr constant) {
        spent += check(new Stmt.Return(constant), "a constant");
        if (spent > Limits.CONSTANT_OPERATIONS) {
            throw VitroException.refused(Diagnostic.error(
                    "the constants take more than " + Limits.CONSTANT_OPERATIONS + " operations to work out"));
        }
    }

    /** Refuses code that is too large, or that would choose from an empty set; otherwise gives its operations. */
    public long check(Stmt code, String what) {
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

    private Size size(Expr expression, int level) {
        if (level > Limits.DEPTH) {
            return Size.TOO_DEEP;
        }
        Size size = over(Walk.operands(expression), level);
        if (expression instanceof Expr.RoutineCall call) {
            return size.around(body(call.function()), 1);
        } else if (expression instanceof Expr.DerivedValue read) {
            return size.around(body(read.derived()), 1);
        } else if (expression instanceof Expr.TableValue read) {
            return size.around(body(read.table()), 1);
        } else if (expression instanceof Expr.Choose choose && !size.tooLarge()) {
            int count = count(choose.set());
            if (count == 0) {
                throw VitroException.refused(Diagnostic.error(
                        ((ValueSet.Fixed) choose.set()).span(), "`choose` needs a member, but this set is empty"));
            }
            return size.around(Size.LEAF, count);
        }
        return size;
    }

    private Size size(Stmt statement, int level) {
        if (level > Limits.DEPTH) {
            return Size.TOO_DEEP;
        }
        Size size = over(Walk.operands(statement), level);
        for (Stmt body : Walk.bodies(statement)) {
            if (size.tooLarge()) {
                return size;
            }
            size = size.around(size(body, level + 1), copies(statement));
        }
        if (statement instanceof Stmt.Declare declare) {
            return size.around(Size.LEAF, declare.local().elements());
        }
        return statement instanceof Stmt.ForOne one ? size.around(Size.LEAF, count(one.set())) : size;
    }

    /** How often a statement's body is written out. */
    private int copies(Stmt statement) {
        if (statement instanceof Stmt.ForEach loop) {
            int count = count(loop.set());
            return loop.populates() ? 1 : count;
        }
        return statement instanceof Stmt.Visit visit ? count(visit.cells()) : 1;
    }

    private Size over(List<Expr> operands, int level) {
        Size size = Size.LEAF;
        for (Expr operand : operands) {
            size = size.tooLarge() ? size : size.around(size(operand, level + 1), 1);
        }
        return size;
    }

    /** The checker measures each symbol before the next can use it, which bounds this recursion. */
    private Size body(Symbol symbol) {
        Size size = bodies.get(symbol);
        if (size == null) {
            if (symbol instanceof Symbol.Routine function) {
                size = size(function.body(), 0);
            } else if (symbol instanceof Symbol.Derived derived) {
                size = size(derived.definition(), 0);
            } else {
                size = Size.LEAF;
                for (Expr element : ((Symbol.Table) symbol).elements()) {
                    Size each = size(element, 0);
                    size = new Size(
                            Math.max(size.operations(), each.operations()), Math.max(size.depth(), each.depth()));
                }
            }
            bodies.put(symbol, size);
        }
        return size;
    }

    private int count(ValueSet set) {
        return set instanceof ValueSet.Fixed fixed
                ? counter.applyAsInt(fixed)
                : Walk.operands(set).size();
    }
}
