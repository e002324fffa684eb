package dev.vitro.viewer.play;

/** How many steps, reactions or frames a second to play. */
public record Speed(double perSecond) {
    public static final Speed FULL = new Speed(Double.POSITIVE_INFINITY);

    /** 1, 2, 5, 10 and so on up to a million, then full speed. */
    public static final int NOTCHES = 19;

    private static final int SECONDS_FOR_A_RUN = 25;
    private static final int[] DIGITS = {1, 2, 5};

    public static Speed at(int notch) {
        int within = Math.max(0, notch);
        return within >= NOTCHES ? FULL : new Speed(DIGITS[within % 3] * Math.pow(10, within / 3));
    }

    /** Slow enough to follow. */
    public static Speed toWatch(long length) {
        return at(new Speed(Math.max(5, length / (double) SECONDS_FOR_A_RUN)).notch());
    }

    /** The first that is no slower. */
    public int notch() {
        int notch = 0;
        while (at(notch).perSecond < perSecond) {
            notch++;
        }
        return notch;
    }

    public boolean isFull() {
        return Double.isInfinite(perSecond);
    }
}
