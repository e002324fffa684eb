package dev.vitro.kernels.ir;

import java.util.HashMap;
import java.util.Map;

/** The printed names of the variables in one scope. No name hides another. */
final class NameScope {
    private final NameScope outer;
    private final Map<Variable, String> names = new HashMap<>();

    /** For each name that is taken here, the number last put after it. */
    private final Map<String, Integer> taken = new HashMap<>();

    /** The outermost scope has null for the outer one. */
    NameScope(NameScope outer) {
        this.outer = outer;
    }

    String declare(Variable variable) {
        String stem = variable.name();
        int number = Math.max(0, lastNumber(stem));
        String name = variable.isUsers() ? stem + "_" + ++number : stem;
        while (lastNumber(name) >= 0) {
            name = stem + "_" + ++number;
        }
        taken.put(stem, number);
        taken.putIfAbsent(name, 0);
        names.put(variable, name);
        return name;
    }

    String of(Variable variable) {
        for (NameScope scope = this; scope != null; scope = scope.outer) {
            String name = scope.names.get(variable);
            if (name != null) {
                return name;
            }
        }
        throw new IllegalArgumentException(variable + " is not in scope");
    }

    /** -1 for a name that is free. */
    private int lastNumber(String name) {
        Integer number = taken.get(name);
        return number != null ? number : outer == null ? -1 : outer.lastNumber(name);
    }
}
