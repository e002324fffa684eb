package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Operator;
import dev.vitro.frontend.gamma.model.Pattern;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Orders the search of each role, and so chooses the tables' indexes and summaries. */
final class PlanJoins {
    /** Among this many terms with one key, summaries find an ordered partner sooner than the key's chain does. */
    private static final int COMMON_KEY = 64;

    /** The most lookups that one step makes for the cells around a value. */
    private static final int MOST_CELLS = 27;

    private final Names names;
    private final Catalog catalog;
    private final List<List<Domain>> columns;
    private final Estimates estimates;
    private final List<Reaction> reactions;

    /** The numbers of the reactions whose searches have proved long, and so repay structures that are dear to keep. */
    private final Set<Integer> costly;

    /** What the searches ask of each table. */
    private final Map<Integer, Needs> needs = new HashMap<>();

    private static final class Needs {
        final List<List<Expr>> indexes = new ArrayList<>();

        /** By column, whether some scan bounds it on both sides, so that few rows are left to it if it is sorted. */
        final Map<Integer, Boolean> summarised = new TreeMap<>();

        final Set<Integer> keys = new LinkedHashSet<>();
        final Set<Integer> rewritten = new HashSet<>();

        int index(List<Expr> key) {
            if (!indexes.contains(key)) {
                indexes.add(key);
            }
            return indexes.indexOf(key);
        }
    }

    PlanJoins(
            Names names,
            Catalog catalog,
            List<List<Domain>> columns,
            Estimates estimates,
            List<Reaction> reactions,
            Set<Integer> costly) {
        this.costly = costly;
        this.names = names;
        this.catalog = catalog;
        this.columns = columns;
        this.estimates = estimates;
        this.reactions = reactions;
    }

    Plan plan(List<Plan.Generator> generators) {
        reactions.forEach(this::noteRewrittenColumns);
        indexSoughtTerms();
        List<Role> searches = new ArrayList<>();
        List<Role> enumerations = new ArrayList<>();
        for (Reaction reaction : reactions) {
            for (int slot : drivingSlots(reaction)) {
                (reaction.source().once() ? enumerations : searches)
                        .add(new Role(reaction, steps(reaction, List.of(slot)), List.of()));
            }
        }
        List<Role> exchanges = new ArrayList<>();
        for (Reaction reaction : reactions) {
            List<Integer> pair = consumed(reaction);
            if (isExchange(reaction) && searches.stream().anyMatch(role -> scansInOrder(role, reaction, pair))) {
                exchanges.add(new Role(reaction, steps(reaction, pair), List.of()));
            }
        }
        List<Table> tables = new ArrayList<>();
        for (Catalog.Shape shape : catalog.shapes()) {
            tables.add(table(tables.size(), shape));
        }
        // Consuming first keeps the memory small.
        searches.sort(Comparator.comparing(role -> role.driver().kept()));
        return new Plan(
                names,
                catalog,
                tables,
                generators,
                reactions,
                searches.stream().map(this::withOverwrites).toList(),
                exchanges.stream()
                        .map(this::withOverwrites)
                        .filter(exchange -> exchange.overwrites().stream().allMatch(OptionalInt::isPresent))
                        .toList(),
                enumerations.stream().map(this::withOverwrites).toList());
    }

    /** For the keys of declared relations, and for what presence tests know of a term. */
    private void indexSoughtTerms() {
        List<Catalog.Shape> shapes = catalog.shapes();
        BiConsumer<Integer, List<Integer>> index =
                (table, known) -> needs(table).index(Table.key(known, columns.get(table)));
        IntStream.range(0, shapes.size())
                .forEach(table -> catalog.declaration(table)
                        .ifPresent(
                                declaration -> index.accept(table, Table.keyColumns(declaration, shapes.get(table)))));
        for (Reaction reaction : reactions) {
            for (Pattern sought : reaction.source().presences()) {
                List<Integer> known = IntStream.rangeClosed(0, sought.arity())
                        .filter(column -> !(sought.parts().get(column) instanceof Expr.Any))
                        .boxed()
                        .toList();
                catalog.tablesOf(sought).forEach(table -> index.accept(table, known));
            }
        }
    }

    /**
     * A wide reaction is driven from the fewest terms that bind something, as they are woken again and again. One that
     * fires once is driven from the most, which share its search out best.
     */
    private List<Integer> drivingSlots(Reaction reaction) {
        List<Reaction.Slot> slots = reaction.slots();
        List<Integer> all = IntStream.range(0, slots.size()).boxed().toList();
        boolean once = reaction.source().once();
        if (!reaction.isWide() && !once) {
            return all.stream()
                    .filter(slot -> !Symmetry.mirrorsEarlierSlot(reaction, slot))
                    .toList();
        }
        Comparator<Reaction.Slot> preference = Comparator.comparing(
                        (Reaction.Slot slot) -> slot.pattern().variables().isEmpty())
                .thenComparingDouble(slot -> estimates.terms(slot.table()) * (once ? -1 : 1));
        return List.of(Collections.min(all, Comparator.comparing(slots::get, preference)));
    }

    private Table table(int number, Catalog.Shape shape) {
        Needs own = needs(number);
        List<Integer> order = new ArrayList<>(own.keys);
        own.summarised.keySet().stream()
                .filter(column -> !own.keys.contains(column))
                .min(Comparator.<Integer, Boolean>comparing(own.rewritten::contains)
                        .thenComparing(column -> !own.summarised.get(column)))
                .ifPresent(order::add);
        return new Table(
                number,
                shape,
                columns.get(number),
                own.indexes,
                List.copyOf(own.summarised.keySet()),
                order,
                catalog.declaration(number));
    }

    private List<Role.Step> steps(Reaction reaction, List<Integer> given) {
        List<Integer> open = new ArrayList<>(
                IntStream.range(0, reaction.slots().size()).boxed().toList());
        List<Expr> untested = new ArrayList<>(reaction.tests());
        Map<Expr.Variable, Domain> bound = new HashMap<>();
        List<Role.Step> steps = new ArrayList<>();
        while (!open.isEmpty()) {
            IntFunction<Conditions> conditionsOf = index -> {
                Reaction.Slot slot = reaction.slots().get(index);
                return new Conditions(names, slot, columns.get(slot.table()), bound, untested);
            };
            boolean isGiven = steps.size() < given.size();
            Integer next = isGiven
                    ? given.get(steps.size())
                    : Collections.min(
                            open,
                            Comparator.comparingDouble(index ->
                                    candidates(reaction.slots().get(index), conditionsOf.apply(index), bound)));
            Reaction.Slot slot = reaction.slots().get(next);
            Conditions conditions = conditionsOf.apply(next);
            open.remove(next);
            untested.removeAll(conditions.tests());
            Set<Expr.Variable> fresh = slot.pattern().variables();
            fresh.removeAll(bound.keySet());
            bound.putAll(conditions.bound());
            boolean reachesProducts = reaction.products().stream()
                    .anyMatch(product -> !Collections.disjoint(product.pattern().variables(), fresh));
            boolean reachesLaterSteps = untested.stream()
                            .anyMatch(test -> !Collections.disjoint(test.variables(), fresh))
                    || open.stream()
                            .map(reaction.slots()::get)
                            .anyMatch(later -> later.table() == slot.table() && !fresh.isEmpty()
                                    || !Collections.disjoint(later.pattern().variables(), fresh));
            boolean matters = !slot.kept() || reachesProducts;
            boolean alike = !reachesLaterSteps
                    && (!open.isEmpty() || fresh.isEmpty())
                    && !(reaction.mayChangeNothing() && matters && !fresh.isEmpty());
            steps.add(new Role.Step(
                    next,
                    isGiven ? new Role.Given() : access(reaction, slot, conditions),
                    conditions.tests(),
                    matters && !reaction.source().once(),
                    alike && !reaction.source().once()));
        }
        return steps;
    }

    /** Ranks the open slots: one that binds nothing is a cheap check, a key finds few terms, a scan finds many. */
    private double candidates(Reaction.Slot slot, Conditions conditions, Map<Expr.Variable, Domain> bound) {
        if (bound.keySet().containsAll(slot.pattern().variables())) {
            return slot.pattern().variables().isEmpty() ? -2 : -1;
        }
        List<Conditions.KeyPart> key = withWindows(slot.table(), conditions.equalities(), conditions);
        double share = 1.0 / (1 + conditions.tests().size());
        if (key.stream().allMatch(part -> part.known().variables().isEmpty())) {
            return COMMON_KEY + share * (estimates.terms(slot.table()) + 1) / (1 + key.size());
        }
        return Math.max(share * rowsFound(slot.table(), key), 1.0 / key.size());
    }

    /** Adds windows to a key for as long as they save more rows than they cost lookups, if that ends in few rows. */
    private List<Conditions.KeyPart> withWindows(int table, List<Conditions.KeyPart> exact, Conditions conditions) {
        List<Conditions.KeyPart> key = exact;
        for (Conditions.KeyPart window : conditions.windows()) {
            List<Conditions.KeyPart> longer = new ArrayList<>(key);
            longer.add(window);
            if (cells(longer) <= MOST_CELLS
                    && rowsFound(table, longer) + cells(longer) < rowsFound(table, key) + cells(key)) {
                key = longer;
            }
        }
        return rowsFound(table, key) <= COMMON_KEY || conditions.inequalities().isEmpty() ? key : exact;
    }

    private Role.Access access(Reaction reaction, Reaction.Slot slot, Conditions conditions) {
        Needs own = needs(slot.table());
        boolean isCostly = costly.contains(reaction.number());
        // A constant such as a state's name is a poor key, if rules change it and every change must move the row. It
        // is used all the same once scans for it have proved long.
        boolean scansInVain = isCostly
                && estimates.terms(slot.table()) > COMMON_KEY
                && conditions.equalities().stream()
                        .allMatch(equality -> equality.known().variables().isEmpty());
        List<Conditions.KeyPart> exact = conditions.equalities().stream()
                .filter(equality -> scansInVain
                        || !equality.known().variables().isEmpty()
                        || !reads(equality.ofRow(), own.rewritten))
                .toList();
        List<Conditions.KeyPart> key = withWindows(slot.table(), exact, conditions);
        boolean common = conditions.inequalities().size() >= (isCostly || isExchange(reaction) ? 1 : 2)
                && key.stream()
                        .allMatch(equality -> equality.ofRow() instanceof Expr.Variable column
                                && !columns.get(slot.table())
                                        .get(column.index())
                                        .isMixed())
                && rowsFound(slot.table(), key) > COMMON_KEY;
        if (key.isEmpty() || common) {
            Role.Scan scan = conditions.scan();
            scan.columns().forEach((variable, column) -> {
                int bounds = scan.summaryTests().stream()
                        .mapToInt(test -> bounds(test, variable))
                        .sum();
                if (bounds > 0) {
                    own.summarised.merge(column, bounds > 1, Boolean::logicalOr);
                }
            });
            key.forEach(equality -> own.keys.add(((Expr.Variable) equality.ofRow()).index()));
            return scan;
        }
        return new Role.Lookup(
                own.index(key.stream().map(Conditions.KeyPart::ofRow).toList()),
                key.stream().map(Conditions.KeyPart::known).toList(),
                key.stream().map(Conditions.KeyPart::span).toList());
    }

    /** Roughly, from how many sides a test bounds the variable: once for each use, and twice under {@code abs}. */
    private static int bounds(Expr test, Expr.Variable variable) {
        if (!(test instanceof Expr.Apply apply)) {
            return test.equals(variable) ? 1 : 0;
        }
        int uses = apply.operands().stream()
                .mapToInt(operand -> bounds(operand, variable))
                .sum();
        return apply.operator() == Operator.ABS ? 2 * uses : uses;
    }

    /** How many rows a lookup is expected to go through. */
    private double rowsFound(int table, List<Conditions.KeyPart> key) {
        double rows = estimates.terms(table);
        for (Conditions.KeyPart part : key) {
            double possible = Domain.of(
                            part.ofRow(), column -> columns.get(table).get(column.index()), names)
                    .size();
            rows /= Math.max(1, Math.min(possible, estimates.distinct(table, part.ofRow())) / part.span());
        }
        Set<Integer> read = new TreeSet<>();
        key.forEach(part -> part.ofRow().variables().forEach(column -> read.add(column.index())));
        return Math.max(rows, estimates.agreeing(table, read));
    }

    private static int cells(List<Conditions.KeyPart> key) {
        return key.stream().mapToInt(Conditions.KeyPart::span).reduce(1, (a, b) -> a * b);
    }

    /** Whether it takes two terms of a table and gives two back, and only reads any other table. */
    private static boolean isExchange(Reaction reaction) {
        List<Integer> pair = consumed(reaction);
        if (pair.size() != 2 || reaction.products().size() != 2) {
            return false;
        }
        int table = reaction.slots().get(pair.get(0)).table();
        return reaction.slots().stream().allMatch(slot -> slot.kept() != (slot.table() == table))
                && reaction.growth(table) == 0;
    }

    private static boolean scansInOrder(Role role, Reaction reaction, List<Integer> pair) {
        return role.reaction() == reaction
                && role.steps().stream().anyMatch(step -> pair.contains(step.slot()) && step.readsSummaries());
    }

    private static List<Integer> consumed(Reaction reaction) {
        return IntStream.range(0, reaction.slots().size())
                .filter(slot -> !reaction.slots().get(slot).kept())
                .boxed()
                .toList();
    }

    private void noteRewrittenColumns(Reaction reaction) {
        List<OptionalInt> overwrites = overwrites(reaction, consumed(reaction));
        for (int product = 0; product < overwrites.size(); product++) {
            Plan.Atom atom = reaction.products().get(product);
            overwrites
                    .get(product)
                    .ifPresent(slot -> needs(atom.table())
                            .rewritten
                            .addAll(reaction.slots().get(slot).differences(atom)));
        }
    }

    private Role withOverwrites(Role role) {
        // The driver is often the newest row, which leaves no hole when it goes.
        List<Integer> rows = new ArrayList<>(consumed(role.reaction()));
        if (rows.remove((Integer) role.steps().get(0).slot())) {
            rows.add(role.steps().get(0).slot());
        }
        return new Role(role.reaction(), role.steps(), overwrites(role.reaction(), rows));
    }

    /** Gives each product the consumed row that it changes least, and latest in its columns. */
    private List<OptionalInt> overwrites(Reaction reaction, List<Integer> rows) {
        List<Integer> free = new ArrayList<>(rows);
        List<OptionalInt> overwrites = new ArrayList<>();
        for (Plan.Atom product : reaction.products()) {
            Function<Integer, List<Integer>> changes =
                    slot -> reaction.slots().get(slot).differences(product);
            Optional<Integer> target = free.stream()
                    .filter(slot -> reaction.slots().get(slot).table() == product.table())
                    .filter(slot -> needs(product.table()).indexes.stream()
                            .flatMap(List::stream)
                            .noneMatch(key -> reads(key, changes.apply(slot))))
                    .min(Comparator.comparingDouble(slot -> changes.apply(slot).stream()
                            .mapToDouble(column -> 1 + 1.0 / (2 + column))
                            .sum()));
            target.ifPresent(free::remove);
            overwrites.add(target.map(OptionalInt::of).orElse(OptionalInt.empty()));
        }
        return overwrites;
    }

    private static boolean reads(Expr ofRow, Collection<Integer> columns) {
        return ofRow.variables().stream().anyMatch(column -> columns.contains(column.index()));
    }

    private Needs needs(int table) {
        return needs.computeIfAbsent(table, unused -> new Needs());
    }
}
