package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.VitroException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Collects diagnostics. A check that cannot go on throws {@link Abandoned}, which the nearest independent check
 * catches, so that one mistake makes one message and the rest of the program is still checked.
 */
final class Diagnostics {
    private static final int MOST_MESSAGES = 50;

    private final List<Diagnostic> errors = new ArrayList<>();
    private final List<Diagnostic> warnings = new ArrayList<>();

    /** Ends a check whose error has been reported. */
    static final class Abandoned extends RuntimeException {
        private static final long serialVersionUID = 1;

        Abandoned() {
            super(null, null, false, false);
        }
    }

    Abandoned error(Span span, String message) {
        return error(Diagnostic.error(span, message));
    }

    Abandoned error(Span span, String message, String help) {
        return error(Diagnostic.error(span, message).withHelp(help));
    }

    /** Records the error, and gives what to throw if the check cannot go on. */
    Abandoned error(Diagnostic diagnostic) {
        errors.add(diagnostic);
        if (errors.size() == MOST_MESSAGES) {
            throwIfErrors();
        }
        return new Abandoned();
    }

    void warn(Span span, String message, String help) {
        if (warnings.size() < MOST_MESSAGES) {
            warnings.add(Diagnostic.warning(span, message).withHelp(help));
        }
    }

    <T> Optional<T> attempt(Supplier<T> check) {
        try {
            return Optional.of(check.get());
        } catch (Abandoned reported) {
            return Optional.empty();
        }
    }

    /** Checks every input, and is abandoned at the end if any check was. */
    <I, T> List<T> each(List<I> inputs, Function<I, T> check) {
        List<T> results = new ArrayList<>();
        for (I input : inputs) {
            try {
                results.add(check.apply(input));
            } catch (Abandoned reported) {
                continue;
            }
        }
        if (results.size() < inputs.size()) {
            throw new Abandoned();
        }
        return List.copyOf(results);
    }

    /** The result of an earlier attempt, without which this check cannot go on. */
    static <T> T needed(Optional<T> attempted) {
        if (attempted.isEmpty()) {
            throw new Abandoned();
        }
        return attempted.get();
    }

    /** Records the model's refusal, at the span unless it has a position of its own. */
    Abandoned adopt(VitroException refusal, Span span) {
        Diagnostic cause = refusal.diagnostics().get(0);
        return error(cause.position() instanceof Diagnostic.Nowhere ? Diagnostic.error(span, cause.message()) : cause);
    }

    void throwIfErrors() {
        if (!errors.isEmpty()) {
            throw VitroException.refused(Diagnostic.inSourceOrder(errors));
        }
    }

    List<Diagnostic> warnings() {
        return Diagnostic.inSourceOrder(warnings);
    }
}
