package dev.vitro.frontend.caos.model;

import java.util.List;
import java.util.Optional;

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
    record ForEach(Symbol.Local variable, ValueSet set, Stmt body) implements Stmt {}

    /** Does nothing if the set is empty. */
    record ForOne(Symbol.Local variable, ValueSet set, int site, Stmt body) implements Stmt {}

    record Return(Expr value) implements Stmt {}
}
