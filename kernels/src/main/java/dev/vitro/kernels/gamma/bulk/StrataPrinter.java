package dev.vitro.kernels.gamma.bulk;

import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.ir.TranslationUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Puts a stage into words, as it would be planned if each table had its initial terms, or else as many as all have. */
public final class StrataPrinter {
    private final List<String> lines = new ArrayList<>();
    private final Map<String, String> titles = new LinkedHashMap<>();
    private final Schema schema;

    /** @param initial by table, its initial terms */
    public StrataPrinter(Schema schema, BulkSchedule schedule, Strata strata, List<Long> initial) {
        this.schema = schema;
        long all = initial.stream().mapToLong(Long::longValue).sum();
        lines.add("Bulk plan. A run orders each join by the sizes that its tables have by then.");
        for (Stratum stratum : strata.order()) {
            lines.add("");
            if (stratum instanceof Stratum.Merging merging
                    && merging.keying().conflict() instanceof Keying.Merge merge) {
                lines.add(heading(merge.reaction()));
                lines.add("  merged as the terms are made");
                addHashTable(merging.table(), merging.keying());
            }
            List<Join> joins =
                    JoinPlanner.plan(schema, stratum, table -> initial.get(table) > 0 ? initial.get(table) : all);
            for (Reaction reaction : stratum.reactions()) {
                lines.add(heading(reaction));
                joins.stream().filter(join -> join.reaction() == reaction).forEach(join -> {
                    describe(join, stratum).forEach(order -> lines.add("  " + order));
                    add(new JoinKernel(schema, schedule, join, strata.merges()));
                });
            }
            if (stratum instanceof Stratum.Recursion) {
                titles.put(new SerialKernel(schema, schedule, joins).source.text(), "small rounds of the recursion");
            }
        }
    }

    public String plan() {
        return String.join("\n", lines) + "\n";
    }

    /** The plan as comments, and then the programs of its joins, indexes and hash tables. */
    public String code() {
        StringBuilder text = new StringBuilder();
        lines.forEach(line -> text.append(TranslationUnit.asComment(line)).append('\n'));
        titles.forEach((source, title) ->
                text.append("\n" + TranslationUnit.asComment("======== Program: " + title) + "\n\n" + source));
        return text.toString();
    }

    private static String heading(Reaction reaction) {
        return "Line " + reaction.source().span().line() + ": " + reaction.source();
    }

    /** A line for each of its orders. */
    public static List<String> describe(Join join, Stratum stratum) {
        String driver = stratum instanceof Stratum.Recursion ? "for each new " : "for each ";
        List<String> orders = new ArrayList<>();
        for (List<Join.Step> order : join.orders()) {
            List<String> steps = new ArrayList<>();
            for (Join.Step step : order) {
                Reaction.Slot slot = join.reaction().slots().get(step.slot());
                String how = steps.isEmpty()
                        ? driver + slot
                        : (step.access() instanceof Join.Member ? "ask the set for " : "scan for ") + slot;
                if (step.access() instanceof Join.Lookup lookup) {
                    how = "look up " + slot + " by " + lookup.bucketKey()
                            + (lookup.sortKey().isEmpty() ? "" : " and then " + lookup.sortKey());
                }
                steps.add(how + (step.tests().isEmpty() ? "" : ", test " + step.tests()));
            }
            orders.add((orders.isEmpty() ? "" : "or, where that offers fewer rows: ") + String.join("; ", steps));
        }
        return orders;
    }

    private void add(JoinKernel kernel) {
        titles.put(
                kernel.source.text(),
                "a join of line " + kernel.join.reaction().source().span().line());
        kernel.inputs.hashTables.forEach((table, code) -> addHashTable(table, code.keying()));
        kernel.inputs
                .indexes
                .keySet()
                .forEach(index -> titles.put(
                        new IndexCode(schema, index, "").kernel().text(), "an index of " + shape(index.table())));
    }

    private void addHashTable(int table, Keying keying) {
        titles.put(new HashTableCode(schema, keying, "").kernel().text(), "the hash table of " + shape(table));
    }

    private Catalog.Shape shape(int table) {
        return schema.plan().tables().get(table).shape();
    }
}
