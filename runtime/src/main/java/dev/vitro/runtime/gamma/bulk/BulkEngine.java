package dev.vitro.runtime.gamma.bulk;

import dev.vitro.frontend.gamma.model.Program;
import dev.vitro.frontend.source.Span;
import dev.vitro.kernels.DeviceInfo;
import dev.vitro.kernels.gamma.Schedule;
import dev.vitro.kernels.gamma.bulk.BulkSchedule;
import dev.vitro.kernels.gamma.bulk.Schema;
import dev.vitro.kernels.gamma.bulk.Strata;
import dev.vitro.kernels.gamma.bulk.StrataPrinter;
import dev.vitro.kernels.gamma.plan.Catalog;
import dev.vitro.kernels.gamma.plan.Plan;
import dev.vitro.kernels.gamma.plan.Table;
import dev.vitro.runtime.gamma.engine.Effort;
import dev.vitro.runtime.gamma.engine.InitRange;
import dev.vitro.runtime.gamma.engine.MultiStageEngine;
import dev.vitro.runtime.gamma.engine.PreparedRun;
import dev.vitro.runtime.gamma.engine.Router;
import dev.vitro.runtime.gamma.terms.Terms;
import dev.vitro.runtime.opencl.Device;
import dev.vitro.runtime.opencl.Queue;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Keeps the memory on one OpenCL device, and runs the stages whose rules are joins and merges a batch at a time. */
public final class BulkEngine implements MultiStageEngine {
    private final BulkDevice device;
    private final Plan plan;
    private final String schedule;
    private final Router router;
    private final List<Relation> relations = new ArrayList<>();
    private final Generation generation;
    private final Map<Program, Optional<StageRun>> stages = new IdentityHashMap<>();
    private StageRun stage;

    BulkEngine(PreparedRun run, BulkSchedule sizes, String schedule, Device device, List<InitRange> unmade) {
        plan = run.plan();
        this.schedule = schedule;
        this.device = new BulkDevice(new Schema(plan, run.program()), sizes, new Queue(device), run.seed());
        router = new Router(plan.catalog(), plan.names());
        plan.tables().forEach(table -> relations.add(new Relation(this.device, table.number())));
        generation = new Generation(this.device, relations, unmade);
        run.meter(this::effort);
    }

    /** Nothing, unless it {@link Schema#suitsBulk suits} the program. */
    public static Optional<MultiStageEngine> open(
            PreparedRun run, Schedule schedule, Device device, List<InitRange> unmade) {
        return new Schema(run.plan(), run.program()).suitsBulk()
                ? Optional.of(new BulkEngine(
                        run, BulkSchedule.of(schedule, device.info()), schedule.toString(), device, unmade))
                : Optional.empty();
    }

    /** Its plan for a stage, with or without the OpenCL; nothing if it would not run the stage. */
    public static Optional<String> describe(
            PreparedRun run, Program stage, Schedule schedule, DeviceInfo device, boolean withCode) {
        Schema schema = new Schema(run.plan(), run.program());
        List<Long> initial = IntStream.range(0, schema.tables())
                .mapToObj(table -> run.summary().census().get(table).terms()
                        + InitRange.terms(InitRange.all(run.plan()), run.plan(), table))
                .toList();
        return Strata.of(schema, stage)
                .filter(strata -> schema.suitsBulk())
                .map(strata -> new StrataPrinter(schema, BulkSchedule.of(schedule, device), strata, initial))
                .map(printer -> withCode ? printer.code() : printer.plan());
    }

    @Override
    public boolean accepts(Program rules) {
        return stages.computeIfAbsent(
                        rules,
                        key -> Strata.of(device.schema, rules).map(strata -> new StageRun(device, relations, strata)))
                .isPresent();
    }

    @Override
    public void enter(Program rules) {
        stage = stages.get(rules).orElseThrow();
        stage.restart();
    }

    /** Only before the stage has begun. */
    @Override
    public void add(Terms terms) {
        if (stage != null && stage.hasBegun()) {
            throw new IllegalStateException("terms are added in the midst of a stage");
        }
        router.split(terms, (table, own) -> {
            Relation relation = relations.get(table);
            relation.reserve(own.size(), Optional.empty());
            relation.add(RowTransfers.write(device, device.schema.format(table), own), Optional.empty());
        });
    }

    @Override
    public void remove(int table, Consumer<Terms> sink) {
        relations.get(table).stream(sink);
        relations.get(table).clear();
    }

    @Override
    public State advance(long mostReactions) {
        if (generation.isDone()) {
            return stage.advance(mostReactions);
        }
        generation.advance();
        return State.RUNNING;
    }

    @Override
    public boolean owesOnce() {
        return stage.owesOnce();
    }

    @Override
    public boolean isFrozen() {
        return relations.get(Catalog.FROZEN).terms() > 0;
    }

    @Override
    public Map<Span, Long> reactions() {
        return Effort.byRule(plan, device.fired);
    }

    @Override
    public Map<Catalog.Shape, Long> terms() {
        Map<Catalog.Shape, Long> byShape = new LinkedHashMap<>();
        for (Table table : plan.tables()) {
            byShape.put(table.shape(), relations.get(table.number()).terms() + unmade(table));
        }
        return byShape;
    }

    @Override
    public long makeAll() {
        try {
            while (!generation.isDone()) {
                generation.advance();
            }
            return 0;
        } catch (Full full) {
            return plan.tables().stream().mapToLong(this::unmade).sum();
        }
    }

    @Override
    public void stream(Predicate<Catalog.Shape> wanted, Consumer<Terms> sink) {
        plan.tables().stream()
                .filter(table -> wanted.test(table.shape()))
                .forEach(table -> relations.get(table.number()).stream(sink));
    }

    @Override
    public List<InitRange> unmade() {
        return generation.unmade();
    }

    @Override
    public String device() {
        return device.queue.device().info().name();
    }

    @Override
    public String schedule() {
        return schedule;
    }

    @Override
    public void close() {
        device.queue.close();
    }

    private long unmade(Table table) {
        return InitRange.terms(unmade(), plan, table.number());
    }

    private Effort effort() {
        Map<Span, List<String>> plans = new LinkedHashMap<>();
        device.plans.forEach(
                (reaction, joins) -> plans.computeIfAbsent(reaction.source().span(), unused -> new ArrayList<>())
                        .addAll(joins));
        return new Effort(device.queue.launches(), device.queue.waits(), Effort.byRule(plan, device.probes), plans);
    }
}
