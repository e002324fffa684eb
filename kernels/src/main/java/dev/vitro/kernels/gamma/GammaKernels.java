package dev.vitro.kernels.gamma;

import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Ranking;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.kernels.ir.Signature;
import dev.vitro.kernels.ir.TranslationUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * The OpenCL programs for a plan.
 *
 * @param traced whether every reaction is written down
 */
public record GammaKernels(Plan plan, Schedule schedule, boolean traced) {
    /** A record of a reaction holds its number or -1, its priority in a round, then each variable's kind and bits. */
    public static int placeInRecord(int variable) {
        return 2 + 2 * variable;
    }

    /** In longs. */
    public int recordLength() {
        int variables = 0;
        for (Reaction reaction : plan.reactions()) {
            variables = Math.max(variables, reaction.source().variables());
        }
        return placeInRecord(variables);
    }

    /** The size of a Candidate in candidate.cl. */
    public int candidateBytes() {
        return Integer.BYTES * (5 + 3 * slots() + 2 * keyedProducts());
    }

    public Signature signature(EntryPoint entry) {
        return entry.signature(plan.tables().size());
    }

    public String source(EntryPoint.Part part) {
        return switch (part) {
            case MAIN -> main().source();
            case ROUNDS -> {
                GammaUnit unit = new GammaUnit(this, plan.roles(), false);
                RoundKernels.write(unit);
                yield unit.code.source();
            }
            case ENUMERATIONS -> {
                GammaUnit unit = new GammaUnit(this, plan.roles(), false);
                IntStream.range(0, plan.enumerations().size()).forEach(number -> EnumerateKernel.write(unit, number));
                yield unit.code.source();
            }
            case INDEXING -> {
                GammaUnit unit = new GammaUnit(this, List.of(), false);
                unit.tables.forEach(table -> MaintenanceKernels.writeIndexing(unit, table));
                plan.tables().stream()
                        .flatMap(table -> Ranking.of(plan, table.number()).stream())
                        .flatMap(ranking -> ranking.reorderable(plan).stream())
                        .distinct()
                        .forEach(table -> BestFirst.writeKeysKernel(unit, unit.table(table)));
                yield unit.code.source();
            }
            case MAINTENANCE -> MaintenanceKernels.fixed().source();
            case LOCAL -> throw new IllegalArgumentException("each local block has its own source");
        };
    }

    public String source(LocalBlock block) {
        GammaUnit unit = new GammaUnit(this, block.roles(), true);
        LocalKernels.write(unit, block);
        return unit.code.source();
    }

    /** The tables, their indexes and each rule's searches, in words. */
    public String describePlan() {
        return String.join("\n", PlanPrinter.lines(plan, schedule)) + "\n";
    }

    /** Each rule's searches in words, by its place in the program's text. */
    public Map<Span, List<String>> describeRules() {
        Map<Span, List<String>> searches = new LinkedHashMap<>();
        for (Reaction reaction : plan.reactions()) {
            searches.computeIfAbsent(reaction.source().span(), unused -> new ArrayList<>())
                    .addAll(PlanPrinter.searches(plan, schedule, reaction));
        }
        return searches;
    }

    /** The plan as comments, and then every generated program that a run may build. */
    public String describe() {
        Map<String, String> programs = new LinkedHashMap<>();
        programs.put("slices, generators and strided passes", main().source());
        programs.put("rounds", source(EntryPoint.Part.ROUNDS));
        if (!plan.enumerations().isEmpty()) {
            programs.put("rules that fire once", source(EntryPoint.Part.ENUMERATIONS));
        }
        for (int generator = 0; generator < plan.generators().size(); generator++) {
            String title = "local blocks that read generator " + generator;
            LocalBlock.of(plan, new LocalBlock.Generated(generator))
                    .ifPresent(block -> programs.put(title, source(block)));
        }
        for (Table table : plan.tables()) {
            LocalBlock.of(plan, new LocalBlock.Stored(table.number()))
                    .ifPresent(block -> programs.put("local blocks that read table " + table.number(), source(block)));
        }
        if (!schedule.isCpu()) {
            programs.put("indexing", source(EntryPoint.Part.INDEXING));
        }
        StringBuilder text = new StringBuilder();
        PlanPrinter.lines(plan, schedule)
                .forEach(line -> text.append(TranslationUnit.asComment(line).strip() + "\n"));
        programs.forEach((title, source) -> text.append("\n// ======== Program: " + title + "\n\n" + source));
        return text.toString();
    }

    int slots() {
        int slots = 1;
        for (Reaction reaction : plan.reactions()) {
            slots = Math.max(slots, reaction.slots().size());
        }
        return slots;
    }

    /** The most products of declared relations that a reaction has. */
    int keyedProducts() {
        return plan.reactions().stream()
                .mapToInt(reaction -> (int) reaction.products().stream()
                        .filter(product ->
                                plan.catalog().declaration(product.table()).isPresent())
                        .count())
                .max()
                .orElse(0);
    }

    private TranslationUnit main() {
        GammaUnit unit = new GammaUnit(this, plan.roles(), false);
        new SerialLoop(unit, unit.tables).writeSliceKernel();
        for (int generator = 0; generator < plan.generators().size(); generator++) {
            new GenerateKernel(unit, generator).write();
        }
        for (int exchange = 0; exchange < plan.exchanges().size(); exchange++) {
            new StridedKernel(unit, exchange).write();
        }
        return unit.code;
    }
}
