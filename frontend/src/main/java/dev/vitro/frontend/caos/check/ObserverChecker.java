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
import java.util.ArrayList;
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
    private final CheckerState state;
    private final Diagnostics diagnostics;
    private final ExpressionChecker expressions;
    private final Map<String, Word> outputs = new HashMap<>();

    ObserverChecker(CheckerState state, ExpressionChecker expressions) {
        this.state = state;
        this.expressions = expressions;
        diagnostics = state.diagnostics();
    }

    Observer until(Item.Until until) {
        Optional<Expr> condition = diagnostics.attempt(
                () -> state.within(CodeKind.TOTALS, () -> expressions.condition(until.condition())));
        List<Reduction> reductions = expressions.calls().takeReductions();
        until.message()
                .filter(message -> message.text().isBlank() || hasControlCharacter(message.text()))
                .ifPresent(message ->
                        diagnostics.error(message.span(), "a message cannot be empty or hold a control character"));
        return limited(
                new Observer.Until(
                        Diagnostics.needed(condition),
                        reductions,
                        until.message().map(Word::text)),
                until.keyword());
    }

    Observer observe(Item.Observe observe) {
        Optional<Symbol.Kind> kind = observe.kind().map(expressions.agents()::kind);
        return kind.isPresent()
                ? expressions.agents().as(kind.get(), () -> observe(observe, kind))
                : observe(observe, kind);
    }

    private Observer observe(Item.Observe observe, Optional<Symbol.Kind> kind) {
        Optional<String> name = diagnostics.attempt(() -> outputName(observe.name()));
        // Only a single row can be dropped once the device has computed it.
        CodeKind condition =
                observe.everyCell() || observe.key().isPresent() ? CodeKind.TIME_CONDITION : CodeKind.TOTALS;
        Optional<Expr> when =
                diagnostics.attempt(() -> state.within(condition, () -> expressions.condition(observe.when())));
        Set<String> names = new HashSet<>();
        Optional<Observer.Entry> key =
                observe.key().flatMap(written -> diagnostics.attempt(() -> key(observe, written, names)));
        Optional<List<Observer.Entry>> entries = diagnostics.attempt(() -> state.within(
                observe.everyCell() ? CodeKind.OBSERVED : CodeKind.TOTALS,
                () -> diagnostics.each(observe.entries(), entry -> entry(entry, names))));
        List<Reduction> reductions = expressions.calls().takeReductions();
        Span span = observe.name().span();
        if (observe.key().isPresent()) {
            Observer.Series whole = new Observer.Series(
                    Diagnostics.needed(name),
                    kind,
                    Diagnostics.needed(when),
                    reductions,
                    Optional.empty(),
                    Diagnostics.needed(entries),
                    span);
            return limited(grouped(whole, Diagnostics.needed(key)), observe.keyword());
        }
        if (kind.isPresent() && observe.everyCell()) {
            observe.entries().forEach(entry -> refuseRosterColumn(entry.name()));
            return limited(
                    new Observer.Roster(
                            Diagnostics.needed(name),
                            kind.get(),
                            Diagnostics.needed(when),
                            Diagnostics.needed(entries),
                            span),
                    observe.keyword());
        }
        return limited(
                observe.everyCell()
                        ? new Observer.Snapshot(
                                Diagnostics.needed(name), Diagnostics.needed(when), Diagnostics.needed(entries), span)
                        : new Observer.Series(
                                Diagnostics.needed(name),
                                kind,
                                Diagnostics.needed(when),
                                reductions,
                                Optional.empty(),
                                Diagnostics.needed(entries),
                                span),
                observe.keyword());
    }

    private Observer.Entry key(Item.Observe observe, Item.Entry written, Set<String> names) {
        if (observe.everyCell()) {
            throw diagnostics.error(
                    written.name().span(), "`observeall` has no groups", "use `observe`, with reductions");
        }
        Observer.Entry key = state.within(CodeKind.OBSERVED, () -> entry(written, names));
        if (key.value().type().isReal()) {
            throw diagnostics.error(
                    written.type().span(),
                    "a key is an int, a bool or an enum",
                    "put reals in bins, as in `(int) floor(u * 10)`");
        }
        return key;
    }

    private static Observer.Series grouped(Observer.Series whole, Observer.Entry key) {
        List<Observer.Entry> read = new ArrayList<>();
        whole.reductions()
                .forEach(each -> read.add(new Observer.Entry(each.kind().name(), each.operand(), each.span())));
        read.add(key);
        Observer members = whole.kind().isPresent()
                ? new Observer.Roster(whole.name(), whole.kind().get(), whole.when(), read, whole.span())
                : new Observer.Snapshot(whole.name(), whole.when(), read, whole.span());
        List<Observer.Entry> columns = new ArrayList<>(whole.entries());
        columns.add(
                0,
                new Observer.Entry(
                        key.name(),
                        new Expr.Total(key.value().type(), whole.reductions().size()),
                        key.span()));
        return new Observer.Series(
                whole.name(),
                whole.kind(),
                whole.when(),
                List.of(),
                Optional.of(new Observer.Grouping(whole.reductions(), members)),
                columns,
                whole.span());
    }

    private void refuseRosterColumn(Word name) {
        if (name.text().equals("id")
                || state.scope().names(Meaning.Axis.class::isInstance).contains(name.text())) {
            diagnostics.error(name.span(), "an entry's name cannot be " + name + ", which this observer writes itself");
        }
    }

    private Observer limited(Observer observer, Word keyword) {
        state.limit(observer, "this observer", keyword.span());
        return observer;
    }

    private Observer.Entry entry(Item.Entry entry, Set<String> earlier) {
        Word name = entry.name();
        entryProblem(name.text(), earlier)
                .ifPresent(problem -> diagnostics.error(name.span(), "an entry's name cannot " + problem));
        Type type = state.scope().storedType(entry.type(), "an entry");
        Expr value = expressions.check(entry.value());
        boolean inFull = type == Type.Basic.INT && value.type() == Type.Basic.LONG;
        return new Observer.Entry(
                name.text(),
                inFull
                        ? value
                        : new Conversions(diagnostics)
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
            throw diagnostics.error(name.span(), "an observer's name cannot hold a control character");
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
            throw diagnostics.error(
                    name.span(),
                    "the observer's name " + name + " leads outside the output folder",
                    "use a relative name, and choose the folder with `--out`");
        }
        String path = String.join("/", parts);
        if (path.isBlank()) {
            throw diagnostics.error(name.span(), "an observer needs a name for its file");
        }
        // Some file systems ignore case, and a table's ending may be written or left out.
        String key = path.toLowerCase(Locale.ROOT);
        Word earlier = outputs.putIfAbsent(
                key.endsWith(".csv") ? key.substring(0, key.length() - ".csv".length()) : key, name);
        if (earlier != null) {
            throw diagnostics.error(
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
