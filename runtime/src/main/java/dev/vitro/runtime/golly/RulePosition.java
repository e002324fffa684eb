package dev.vitro.runtime.golly;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.VitroException;

/** Where a piece of a rule was written, for errors about it. */
interface RulePosition {
    RulePosition COMMAND_LINE = Diagnostic::error;

    Diagnostic diagnostic(String problem);

    default VitroException error(String problem) {
        return VitroException.refused(diagnostic(problem));
    }

    default VitroException error(String problem, String remedy) {
        return VitroException.refused(diagnostic(problem).withHelp(remedy));
    }

    /** Reads a whole number from {@code least} to {@code most}, neither of which is negative. */
    default int number(String text, int least, int most, String what) {
        long value = text.matches("\\d{1,18}") ? Long.parseLong(text) : -1;
        if (value < least || value > most) {
            throw error(what + " must be from " + least + " to " + most + ", not " + quoted(text));
        }
        return (int) value;
    }

    static String quoted(String text) {
        return "`" + (text.length() > 60 ? text.substring(0, 60) + "..." : text) + "`";
    }
}
