package dev.vitro.runtime.format;

/** Spells counts in messages. */
public final class Counts {
    private Counts() {}

    /** Such as "1,024 terms". A formatter would load the locales' data at the start of every run. */
    public static String of(long number, String noun) {
        StringBuilder grouped = new StringBuilder(Long.toString(number));
        for (int at = grouped.length() - 3; at > 0; at -= 3) {
            grouped.insert(at, ',');
        }
        return grouped + " " + noun + (number == 1 ? "" : "s");
    }
}
