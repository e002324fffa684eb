package dev.vitro.kernels.caos.plan;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;

/** The parts of a {@link Schedule} that the user has fixed. */
public record Preference(
        Optional<Representation> representation,
        Optional<Threading> threading,
        OptionalInt steps,
        boolean lockstep,
        OptionalInt rows,
        OptionalInt columns,
        Optional<Boolean> overlap,
        Optional<Boolean> sparse) {
    public static final int MOST_STEPS = 60;
    static final int MOST_ROWS = 32;
    static final int MOST_COLUMNS = 4;

    public static Preference parse(Optional<String> text) {
        Optional<Representation> representation = Optional.empty();
        Optional<Threading> threading = Optional.empty();
        OptionalInt steps = OptionalInt.empty();
        boolean lockstep = false;
        OptionalInt rows = OptionalInt.empty();
        OptionalInt columns = OptionalInt.empty();
        Optional<Boolean> overlap = Optional.empty();
        Optional<Boolean> sparse = Optional.empty();
        for (String part : text.isEmpty() ? new String[0] : text.get().split(",")) {
            String word = part.strip().toUpperCase(Locale.ROOT);
            if (word.equals("ARRAYS") || word.equals("PLANES")) {
                representation = Optional.of(Representation.valueOf(word));
            } else if (word.equals("CPU") || word.equals("GPU")) {
                threading = Optional.of(Threading.valueOf(word));
            } else if (word.equals("LOCKSTEP")) {
                lockstep = true;
            } else if (word.equals("OVERLAP") || word.equals("NO-OVERLAP")) {
                overlap = Optional.of(word.equals("OVERLAP"));
            } else if (word.equals("SPARSE") || word.equals("DENSE")) {
                sparse = Optional.of(word.equals("SPARSE"));
            } else if (word.matches("STEPS=\\d{1,2}") && count(word) <= MOST_STEPS) {
                steps = OptionalInt.of(count(word));
            } else if (word.matches("ROWS=\\d{1,2}")
                    && count(word) <= MOST_ROWS
                    && Integer.bitCount(count(word)) == 1) {
                rows = OptionalInt.of(count(word));
            } else if (word.matches("COLUMNS=[124]")) {
                columns = OptionalInt.of(count(word));
            } else {
                throw VitroException.refused(Diagnostic.error("`" + part + "` is not a part of a schedule")
                        .withHelp(
                                "--schedule takes, with commas between: `arrays` or `planes`; `cpu` or `gpu`; `steps=N` from 0 to "
                                        + MOST_STEPS + ", or `lockstep`; `rows=N`, a power of two up to " + MOST_ROWS
                                        + "; `columns=N`, 1, 2 or 4; `overlap` or `no-overlap`; `sparse` or `dense`"));
            }
        }
        return new Preference(representation, threading, steps, lockstep, rows, columns, overlap, sparse);
    }

    /** For a run whose halos never leave one queue, so that nothing could travel during a launch. */
    public Preference withoutOverlap() {
        return new Preference(representation, threading, steps, lockstep, rows, columns, Optional.of(false), sparse);
    }

    private static int count(String setting) {
        return Integer.parseInt(setting.substring(setting.indexOf('=') + 1));
    }
}
