package dev.vitro.frontend.gamma.model;

import dev.vitro.frontend.source.Span;
import java.util.List;
import java.util.Locale;

/** Says that a relation, at every arity, holds at most one term for each key. */
public record Declaration(Constant relation, Kind kind, Span span) {
    public enum Kind {
        SET,
        LEAST,
        GREATEST;

        @Override
        public String toString() {
            return "@" + name().toLowerCase(Locale.ROOT);
        }
    }

    /** How many parts of a term, from its relation on, are its key. */
    public int keyParts(int arity) {
        return kind == Kind.SET || arity == 0 ? arity + 1 : arity;
    }

    public List<Constant> key(Term term) {
        return term.parts().subList(0, keyParts(term.arity()));
    }

    /** Whether a term takes the place of one with the same key. Values are in the order of a run's output. */
    public boolean replaces(Term added, Term held) {
        return kind == Kind.GREATEST ? added.compareTo(held) > 0 : added.compareTo(held) < 0;
    }
}
