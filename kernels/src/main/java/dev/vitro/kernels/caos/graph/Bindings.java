package dev.vitro.kernels.caos.graph;

import dev.vitro.frontend.caos.model.Symbol;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** What the variables hold at some point of a section, element by element. An attribute is here once it is assigned. */
final class Bindings {
    private final Map<Symbol.Variable, List<Lowered>> values = new IdentityHashMap<>();

    /** In order, so that generated code is the same in every run. */
    private final List<Symbol.Variable> variables = new ArrayList<>();

    List<Symbol.Variable> variables() {
        return List.copyOf(variables);
    }

    boolean has(Symbol.Variable variable) {
        return values.containsKey(variable);
    }

    List<Lowered> get(Symbol.Variable variable) {
        return values.get(variable);
    }

    /** The list must not change afterwards, as copies share it. */
    void put(Symbol.Variable variable, List<Lowered> elements) {
        if (values.put(variable, elements) == null) {
            variables.add(variable);
        }
    }

    void retain(Predicate<Symbol.Variable> kept) {
        variables.removeIf(kept.negate());
        values.keySet().removeIf(kept.negate());
    }

    Bindings copy() {
        Bindings copy = new Bindings();
        copy.values.putAll(values);
        copy.variables.addAll(variables);
        return copy;
    }
}
