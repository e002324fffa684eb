package dev.vitro.runtime.plot;

/** The numbers from {@code least} to {@code greatest}. */
public record Interval(double least, double greatest) {
    public static final Interval EMPTY = new Interval(Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY);

    public boolean isEmpty() {
        return least > greatest;
    }

    public Interval join(Interval other) {
        return new Interval(Math.min(least, other.least), Math.max(greatest, other.greatest));
    }

    /** How far a value lies through the interval. Halving first keeps the widest of them finite. */
    public double fraction(double value) {
        return (value / 2 - least / 2) / (greatest / 2 - least / 2);
    }

    /** This interval or, if it has no length to scale by, one that starts at its value. */
    public Interval withLength() {
        if (isEmpty()) {
            return new Interval(0, 1);
        }
        return least < greatest ? this : new Interval(least, least + Math.max(1, Math.abs(least) / 1024));
    }
}
