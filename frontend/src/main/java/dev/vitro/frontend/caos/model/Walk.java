package dev.vitro.frontend.caos.model;

/** Superseded by {@link Construct#contains}. */
public final class Walk {
    private Walk() {}

    public static boolean contains(Stmt statement, Class<? extends Stmt> wanted) {
        return statement.contains(wanted);
    }
}
