package dev.vitro.frontend.caos.model;

import java.util.List;

/** A node of a checked program's tree, for analyses that treat most kinds of node alike. */
public sealed interface Construct permits Expr, Stmt, ValueSet, Observer {
    /** The nodes directly inside this one. The definitions of functions, tables and {@code let}s are not among them. */
    List<? extends Construct> children();

    /** Whether this node, or any inside it, is of a class. */
    default boolean contains(Class<? extends Construct> wanted) {
        boolean found = wanted.isInstance(this);
        for (Construct child : children()) {
            found = found || child.contains(wanted);
        }
        return found;
    }
}
