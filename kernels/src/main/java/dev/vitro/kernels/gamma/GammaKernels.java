package dev.vitro.kernels.gamma;

import dev.vitro.kernels.Code;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Reaction;
import dev.vitro.kernels.gamma.plan.Table;
import java.util.List;
import java.util.function.BiConsumer;

/**
 * The OpenCL programs for a plan. They are separate so that a run builds only those it comes to need.
 *
 * @param traced whether every reaction is written down
 */
public record GammaKernels(Plan plan, Schedule schedule, boolean traced) {
    /** The longs that record a reaction: its number or -1, its priority in a round, then each variable's kind and bits. */
    public static int recordLength(Plan plan) {
        int variables = 0;
        for (Reaction reaction : plan.reactions()) {
            variables = Math.max(variables, reaction.source().variables());
        }
        return 2 + 2 * variables;
    }

    /** The size of a Candidate in round.cl. */
    public int candidateBytes() {
        return Integer.BYTES * (5 + 2 * slots(plan));
    }

    static int slots(Plan plan) {
        int slots = 1;
        for (Reaction reaction : plan.reactions()) {
            slots = Math.max(slots, reaction.slots().size());
        }
        return slots;
    }

    /** {@code settle}, a {@code generateN} for each generator, and a {@code sweepN} for each sweep. */
    public String main() {
        Unit unit = new Unit(this, plan.roles(), false);
        new SerialKernel(unit, unit.tables).writeSettle();
        for (int generator = 0; generator < plan.generators().size(); generator++) {
            new GenerateKernel(unit, plan.generators().get(generator)).write(generator);
        }
        for (int sweep = 0; sweep < plan.sweeps().size(); sweep++) {
            SweepKernel.write(unit, sweep);
        }
        return unit.out.toString();
    }

    public String rounds() {
        Unit unit = new Unit(this, plan.roles(), false);
        RoundKernels.write(unit);
        return unit.out.toString();
    }

    public String vessel(Vessel vessel) {
        Unit unit = new Unit(this, vessel.roles(), true);
        VesselKernels.write(unit, vessel);
        return unit.out.toString();
    }

    /** For tables too large for one work item: {@code bucketsT_I} hashes rows, and {@code summariseT} fills one level. */
    public String indexing() {
        Unit unit = new Unit(this, List.of(), false);
        Code out = unit.out;
        for (TableCode table : unit.tables) {
            String load = "const Table t = " + unit.load(table.number()) + ";";
            table.forIndexes(index -> out.block(
                    unit.kernel("buckets" + table.number() + "_" + index, "int first, global uint* buckets"),
                    () -> out.line(load)
                            .line("const int row = first + get_global_id(0);")
                            .line("if (row < t.count) buckets[row - first] = bucket" + index + "_" + table.name()
                                    + "(&t, row);")));
            if (!plan.tables().get(table.number()).summarised().isEmpty()) {
                out.block(
                        unit.kernel("summarise" + table.number(), "int level"),
                        () -> out.line(load)
                                .line("const long first = get_global_id(0) * run_length(level);")
                                .line("if (first < t.covered) summarise_" + table.name() + "(&t, level, first);"));
            }
        }
        return out.toString();
    }

    /** The kernels of upkeep.cl, which are the same for every program. */
    public static String upkeep() {
        Code out = new Code();
        Unit.writeStates(out);
        return out.lines(Code.resource(GammaKernels.class, "upkeep.cl")).toString();
    }

    /** The plan in words, and then every generated program that a run may build. */
    public String describe() {
        StringBuilder text = new StringBuilder(Explain.plan(plan, schedule));
        BiConsumer<String, String> part =
                (title, source) -> text.append("\n// ======== Program: " + title + "\n\n" + source);
        part.accept("one work item, generators and sweeps", main());
        part.accept("rounds", rounds());
        for (int generator = 0; generator < plan.generators().size(); generator++) {
            String title = "vessels fed by generator " + generator;
            Vessel.of(plan, new Vessel.Generated(generator)).ifPresent(vessel -> part.accept(title, vessel(vessel)));
        }
        for (Table table : plan.tables()) {
            Vessel.of(plan, new Vessel.Stored(table.number()))
                    .ifPresent(vessel -> part.accept("vessels fed from table " + table.number(), vessel(vessel)));
        }
        if (!schedule.isCpu()) {
            part.accept("indexing", indexing());
        }
        return text.toString();
    }
}
