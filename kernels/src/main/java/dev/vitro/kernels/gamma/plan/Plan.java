package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import dev.vitro.frontend.gamma.model.Init;
import dev.vitro.frontend.gamma.model.Pattern;
import dev.vitro.frontend.gamma.model.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;

/**
 * How a program's terms are stored and its rules matched, on any device.
 *
 * @param roles every way in which a term can start a search
 * @param exchanges the rules that rewrite two terms of a table under an inequality, as searches that are given both rows
 * @param enumerations for each {@code @once} reaction, which has no role, the search that finds each of its matches once
 */
public record Plan(
        Names names,
        Catalog catalog,
        List<Table> tables,
        List<Generator> generators,
        List<Reaction> reactions,
        List<Role> roles,
        List<Role> exchanges,
        List<Role> enumerations) {

    /** A pattern and the table of its terms. Part k goes with column k, so column 0 is the relation. */
    public record Atom(int table, Pattern pattern) {
        public List<Expr> parts() {
            return pattern.parts();
        }
    }

    /** An {@code @init} that the device expands. Its terms are numbered as its nested loops would make them. */
    public record Generator(Init source, List<Range> loops, List<Atom> terms) {
        /** How many terms each table gets from one combination. */
        public Map<Integer, Integer> termsByTable() {
            Map<Integer, Integer> counts = new TreeMap<>();
            terms.forEach(term -> counts.merge(term.table, 1, Integer::sum));
            return counts;
        }

        /** The combinations of the loops' values. */
        public long count() {
            return count(loops);
        }

        public static long count(List<Range> loops) {
            long count = 1;
            for (Range loop : loops) {
                count *= loop.most() - loop.least() + 1;
            }
            return count;
        }
    }

    /**
     * Analyses a program whose parameters are bound.
     *
     * @param generated the inits for the device to expand; their bounds are integers
     * @param input by table, what the host will add
     */
    public static Plan of(
            Program program, List<Init> generated, Names names, Catalog catalog, List<TableStatistics> input) {
        List<Generator> generators = new ArrayList<>();
        for (Init init : generated) {
            generators.add(new Generator(
                    init,
                    init.loops().stream()
                            .map(loop ->
                                    new Range(names.bits((Constant) loop.first()), names.bits((Constant) loop.last())))
                            .toList(),
                    init.terms().stream().map(catalog::atom).toList()));
        }
        List<Reaction> lowered = LowerRules.lower(program, catalog, names);
        InferDomains domains = new InferDomains(names, input, generators, lowered);
        List<Reaction> reactions = new ArrayList<>();
        for (Reaction reaction : lowered) {
            if (domains.canFire(reaction)) {
                reactions.add(reaction.numbered(reactions.size()));
            }
        }
        List<List<Domain>> columns =
                IntStream.range(0, input.size()).mapToObj(domains::columns).toList();
        return new PlanJoins(
                        names,
                        catalog,
                        columns,
                        Estimates.forecast(names, input, generators, reactions),
                        reactions,
                        Set.of())
                .plan(generators);
    }

    /**
     * The same tables and reactions, with the joins planned for a sample of each table.
     *
     * @param costly the numbers of the reactions whose searches have proved long
     */
    public Plan replanned(List<Sample> samples, Set<Integer> costly) {
        List<List<Domain>> columns = tables.stream().map(Table::columns).toList();
        return new PlanJoins(names, catalog, columns, Estimates.measure(samples), reactions, costly).plan(generators);
    }

    public List<Role> rolesOf(int table) {
        return roles.stream().filter(role -> role.table() == table).toList();
    }

    /** Whether some rule adds to the table. */
    public boolean produces(int table) {
        return reactions.stream().anyMatch(reaction -> reaction.produces(table));
    }

    /**
     * Whether the reaction may fire in any part of the memory that holds a match. One that tests for presence, fires
     * once, or touches a declared relation must see the rest too.
     */
    public boolean isLocal(Reaction reaction) {
        return !reaction.source().once()
                && reaction.source().presences().isEmpty()
                && IntStream.concat(
                                reaction.slots().stream().mapToInt(Reaction.Slot::table),
                                reaction.products().stream().mapToInt(Atom::table))
                        .allMatch(table -> catalog.declaration(table).isEmpty());
    }

    /** Whether any kernel computes with doubles. */
    public boolean usesDouble() {
        List<Expr> all = new ArrayList<>();
        generators.forEach(generator -> generator.terms.forEach(term -> all.addAll(term.parts())));
        for (Reaction reaction : reactions) {
            all.addAll(reaction.tests());
            reaction.products().forEach(product -> all.addAll(product.parts()));
        }
        return tables.stream().flatMap(table -> table.columns().stream()).anyMatch(Domain::reals)
                || all.stream().anyMatch(Plan::usesDouble);
    }

    private static boolean usesDouble(Expr expr) {
        return expr instanceof Constant.Real
                || expr instanceof Expr.Presence presence
                        && presence.pattern().parts().stream().anyMatch(Plan::usesDouble)
                || expr instanceof Expr.Apply apply
                        && (apply.operator().isReal()
                                || apply.operands().stream().anyMatch(Plan::usesDouble));
    }
}
