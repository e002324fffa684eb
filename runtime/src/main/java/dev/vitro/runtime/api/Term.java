package dev.vitro.runtime.api;

import dev.vitro.frontend.gamma.model.Constant;
import java.util.stream.Stream;

/** A Gamma term. Part 0 is its relation, or the whole of a bare number or name; its arguments follow. */
public final class Term {
    private final dev.vitro.frontend.gamma.model.Term term;

    Term(dev.vitro.frontend.gamma.model.Term term) {
        this.term = term;
    }

    /** Each part is an {@link Integer}, a {@link Long}, a finite {@link Double}, or a {@link String} for a name. */
    public static Term of(Object relation, Object... arguments) {
        return new Term(new dev.vitro.frontend.gamma.model.Term(Stream.concat(Stream.of(relation), Stream.of(arguments))
                .map(Term::constant)
                .toList()));
    }

    /** The number of arguments. */
    public int arity() {
        return term.arity();
    }

    /** A {@link Long}, a {@link Double} or a {@link String}. */
    public Object part(int index) {
        Constant part = term.parts().get(index);
        if (part instanceof Constant.Int whole) {
            return whole.value();
        }
        if (part instanceof Constant.Real real) {
            return real.value();
        }
        return ((Constant.Name) part).text();
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Term that && term.equals(that.term);
    }

    @Override
    public int hashCode() {
        return term.hashCode();
    }

    /** As a program would write it. */
    @Override
    public String toString() {
        return term.toString();
    }

    dev.vitro.frontend.gamma.model.Term inMemory() {
        return term;
    }

    private static Constant constant(Object part) {
        if (part instanceof Integer || part instanceof Long) {
            return new Constant.Int(((Number) part).longValue());
        }
        if (part instanceof Double real && Double.isFinite(real)) {
            return new Constant.Real(real);
        }
        if (part instanceof String name) {
            return new Constant.Name(name);
        }
        throw new IllegalArgumentException(part + " is not an Integer, a Long, a finite Double or a String");
    }
}
