package dev.vitro.frontend.caos.model;

import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** A checked statement. Compound assignments are written out, and a missing {@code else} is an empty block. */
public sealed interface Stmt {
    record Block(List<Stmt> statements) implements Stmt {}

    /** Sets a local, or each element of a local array, to zero. An initial value follows as an assignment. */
    record Declare(Symbol.Local local) implements Stmt {}

    record Assign(Symbol.Variable target, Optional<Expr.Index> index, Expr value) implements Stmt {}

    record If(Expr condition, Stmt then, Stmt otherwise) implements Stmt {}

    /** The probability is a {@code double} or a {@code float}. */
    record With(Expr probability, int site, Stmt then, Stmt otherwise) implements Stmt {}

    /** A {@code switch} is a chain of ifs on a local that holds its subject, and a guard is an if around the body. */
    record ForEach(Symbol.Local variable, ValueSet set, Stmt body) implements Stmt {
        /** Whether it spawns over a range, which may be long: such a loop is never unrolled. */
        public boolean populates() {
            return set instanceof ValueSet.Interval && Walk.contains(body, Spawn.class);
        }
    }

    /** Does nothing if the set is empty. */
    record ForOne(Symbol.Local variable, ValueSet set, int site, Stmt body) implements Stmt {}

    record Return(Expr value) implements Stmt {}

    /** A whole behaviour that each agent of a kind runs. Its site is where rival claims are drawn. */
    record OfAgents(Symbol.Kind kind, int site, Stmt body) implements Stmt {}

    /** What only a program with agents does. */
    sealed interface WithAgents extends Stmt {}

    /** A loop over the agents on some cells, by cell and then by identity. With a site, it picks one of them. */
    record Visit(Symbol.Agent variable, ValueSet cells, OptionalInt site, Stmt body) implements WithAgents {}

    record Move(Expr direction, boolean claims) implements WithAgents {}

    record Die() implements WithAgents {}

    /** The assignments are to the child's attributes. */
    record Spawn(Symbol.Kind kind, List<Assign> assignments) implements WithAgents {}
}
