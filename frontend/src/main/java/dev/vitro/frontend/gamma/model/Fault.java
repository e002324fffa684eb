package dev.vitro.frontend.gamma.model;

/** An expression has no value. The message says why. */
public final class Fault extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean overflow;

    Fault(String cause, boolean overflow) {
        super(cause, null, false, false);
        this.overflow = overflow;
    }

    /** In a test, an overflow stops the run; any other fault just means that there is no match. */
    public boolean isOverflow() {
        return overflow;
    }
}
