package dev.vitro.frontend.caos.model;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** Measures code with its loops unrolled and its functions and {@code let}s written out, against {@link Limits}. */
public final class Workload {
    private final Constants constants;
    private final Map<Symbol, Size> bodies = new IdentityHashMap<>();
    private final Map<ValueSet, Integer> counts = new IdentityHashMap<>();

    /** The largest set met so far, which is the likeliest cause of too much work. */
    private ValueSet.Fixed largest;

    private record Size(long operations, int depth) {
        static final Size LEAF = new Size(1, 1);

        /** This, with one more part inside it. */
        Size around(Size part, long times) {
            return new Size(
                    Math.min(operations + part.operations * times, Limits.OPERATIONS + 1L),
                    Math.max(depth, part.depth + 1));
        }
    }

    public Workload(Constants constants) {
        this.constants = constants;
    }

    /** Refuses a program that is too large, or that would choose from an empty set. */
    void check(Program program) {
        for (Program.Init init : program.inits()) {
            limit(size(init.body()), "an init");
        }
        for (Stmt behaviour : program.behaviours()) {
            limit(size(behaviour), "a behaviour");
        }
        for (Observer observer : program.observers()) {
            limit(sum(Walk.operands(observer)), "an observer");
        }
    }

    /** Refuses an expression that would take too long to evaluate. */
    public void check(Expr expression) {
        limit(size(expression), "a constant expression");
    }

    private void limit(Size size, String what) {
        if (size.depth() > Limits.DEPTH) {
            throw VitroException.refused(Diagnostic.error(what + " is nested more than " + Limits.DEPTH
                    + " levels deep once its functions and lets are written out"));
        }
        if (size.operations() > Limits.OPERATIONS) {
            String message = what + " takes more than " + Limits.OPERATIONS
                    + " operations once its loops, functions and lets are written out";
            throw VitroException.refused(
                    largest == null ? Diagnostic.error(message) : Diagnostic.error(largest.span(), message));
        }
    }

    private Size sum(List<Expr> operands) {
        Size size = Size.LEAF;
        for (Expr operand : operands) {
            size = size.around(size(operand), 1);
        }
        return size;
    }

    private Size size(Expr expression) {
        Size size = sum(Walk.operands(expression));
        if (expression instanceof Expr.RoutineCall call) {
            return size.around(body(call.function()), 1);
        } else if (expression instanceof Expr.DerivedValue read) {
            return size.around(body(read.derived()), 1);
        } else if (expression instanceof Expr.TableValue read) {
            return size.around(body(read.table()), 1);
        } else if (expression instanceof Expr.Choose choose && choose.set() instanceof ValueSet.Fixed set) {
            if (count(set) == 0) {
                throw VitroException.refused(
                        Diagnostic.error(set.span(), "`choose` needs a member, but this set is empty"));
            }
            return size.around(Size.LEAF, count(set));
        }
        return size;
    }

    private Size size(Stmt statement) {
        Size size = sum(Walk.operands(statement));
        for (Stmt body : Walk.bodies(statement)) {
            size = size.around(size(body), statement instanceof Stmt.ForEach loop ? count(loop.set()) : 1);
        }
        if (statement instanceof Stmt.Declare declare) {
            return size.around(Size.LEAF, declare.local().elements());
        }
        return statement instanceof Stmt.ForOne one ? size.around(Size.LEAF, count(one.set())) : size;
    }

    private Size body(Symbol symbol) {
        Size size = bodies.get(symbol);
        if (size == null) {
            if (symbol instanceof Symbol.Routine function) {
                size = size(function.body());
            } else if (symbol instanceof Symbol.Derived derived) {
                size = size(derived.definition());
            } else {
                size = Size.LEAF;
                for (Expr element : ((Symbol.Table) symbol).elements()) {
                    Size each = size(element);
                    size = new Size(
                            Math.max(size.operations(), each.operations()), Math.max(size.depth(), each.depth()));
                }
            }
            bodies.put(symbol, size);
        }
        return size;
    }

    private int count(ValueSet set) {
        if (!(set instanceof ValueSet.Fixed fixed)) {
            return Walk.operands(set).size();
        }
        if (!counts.containsKey(set)) {
            for (Expr bound : Walk.operands(set)) {
                check(bound);
            }
            counts.put(set, constants.members(fixed).size());
        }
        if (largest == null || counts.get(set) > counts.get(largest)) {
            largest = fixed;
        }
        return counts.get(set);
    }
}
