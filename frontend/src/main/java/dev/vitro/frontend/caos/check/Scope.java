package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Precision;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.model.Value;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Diagnostic;
import dev.vitro.frontend.source.Span;
import dev.vitro.frontend.source.Suggestions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The names that are visible, none of which hides another. */
final class Scope {
    private static final Map<String, Type> BASIC_TYPES = Map.of(
            "bool", Type.Basic.BOOL,
            "int", Type.Basic.INT,
            "float", Type.Basic.FLOAT,
            "double", Type.Basic.DOUBLE,
            "dir", Type.Basic.DIR);

    /** C's constants, which a declared name hides. */
    private static final Map<String, Double> CONSTANTS =
            Map.of("M_PI", Math.PI, "INFINITY", Double.POSITIVE_INFINITY, "NAN", Double.NaN);

    private final Diagnostics diagnostics;
    private final Precision precision;
    private final Map<String, Meaning> meanings = new LinkedHashMap<>();
    private final List<String> declared = new ArrayList<>();
    private final Map<String, Span> spans = new HashMap<>();
    private final Map<String, Span> globals = new HashMap<>();
    private final Set<String> reportedUnknown = new HashSet<>();

    Scope(Diagnostics diagnostics, Precision precision, List<Word> globalNames) {
        this.precision = precision;
        this.diagnostics = diagnostics;
        for (Word name : globalNames) {
            globals.putIfAbsent(name.text(), name.span());
        }
        meanings.put("timestep", new Meaning.Time(new Expr.Timestep()));
        meanings.put("timesteps", new Meaning.Time(new Expr.Timesteps()));
    }

    void declare(Word name, Meaning meaning) {
        Meaning earlier = meanings.putIfAbsent(name.text(), meaning);
        if (earlier == null) {
            declared.add(name.text());
            spans.put(name.text(), name.span());
            return;
        }
        Span span = spans.get(name.text());
        diagnostics.error(
                name.span(),
                name + " is already " + earlier.kind() + (span == null ? "" : ", from line " + span.line()),
                "choose another name");
        meanings.put(name.text(), new Meaning.Invalid());
    }

    /** Declares the name even if working out its meaning fails. */
    void declare(Word name, Supplier<Meaning> meaning) {
        declare(name, diagnostics.attempt(meaning).orElse(new Meaning.Invalid()));
    }

    void redefine(Word name, Meaning meaning) {
        meanings.put(name.text(), meaning);
    }

    /** Checks a block, whose declarations end with it. */
    <T> T inBlock(Supplier<T> check) {
        int outer = declared.size();
        try {
            return check.get();
        } finally {
            while (declared.size() > outer) {
                meanings.remove(declared.remove(declared.size() - 1));
            }
        }
    }

    Optional<Meaning> find(Word name) {
        Meaning meaning = meanings.get(name.text());
        if (meaning instanceof Meaning.Invalid) {
            throw new Diagnostics.Abandoned();
        }
        return Optional.ofNullable(meaning);
    }

    Meaning value(Word name) {
        Optional<Meaning> meaning = find(name);
        if (meaning.isPresent()) {
            return meaning.get();
        }
        if (!isDeclaredSomewhere(name)) {
            Type real = precision.of(Type.Basic.DOUBLE);
            if (CONSTANTS.containsKey(name.text())) {
                Value value = new Value.Real(CONSTANTS.get(name.text())).convertedTo(real);
                return new Meaning.Fixed("a constant", new Expr.Literal(real, value));
            } else if (name.text().equalsIgnoreCase("pi")) {
                throw diagnostics.error(name.span(), "unknown name " + name, "did you mean `M_PI`?");
            }
        }
        List<String> known = names(each -> !(each instanceof Meaning.Callable || each instanceof Meaning.EnumType));
        known.addAll(new TreeSet<>(CONSTANTS.keySet()));
        known.addAll(List.of("true", "false"));
        throw unknown("name", name, known);
    }

    Precision precision() {
        return precision;
    }

    Type type(Word name) {
        return precision.of(writtenType(name));
    }

    /** The type as it is named, whatever the precision. */
    Type writtenType(Word name) {
        if (BASIC_TYPES.containsKey(name.text())) {
            return BASIC_TYPES.get(name.text());
        }
        Optional<Meaning> meaning = find(name);
        if (meaning.isPresent()) {
            if (meaning.get() instanceof Meaning.EnumType enumeration) {
                return enumeration.type();
            }
            throw diagnostics.error(name.span(), name + " is " + meaning.get().kind() + ", not a type");
        }
        List<String> known = names(Meaning.EnumType.class::isInstance);
        known.addAll(new TreeSet<>(BASIC_TYPES.keySet()));
        if (!globals.containsKey(name.text())
                && Suggestions.nearest(name.text(), known).isEmpty()) {
            throw diagnostics.error(name.span(), "unknown type " + name, "the types are " + String.join(", ", known));
        }
        throw unknown("type", name, known);
    }

    /** A type for something that is stored or written out, which a direction never is. */
    Type storedType(Word name, String what) {
        Type type = type(name);
        if (type == Type.Basic.DIR) {
            throw diagnostics.error(
                    name.span(),
                    what + " cannot be a `dir`",
                    "use an int or an enum, and a constant table of directions");
        }
        return type;
    }

    List<String> names(Predicate<Meaning> wanted) {
        List<String> names = new ArrayList<>();
        meanings.forEach((name, meaning) -> {
            if (wanted.test(meaning)) {
                names.add(name);
            }
        });
        return names;
    }

    boolean isDeclaredSomewhere(Word name) {
        return globals.containsKey(name.text());
    }

    /** Reports an unknown name at its first use only. */
    Diagnostics.Abandoned unknown(String kind, Word name, List<String> known) {
        if (!reportedUnknown.add(name.text())) {
            return new Diagnostics.Abandoned();
        }
        Span global = globals.get(name.text());
        if (global == null) {
            return diagnostics.error(Suggestions.offer(
                    Diagnostic.error(name.span(), "unknown " + kind + " " + name), name.text(), known));
        }
        if (global.start() < name.span().start()) {
            return diagnostics.error(
                    name.span(), name + " is used in its own definition, but nothing in CAOS may be recursive");
        }
        return diagnostics.error(name.span(), name + " is used before its declaration on line " + global.line());
    }
}
