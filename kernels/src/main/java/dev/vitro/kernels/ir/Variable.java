package dev.vitro.kernels.ir;

import java.util.List;

/**
 * A variable, a parameter, a member of a struct or a label. It is known by its identity, so its name need not be
 * unique: the printer numbers those that would clash. One variable may be declared in many places.
 */
public final class Variable implements CExpr {
    private final String name;
    private final CType type;
    private final boolean isUsers;

    /** With a name of the compiler's choice. */
    public Variable(String name, CType type) {
        this(name, type, false);
    }

    private Variable(String name, CType type, boolean isUsers) {
        this.name = name;
        this.type = type;
        this.isUsers = isUsers;
    }

    /** With a name from the user's program, which may be any text. It is always numbered, so it is never a keyword. */
    public static Variable named(String text, CType type) {
        return new Variable(identifier(text), type, true);
    }

    /** A user's text reduced to an identifier. With a number after it, it is none of OpenCL's macros, such as M_PI_2. */
    public static String identifier(String text) {
        boolean likeMacro = text.isEmpty() || !Character.isLowerCase(text.charAt(0));
        StringBuilder safe = new StringBuilder();
        for (char c : text.toCharArray()) {
            safe.append(c < 128 && Character.isLetterOrDigit(c) ? c : likeMacro ? "" : '_');
        }
        return (safe.isEmpty() || !Character.isLetter(safe.charAt(0)) ? "v" : "") + safe;
    }

    public String name() {
        return name;
    }

    boolean isUsers() {
        return isUsers;
    }

    @Override
    public CType type() {
        return type;
    }

    @Override
    public List<CExpr> operands() {
        return List.of();
    }

    @Override
    public <T> T accept(Visitor<T> visitor) {
        return visitor.variable(this);
    }

    @Override
    public String toString() {
        return name;
    }
}
