package dev.vitro.frontend.caos.model;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Everything that some code can evaluate, following it into functions, tables and {@code let}s. */
public final class Reads {
    private final Set<Symbol.Defined> entered = new HashSet<>();
    private final List<Construct> found = new ArrayList<>();

    public Reads add(Construct code) {
        found.add(code);
        for (Construct child : code.children()) {
            add(child);
        }
        if (code instanceof Expr.Use use && entered.add(use.symbol())) {
            use.symbol().code().forEach(this::add);
        }
        return this;
    }

    /** Whether any of it needs a table's file. */
    public boolean needFile() {
        return found.stream().anyMatch(code -> code instanceof Expr.DatasetValue || code instanceof Expr.DatasetLength);
    }

    /** The globals that any of it may assign. */
    public List<Symbol.Global> assignedGlobals() {
        return all(Stmt.Assign.class).stream()
                .map(Stmt.Assign::target)
                .filter(Symbol.Global.class::isInstance)
                .map(Symbol.Global.class::cast)
                .distinct()
                .toList();
    }

    public <E extends Construct> List<E> all(Class<E> kind) {
        return found.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
