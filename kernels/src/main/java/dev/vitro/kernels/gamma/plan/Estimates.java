package dev.vitro.kernels.gamma.plan;

import dev.vitro.frontend.gamma.model.Constant;
import dev.vitro.frontend.gamma.model.Expr;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * How many terms each table is likely to hold, and how many distinct values each column. Unlike a {@link Domain} these
 * may be wrong: they only order the joins.
 */
public final class Estimates {
    /** A table that rules fill without a limit in sight is taken to hold at least so many terms. */
    private static final double MANY = 4096;

    private final double[] terms;
    private final double[][] distinct;
    /** By table, if the figures were measured. */
    private final List<Sample> samples;

    private Estimates(double[] terms, double[][] distinct, List<Sample> samples) {
        this.samples = samples;
        this.terms = terms;
        this.distinct = distinct;
    }

    /** Counts the initial terms, and follows them through the rules. */
    static Estimates forecast(
            Names names, List<TableStatistics> input, List<Plan.Generator> generators, List<Reaction> reactions) {
        Estimates estimates = new Estimates(
                input.stream().mapToDouble(TableStatistics::terms).toArray(),
                input.stream()
                        .map(census -> census.columns().stream()
                                .mapToDouble(column -> Math.min(census.terms(), column.size()))
                                .toArray())
                        .toArray(double[][]::new),
                List.of());
        estimates.terms[Catalog.FROZEN] = 1;
        generators.forEach(generator -> estimates.count(generator, names));
        double many = Math.max(MANY, Arrays.stream(estimates.terms).sum());
        for (boolean grew = true; grew; ) {
            grew = false;
            for (Reaction reaction : reactions) {
                for (Plan.Atom product : reaction.products()) {
                    grew |= estimates.raiseTerms(reaction, product.table(), reactions, many);
                    grew |= estimates.raiseDistinct(reaction, product);
                }
            }
        }
        return estimates;
    }

    /** Of a run as it stands, from a sample of each table. */
    static Estimates measure(List<Sample> samples) {
        return new Estimates(
                samples.stream().mapToDouble(Sample::terms).toArray(),
                samples.stream()
                        .map(sample -> IntStream.range(0, sample.columns())
                                .mapToDouble(column -> sample.distinct(Set.of(column)))
                                .toArray())
                        .toArray(double[][]::new),
                samples);
    }

    /** How many terms at least agree with a typical one in these columns, which may depend on each other. */
    double agreeing(int table, Set<Integer> columns) {
        return samples.isEmpty() ? 0 : terms[table] / samples.get(table).distinct(columns);
    }

    double terms(int table) {
        return terms[table];
    }

    /** Of a value that is computed from a row, in which variable k stands for column k. */
    double distinct(int table, Expr ofRow) {
        return ofRow.variables().stream()
                .mapToDouble(column -> distinct[table][column.index()])
                .reduce(1, (a, b) -> a * b);
    }

    private void count(Plan.Generator generator, Names names) {
        for (Plan.Atom term : generator.terms()) {
            terms[term.table()] += generator.count();
            for (int column = 0; column < term.parts().size(); column++) {
                Expr part = term.parts().get(column);
                Function<Expr.Variable, Range> loop =
                        variable -> generator.loops().get(variable.index());
                distinct[term.table()][column] += Math.min(
                        Plan.Generator.count(part.variables().stream().map(loop).toList()),
                        Domain.of(part, loop.andThen(Domain::of), names).size());
            }
        }
    }

    /**
     * Terms that some rule uses up are only passing through, and are as few as the scarcest that they are made of. So
     * are those that are made of terms which no rule replaces.
     */
    private boolean raiseTerms(Reaction reaction, int table, List<Reaction> all, double many) {
        if (reaction.growth(table) <= 0) {
            return false;
        }
        boolean passing = all.stream().anyMatch(other -> other.growth(table) < 0);
        double supply = reaction.slots().stream()
                .filter(slot -> reaction.growth(slot.table()) < 0)
                .filter(slot -> passing || all.stream().allMatch(other -> other.growth(slot.table()) <= 0))
                .mapToDouble(slot -> terms[slot.table()])
                .min()
                .orElse(many);
        return raise(terms, table, supply);
    }

    private boolean raiseDistinct(Reaction reaction, Plan.Atom product) {
        int table = product.table();
        // Values that are rewritten may all differ or all agree, so the guess is the geometric mean.
        double computed = reaction.growth(table) > 0 ? terms[table] : Math.sqrt(terms[table]);
        boolean grew = false;
        for (int column = 0; column < product.parts().size(); column++) {
            Expr part = product.parts().get(column);
            double values = part instanceof Expr.Apply ? computed : part instanceof Constant ? 1 : of(part, reaction);
            grew |= raise(distinct[table], column, values);
        }
        return grew;
    }

    private double of(Expr variable, Reaction reaction) {
        return reaction.slots().stream()
                .filter(slot -> slot.parts().contains(variable))
                .mapToDouble(slot -> distinct[slot.table()][slot.parts().indexOf(variable)])
                .min()
                .orElse(1);
    }

    private static boolean raise(double[] counts, int place, double least) {
        boolean raises = counts[place] < least;
        counts[place] = Math.max(counts[place], least);
        return raises;
    }
}
