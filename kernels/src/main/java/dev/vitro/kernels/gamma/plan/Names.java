package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.gamma.model.Rule;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;

/** Every name of a run, numbered in their order, so that kernels compare names by comparing numbers. */
public final class Names {
    private final List<Constant.Name> sorted;
    private final boolean frozenIsValue;

    /** No rule can make a new name, so those of the program and the input are all there will be. */
    public Names(Program program, Collection<Constant.Name> ofInput) {
        Set<Constant.Name> all = new HashSet<>(ofInput);
        UnaryOperator<Expr> collect = leaf -> {
            if (leaf instanceof Constant.Name name) {
                all.add(name);
            }
            return leaf;
        };
        List<Pattern> patterns = program.made();
        for (Rule rule : program.rules()) {
            rule.tests().forEach(test -> test.replace(collect));
            rule.filters().forEach(filter -> patterns.add(filter.pattern()));
        }
        patterns.stream().filter(pattern -> !pattern.isFrozen()).forEach(pattern -> pattern.replace(collect));
        frozenIsValue = !all.add(Constant.FROZEN);
        sorted = all.stream().sorted().toList();
    }

    public int size() {
        return sorted.size();
    }

    public long bits(Constant constant) {
        return constant instanceof Constant.Name ? Collections.binarySearch(sorted, constant) : bitsOfNumber(constant);
    }

    public static long bitsOfNumber(Constant number) {
        return number instanceof Constant.Int whole
                ? whole.value()
                : Double.doubleToRawLongBits(((Constant.Real) number).value());
    }

    public Constant constant(Kind kind, long bits) {
        return switch (kind) {
            case INTEGER -> new Constant.Int(bits);
            case REAL -> new Constant.Real(Double.longBitsToDouble(bits));
            case NAME -> sorted.get((int) bits);
        };
    }

    /** Whether a variable can be bound to {@code frozen}, as from {@code a[frozen]}. */
    boolean frozenIsValue() {
        return frozenIsValue;
    }
}
