package dev.vitro.frontend.gamma.model;

import java.util.List;

/** A term in memory: its relation, then its arguments. The order is that of a run's output. */
public record Term(List<Constant> parts) implements Comparable<Term> {
    /** Each is a column in the kernels. */
    public static final int MOST_ARGUMENTS = 64;

    public static final Term FROZEN = new Term(List.of(Constant.FROZEN));

    public int arity() {
        return parts.size() - 1;
    }

    @Override
    public int compareTo(Term other) {
        int order = parts.get(0).compareTo(other.parts.get(0));
        order = order != 0 ? order : Integer.compare(arity(), other.arity());
        for (int part = 1; order == 0 && part < parts.size(); part++) {
            order = parts.get(part).compareTo(other.parts.get(part));
        }
        return order;
    }

    @Override
    public String toString() {
        return new Pattern(List.copyOf(parts)).toString();
    }
}
