package dev.vitro.frontend.source;

import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Supplier;

/** Finds the known name that a mistyped one most likely meant. */
public final class Suggestions {
    private static final int LONGEST_NAME = 200;

    private Suggestions() {}

    /** The closest name, if any is close: one slip for every three letters, ignoring case. The first wins a tie. */
    public static Optional<String> nearest(String typed, Collection<String> known) {
        if (typed.length() > LONGEST_NAME) {
            return Optional.empty();
        }
        String best = null;
        int fewest = Math.max(1, typed.length() / 3) + 1;
        for (String name : known) {
            if (Math.abs(name.length() - typed.length()) < fewest) {
                int slips = distance(typed.toLowerCase(Locale.ROOT), name.toLowerCase(Locale.ROOT));
                if (slips < fewest && slips < Math.max(name.length(), typed.length())) {
                    fewest = slips;
                    best = name;
                }
            }
        }
        return Optional.ofNullable(best);
    }

    /** The diagnostic, with the nearest name as its help if there is one. */
    public static Diagnostic offer(Diagnostic diagnostic, String typed, Collection<String> known) {
        return nearest(typed, known)
                .map(name -> diagnostic.withHelp("did you mean `" + name + "`?"))
                .orElse(diagnostic);
    }

    /** The position of a name among the known ones. Any other is refused with the error, and the nearest name. */
    public static int positionOf(String typed, List<String> known, Supplier<Diagnostic> error) {
        int position = known.indexOf(typed);
        if (position < 0) {
            throw VitroException.refused(offer(error.get(), typed, known));
        }
        return position;
    }

    /** Counts insertions, deletions, replacements and swaps of adjacent letters. */
    private static int distance(String a, String b) {
        int[][] cost = new int[a.length() + 1][b.length() + 1];
        for (int i = 0; i <= a.length(); i++) {
            for (int j = 0; j <= b.length(); j++) {
                if (i == 0 || j == 0) {
                    cost[i][j] = i + j;
                    continue;
                }
                int replaced = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
                cost[i][j] = Math.min(replaced, 1 + Math.min(cost[i - 1][j], cost[i][j - 1]));
                if (i > 1 && j > 1 && a.charAt(i - 1) == b.charAt(j - 2) && a.charAt(i - 2) == b.charAt(j - 1)) {
                    cost[i][j] = Math.min(cost[i][j], 1 + cost[i - 2][j - 2]);
                }
            }
        }
        return cost[a.length()][b.length()];
    }
}
