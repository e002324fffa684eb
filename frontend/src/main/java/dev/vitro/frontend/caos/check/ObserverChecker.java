package dev.vitro.frontend.caos.check;

import dev.vitro.frontend.caos.model.Expr;
import dev.vitro.frontend.caos.model.Observer;
import dev.vitro.frontend.caos.model.Reduction;
import dev.vitro.frontend.caos.model.Symbol;
import dev.vitro.frontend.caos.model.Type;
import dev.vitro.frontend.caos.syntax.Item;
import dev.vitro.frontend.caos.syntax.Word;
import dev.vitro.frontend.source.Span;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Checks observers, with the names of their files and entries. */
final class ObserverChecker {
    private final Context context;
    private final Report report;
    private final TermChecker terms;
    private final Map<String, Word> outputs = new HashMap<>();

    ObserverChecker(Context context, TermChecker terms) {
        this.context = context;
        this.terms = terms;
        report = context.report();
    }

    Observer until(Item.Until until) {
        Optional<Expr> condition =
                report.attempt(() -> context.within(Place.TOTALS, () -> terms.condition(until.condition())));
        List<Reduction> reductions = terms.calls().takeReductions();
        return limited(new Observer.Until(Report.needed(condition), reductions), until.keyword());
    }

    Observer observe(Item.Observe observe) {
        Optional<Symbol.Kind> kind = observe.kind().map(terms.agents()::kind);
        return kind.isPresent() ? terms.agents().as(kind.get(), () -> observe(observe, kind)) : observe(observe, kind);
    }

    private Observer observe(Item.Observe observe, Optional<Symbol.Kind> kind) {
        Optional<String> name = report.attempt(() -> outputName(observe.name()));
        Optional<Expr> when =
                report.attempt(() -> context.within(Place.TIME_CONDITION, () -> terms.condition(observe.when())));
        Set<String> names = new HashSet<>();
        Optional<List<Observer.Entry>> entries = report.attempt(() -> context.within(
                observe.everyCell() ? Place.OBSERVED : Place.TOTALS,
                () -> report.each(observe.entries(), entry -> entry(entry, names))));
        List<Reduction> reductions = terms.calls().takeReductions();
        Span span = observe.name().span();
        if (kind.isPresent() && observe.everyCell()) {
            observe.entries().forEach(entry -> refuseRosterColumn(entry.name()));
            return limited(
                    new Observer.Roster(
                            Report.needed(name), kind.get(), Report.needed(when), Report.needed(entries), span),
                    observe.keyword());
        }
        return limited(
                observe.everyCell()
                        ? new Observer.Snapshot(Report.needed(name), Report.needed(when), Report.needed(entries), span)
                        : new Observer.Series(
                                Report.needed(name),
                                kind,
                                Report.needed(when),
                                reductions,
                                Report.needed(entries),
                                span),
                observe.keyword());
    }

    private void refuseRosterColumn(Word name) {
        if (name.text().equals("id")
                || context.scope().names(Meaning.Axis.class::isInstance).contains(name.text())) {
            report.error(name.span(), "an entry's name cannot be " + name + ", which this observer writes itself");
        }
    }

    private Observer limited(Observer observer, Word keyword) {
        context.limit(observer, "this observer", keyword.span());
        return observer;
    }

    private Observer.Entry entry(Item.Entry entry, Set<String> earlier) {
        Word name = entry.name();
        entryProblem(name.text(), earlier)
                .ifPresent(problem -> report.error(name.span(), "an entry's name cannot " + problem));
        Type type = context.scope().storedType(entry.type(), "an entry");
        Expr value = terms.check(entry.value());
        boolean inFull = type == Type.Basic.INT && value.type() == Type.Basic.LONG;
        return new Observer.Entry(
                name.text(),
                inFull
                        ? value
                        : new Conversions(report)
                                .implicit(value, type, entry.value().span(), "the entry " + name),
                name.span());
    }

    private static Optional<String> entryProblem(String name, Set<String> earlier) {
        if (name.isBlank()) {
            return Optional.of("be empty");
        } else if (!earlier.add(name)) {
            return Optional.of("be used twice in one observer");
        } else if (name.equals("timestep")) {
            return Optional.of("be `timestep`, which every observer writes itself");
        } else if (name.contains("/") || name.contains("\\") || hasControlCharacter(name)) {
            return Optional.of("hold a slash or a control character");
        }
        return "=+-@".indexOf(name.stripLeading().charAt(0)) >= 0
                ? Optional.of("start with `=`, `+`, `-` or `@`, which a spreadsheet reads as a formula")
                : Optional.empty();
    }

    /** The name as a plain relative path. */
    private String outputName(Word name) {
        String text = name.text().replace('\\', '/');
        if (hasControlCharacter(text)) {
            throw report.error(name.span(), "an observer's name cannot hold a control character");
        }
        boolean outside = text.startsWith("/") || text.startsWith(":/", 1);
        Deque<String> parts = new ArrayDeque<>();
        for (String part : text.split("/")) {
            if (part.equals("..")) {
                outside |= parts.pollLast() == null;
            } else if (!part.isEmpty() && !part.equals(".")) {
                parts.add(part);
            }
        }
        if (outside) {
            throw report.error(
                    name.span(),
                    "the observer's name " + name + " leads outside the output folder",
                    "use a relative name, and choose the folder with `--out`");
        }
        String path = String.join("/", parts);
        if (path.isBlank()) {
            throw report.error(name.span(), "an observer needs a name for its file");
        }
        // Some file systems ignore case, and a table's ending may be written or left out.
        String key = path.toLowerCase(Locale.ROOT);
        Word earlier = outputs.putIfAbsent(
                key.endsWith(".csv") ? key.substring(0, key.length() - ".csv".length()) : key, name);
        if (earlier != null) {
            throw report.error(
                    name.span(),
                    "the observer on line " + earlier.span().line() + " already writes " + earlier,
                    "choose another name");
        }
        return path;
    }

    private static boolean hasControlCharacter(String text) {
        return text.chars().anyMatch(Character::isISOControl);
    }
}
