package dev.vitro.frontend.caos.model;

import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Everything that some code can evaluate, following it into functions, tables and {@code let}s. */
public final class Reads {
    private final Set<Symbol> entered = Collections.newSetFromMap(new IdentityHashMap<>());
    private final List<Expr> found = new ArrayList<>();

    public Reads add(Expr expression) {
        found.add(expression);
        for (Expr operand : Walk.operands(expression)) {
            add(operand);
        }
        if (expression instanceof Expr.RoutineCall call && entered.add(call.function())) {
            add(call.function().body());
        } else if (expression instanceof Expr.DerivedValue read && entered.add(read.derived())) {
            add(read.derived().definition());
        } else if (expression instanceof Expr.TableValue read && entered.add(read.table())) {
            read.table().elements().forEach(this::add);
        }
        return this;
    }

    public Reads add(Stmt statement) {
        for (Expr operand : Walk.operands(statement)) {
            add(operand);
        }
        for (Stmt body : Walk.bodies(statement)) {
            add(body);
        }
        return this;
    }

    public <E extends Expr> List<E> all(Class<E> kind) {
        return found.stream().filter(kind::isInstance).map(kind::cast).toList();
    }
}
